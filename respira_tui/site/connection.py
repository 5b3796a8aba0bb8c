"""The interface that every kind of connection implements."""

from collections.abc import Callable
from typing import Any, Protocol

from respira_tui.site.features import Feature
from respira_tui.site.saved.sites import SavedSite

EventHandler = Callable[[dict[str, Any]], None]


class Connection(Protocol):
    """Carries requests to the bridge. It connects when needed, and threads may share it."""

    kind: str  # rest, ssh or local
    address: str  # for display; holds no secret
    settings: SavedSite  # how the site is reached
    streams: bool  # whether events arrive during a request

    def start(self) -> None:
        """Begin the slow part of connecting now. Calling this is optional."""

    def why_not(self, feature: Feature) -> str:
        """Why the site lacks a feature, or "" if it has it. It makes no request."""

    def request(
        self, method: str, path: str, body: dict[str, Any], on_event: EventHandler | None = None
    ) -> Any:
        """The reply's body. Raises RespiraError for a refusal, ConnectError or ReplyLostError for none."""

    def close(self) -> None: ...


class Prompter(Protocol):
    """Questions that connecting may raise. They come from a worker thread and may block it."""

    def trust_host_key(self, host: str, key_type: str, fingerprint: str) -> bool: ...

    def secret(self, question: str) -> str | None:
        """A password or passphrase, or None to give up."""
