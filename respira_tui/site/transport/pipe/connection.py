"""The SSH and local connections: a few WP-CLI processes, kept and replaced as needed."""

import threading
import time
from contextlib import suppress
from typing import Any

from respira_tui.errors import ConnectError, ReplyLostError, RespiraError
from respira_tui.site import framing
from respira_tui.site.connection import EventHandler
from respira_tui.site.features import Feature
from respira_tui.site.saved.sites import SavedSite
from respira_tui.site.transport.pipe import faults
from respira_tui.site.transport.pipe import worker as workers
from respira_tui.site.transport.pipe.launch import Form, Launcher
from respira_tui.site.transport.pipe.shell import Shell
from respira_tui.site.transport.pipe.worker import Ended, Worker

# Code that was loaded at boot goes out of date in ways that no check sees.
MAX_AGE_SECONDS = 300.0
# Shared hosts count processes, and each of these holds a whole WordPress.
MAX_PROCESSES = 4
_KEPT = 2
_ATTEMPTS = 8


class PipeConnection:
    streams = True

    def __init__(self, site: SavedSite, shell: Shell, folder: str, *, spare: bool = False) -> None:
        self.kind: str = site.kind
        self.settings = site
        self.address = f"{site.target} ({site.url})" if site.url else site.target
        self.shell = shell
        self.launcher = Launcher(site, shell, folder)
        self.hello: dict[str, Any] = {}  # what the latest process said of itself
        self.noise = ""
        self._envelope = {
            "protocol": framing.PROTOCOL,
            "door": site.kind,
            "user": site.user,
            "address": site.url or None,
        }
        self._wants_spare = spare
        self._lock = threading.Lock()
        self._slots = threading.BoundedSemaphore(MAX_PROCESSES)
        self._forms: dict[Worker, Form] = {}  # every live worker
        self._idle: list[Worker] = []
        self._spare: threading.Thread | None = None  # while it starts one
        self._closed = False

    def start(self) -> None:
        self._rest(self._take("serve"))

    def why_not(self, feature: Feature) -> str:
        return ""  # the bridge has every feature

    def request(
        self, method: str, path: str, body: dict[str, Any], on_event: EventHandler | None = None
    ) -> Any:
        return self._send("serve", method, path, body, on_event)

    def install(self) -> Any:
        """Write the bridge to the plugins folder, from a process that has not loaded the one there."""
        return self._send("install", "POST", "/install", {}, None)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            live = list(self._forms)
        for worker in live:
            self._retire(worker)
        if spare := self._spare:
            spare.join(1)
        self.shell.close()

    def _send(
        self, task: str, method: str, path: str, body: dict[str, Any], on_event: EventHandler | None
    ) -> Any:
        request = framing.encode({**self._envelope, "method": method, "path": path, "body": body})
        repeatable = framing.is_repeatable(method, path)
        resent = False
        with self._slots:
            for _ in range(_ATTEMPTS):
                try:
                    reply = self._attempt(task, request, on_event, method == "GET" or path == "/runs")
                except ReplyLostError as lost:
                    # A run that has begun is asked after, not sent again. A hang would only hang again.
                    waiting = path == "/runs" and lost.data.get("begun")
                    if resent or waiting or not repeatable or lost.code != "respira_disconnected":
                        raise
                    resent = True
                except ConnectError as error:
                    if resent:
                        raise ReplyLostError(error.code, error.message, hint=error.hint) from error
                    raise
                else:
                    if reply is not None:
                        return framing.unwrap(reply)
        raise ConnectError(
            "respira_wp_failed",
            "WP-CLI keeps ending before it takes the request.",
            hint="Run `respira-tui doctor`.",
        )

    def _attempt(
        self, task: str, request: bytes, on_event: EventHandler | None, send_ahead: bool
    ) -> dict[str, Any] | None:
        """The reply, or None if the request did not begin and another process may do better."""
        worker = self._take(task)
        form = self._forms.get(worker, self.launcher.form)
        keep = False
        try:
            # Sending while WordPress boots saves a round trip, but then a broken line proves nothing.
            if not send_ahead:
                worker.await_hello()
            reply = worker.exchange(request, on_event)
            keep = task == "serve" and not reply.get("last")
        except Ended as end:
            if end.timed_out:
                raise faults.never_started(workers.BOOT_SECONDS, worker.noise) from None
            self._note_end(worker, form, end.status)
            return None
        except ReplyLostError as lost:
            if lost.code == "respira_timeout" and not worker.hello:
                hang = faults.never_started(workers.BOOT_SECONDS, worker.noise)
                raise ReplyLostError(hang.code, hang.message, hint=hang.hint) from None
            if self._note_end(worker, form, None):
                return None
            raise
        finally:
            self.noise = worker.noise
            # Retiring early, while its twin can still serve, hides the next boot.
            if keep and time.monotonic() - worker.born < MAX_AGE_SECONDS * 0.8:
                self._rest(worker)
            else:
                self._retire(worker)
        self.hello = worker.hello
        self.launcher.worked(form)
        if self._wants_spare and reply.get("reusable"):
            self._top_up()
        return reply

    def _note_end(self, worker: Worker, form: Form, status: int | None) -> bool:
        """Whether it failed to boot. Some gateways give no exit status, and then only its words can tell."""
        failed = not worker.booted and (status is not None or faults.is_known(worker.noise))
        if failed:
            self.launcher.failed(form, status, worker.noise)
        return failed

    def _take(self, task: str) -> Worker:
        while task == "serve":
            if not self._idle and (spare := self._spare):
                spare.join()
            with self._lock:
                if not self._idle:
                    break
                worker = max(self._idle, key=lambda idle: idle.booted)
                self._idle.remove(worker)
            # One that ended before its first request still has to tell why.
            if (worker.usable or not worker.booted) and time.monotonic() - worker.born < MAX_AGE_SECONDS:
                return worker
            self._retire(worker)
        return self._boot(task)

    def _boot(self, task: str, *, spare: bool = False) -> Worker:
        if not self._closed:
            form = self.launcher.form
            worker = Worker(self.shell.run(self.launcher.command(form, task)), task)
            worker.expendable = spare
            with self._lock:
                if not self._closed:
                    self._forms[worker] = form
                    return worker
            worker.retire()
            self.shell.close()
        raise ConnectError("respira_closed", "The connection has been closed.")

    def _rest(self, worker: Worker, *, warm: bool = True) -> None:
        with self._lock:
            self._idle.insert(0 if warm else len(self._idle), worker)
            surplus = self._idle[_KEPT:]
            del self._idle[_KEPT:]
        for other in surplus:
            self._retire(other)

    def _retire(self, worker: Worker) -> None:
        with self._lock:
            self._forms.pop(worker, None)
        worker.retire()

    def _top_up(self) -> None:
        with self._lock:
            if self._spare is None and len(self._forms) < _KEPT:
                spare = threading.Thread(target=self._boot_spare, daemon=True)
                spare.start()
                self._spare = spare

    def _boot_spare(self) -> None:
        # The next request meets the same fault, and reports it.
        with suppress(RespiraError):
            self._rest(self._boot("serve", spare=True), warm=False)
        with self._lock:
            self._spare = None
