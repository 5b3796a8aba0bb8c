"""Reading replies into models. Those take as long to load as a request, so they load while it is away."""

import threading
from collections.abc import Callable
from functools import cache, wraps
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar, get_type_hints

from respira_tui.errors import RespiraError

if TYPE_CHECKING:
    from pydantic import TypeAdapter

P = ParamSpec("P")
T = TypeVar("T")

_building = threading.Lock()


def parsed(method: Callable[P, T]) -> Callable[P, T]:
    """The method returns a reply, and its caller gets that as the type that it is annotated with."""

    @wraps(method)
    def read(*args: P.args, **options: P.kwargs) -> T:
        reply = method(*args, **options)
        value: T = parse(_returned_by(method), reply)
        return value

    return read


def parse(shape: type[T], reply: Any) -> T:
    from pydantic import ValidationError

    with _building:
        adapter = _adapter(shape)  # type: ignore[arg-type]
    try:
        value: T = adapter.validate_python(reply)
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(str(part) for part in (error.title, *fault["loc"]))
        raise RespiraError(
            "respira_bad_reply",
            f"The site's reply is not what this version expects ({where}: {fault['msg']}).",
            hint="Update the site's bridge with `respira-tui install`.",
        ) from error
    return value


def load() -> None:
    with _building:
        _adapter(_models()["SiteInfo"])


def load_meanwhile() -> None:
    threading.Thread(target=load).start()


def _models() -> dict[str, Any]:
    from respira_tui.playbook.format import models as of_playbooks
    from respira_tui.site import models as of_sites

    return vars(of_playbooks) | vars(of_sites)


@cache
def _returned_by(method: Callable[..., Any]) -> Any:
    with _building:
        return get_type_hints(method, localns=_models())["return"]


@cache
def _adapter(shape: Any) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    adapter: TypeAdapter[Any] = TypeAdapter(shape)
    adapter.rebuild()
    return adapter
