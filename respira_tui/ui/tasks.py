"""Decorators for async methods that wait for the site or for a dialog."""

from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from textual.dom import DOMNode

from respira_tui.errors import RespiraError

P = ParamSpec("P")
Node = TypeVar("Node", bound=DOMNode)
Method = Callable[Concatenate[Node, P], Coroutine[Any, Any, None]]


def task(method: Method[Node, P]) -> Callable[Concatenate[Node, P], None]:
    """Run an async method in the background and show any RespiraError. It is cancelled with its widget.

    While it runs, further calls are ignored, so a key that is pressed twice saves or deletes once.
    """
    return _background(method, replace=False)


def latest_task(method: Method[Node, P]) -> Callable[Concatenate[Node, P], None]:
    """A `task` for loading and searching: a new call cancels the one before, whose answer is stale."""
    return _background(method, replace=True)


def show_error(node: DOMNode, error: RespiraError) -> None:
    node.app.notify(f"{error.message}\n{error.hint}".strip(), severity="error", timeout=12)


def _background(method: Method[Node, P], *, replace: bool) -> Callable[Concatenate[Node, P], None]:
    group = method.__qualname__

    @wraps(method)
    def start(node: Node, /, *args: P.args, **kwargs: P.kwargs) -> None:
        async def guarded() -> None:
            try:
                await method(node, *args, **kwargs)
            except RespiraError as error:
                show_error(node, error)
            except OSError as error:
                # A full disk or a read-only home is no reason to lose the screen.
                where = f"{error.filename}: " if error.filename else ""
                show_error(node, RespiraError("respira_system_error", f"{where}{error.strerror or error}."))

        running = (w for w in node.workers if w.node is node and w.group == group and not w.is_finished)
        if replace or not any(running):
            node.run_worker(guarded, name=group, group=group, exclusive=replace)  # type: ignore[arg-type]

    return start
