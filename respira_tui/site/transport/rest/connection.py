"""Requests to the bridge's one REST route, through whatever a host puts in front of it."""

import base64
import threading
import time
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from respira_tui.errors import ConnectError, ReplyLostError
from respira_tui.site import framing
from respira_tui.site.connection import EventHandler, Prompter
from respira_tui.site.features import Feature
from respira_tui.site.imports import import_without
from respira_tui.site.saved.addresses import web_address
from respira_tui.site.saved.credentials import Credentials
from respira_tui.site.saved.sites import SavedSite
from respira_tui.site.transport.rest import faults
from respira_tui.site.transport.rest.faults import Answer
from respira_tui.site.transport.rest.identity import Identity

if TYPE_CHECKING:
    from respira_tui.site.transport.rest.http import Http

PAUSES = (0.5, 1.5, 4.0)
_LONGEST_PAUSE = 30.0
_ATTEMPTS = 12


class RestConnection:
    kind = "rest"
    streams = False

    def __init__(self, site: SavedSite, credentials: Credentials | None, prompter: Prompter | None) -> None:
        self.address = _subsite(site) if site.url else site.target
        self.home = self.address  # where redirects have led
        self.identity = Identity(site, credentials, prompter)
        self.encodes = False
        self.noise = ""
        self.settings = site
        self._lock = threading.Lock()
        self._http: Http | None = None

    def start(self) -> None:
        with self._lock:
            self._prepare()

    def why_not(self, feature: Feature) -> str:
        return ""  # the bridge has every feature

    def request(
        self, method: str, path: str, body: dict[str, Any], on_event: EventHandler | None = None
    ) -> Any:
        envelope = {"protocol": framing.PROTOCOL, "address": self.address}
        request = framing.encode({**envelope, "method": method, "path": path, "body": body})
        repeatable = framing.is_repeatable(method, path)
        pauses = iter(PAUSES)
        in_doubt = False
        for _ in range(_ATTEMPTS):
            wait = None
            try:
                answer = self._post(request, self.encodes)
                if (reply := self._reply(answer)) is not None:
                    result = framing.unwrap(reply)
                    if in_doubt and path == "/runs" and result.get("status") == "running":
                        raise ReplyLostError("respira_timeout", "The run is still going.")
                    return result
                if self._adapt(answer, request, repeatable):
                    continue
                wait = answer.retry_after
                raise faults.explain(answer, self.identity.login)
            except ConnectError as error:
                lost = isinstance(error, ReplyLostError)
                in_doubt |= lost
                pause = next(pauses, None)
                transient = error.code in faults.TRANSIENT and (repeatable or not lost)
                if pause is None or not transient or (wait or 0) > _LONGEST_PAUSE:
                    if in_doubt and not lost:
                        raise ReplyLostError(error.code, error.message, hint=error.hint) from error
                    raise
                time.sleep(pause if wait is None else wait)
        raise ConnectError("respira_redirect", f"{self.address} redirects in a loop.")

    def close(self) -> None:
        # No lock: its holder may be waiting for someone to type a password.
        http, self._http = self._http, None
        if http:
            http.close()

    def _prepare(self) -> "Http":
        # httpx's own command line would add 44 ms to each command. The target for 500 rows has no room left.
        import_without("httpx", "httpx._main")
        from respira_tui.site.transport.rest.http import Http

        http = self._http = self._http or Http(self.settings)
        http.client_for(self.home)
        return http

    def _post(self, request: bytes, encoded: bool, *, rehearsal: bool = False) -> Answer:
        with self._lock:
            http = self._prepare()
            headers = self.identity.headers()
        if encoded:
            request = b'{"encoded":"%s"}' % base64.b64encode(request)
        return http.post(self.home, request, headers, encoded=encoded, rehearsal=rehearsal)

    def _reply(self, answer: Answer) -> dict[str, Any] | None:
        for frame in answer.frames:
            if frame.kind == "died":
                raise framing.died(frame)
            if frame.kind == "reply":
                self.noise = answer.text
                return frame.content()
        return None

    def _adapt(self, answer: Answer, request: bytes, repeatable: bool) -> bool:
        """Change how requests are sent, if that may get this one past whatever blocked it."""
        if home := faults.moved_to(answer):
            self.home = home
            return True
        if answer.status == 401:
            with self._lock:
                return self.identity.adapt(answer)
        if not answer.looks_like_firewall or answer.encoded:
            return False
        # A firewall can also block a reply. If it also blocks a rehearsal, it blocked the request.
        if repeatable or self._post(request, False, rehearsal=True).status == answer.status:
            self.encodes = True
            return True
        return False


def _subsite(site: SavedSite) -> str:
    return web_address(site.url if "://" in site.url else f"{urlsplit(site.target).scheme}://{site.url}")
