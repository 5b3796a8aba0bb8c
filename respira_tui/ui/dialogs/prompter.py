"""The questions that connecting raises, as dialogs."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import TypeVar

from textual.content import Content

from respira_tui.ui.base_app import BaseApp
from respira_tui.ui.dialogs.questions import confirm, prompt
from respira_tui.ui.text import MUTED, line

T = TypeVar("T")


class DialogPrompter:
    """Called from the thread that connects, which waits for the answer."""

    def __init__(self, app: BaseApp) -> None:
        self._app = app
        self._refused = False
        self.has_asked = False

    def trust_host_key(self, host: str, key_type: str, fingerprint: str) -> bool:
        message = Content.assemble(
            "This is the first connection to ",
            line(host, "bold"),
            f".\nIts {line(key_type).plain} key has the fingerprint\n\n",
            line(fingerprint, "bold"),
            ("\n\nTrust it only if your host shows you the same one.", MUTED),
        )
        return bool(self.ask(lambda: confirm(self._app, "Unknown host key", message, "Trust and connect")))

    def secret(self, question: str) -> str | None:
        return self.ask(lambda: prompt(self._app, "Sign in", question, secret=True))

    def take_refusal(self) -> bool:
        """Whether the user has declined a question since the last call."""
        refused, self._refused = self._refused, False
        return refused

    def ask(self, question: Callable[[], Awaitable[T]]) -> T | None:
        self.has_asked = True
        answer: Future[T | None] = Future()

        async def ask() -> None:
            result = None
            self._app.typeahead.discard()
            try:
                result = await question()
            finally:
                answer.set_result(result)

        self._app.call_from_thread(self._app.run_worker, ask())
        result = answer.result()
        self._refused |= result is None or result is False
        return result
