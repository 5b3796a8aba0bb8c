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
from respira_tui.site.transport.pipe.launch import CommandForm, Launcher
from respira_tui.site.transport.pipe.shell import Shell
from respira_tui.site.transport.pipe.worker import Worker, WorkerEnded

# Workers are replaced at this age, since the PHP code that they loaded may have changed on disk.
MAX_AGE_SECONDS = 300.0
# Shared hosts count processes, and each of these holds a whole WordPress.
MAX_PROCESSES = 4
_MAX_IDLE = 2
_ATTEMPTS = 8


class PipeConnection:
    streams = True

    def __init__(self, site: SavedSite, shell: Shell, folder: str, *, spare: bool = False) -> None:
        self.kind: str = site.kind
        self.settings = site
        self.address = f"{site.target} ({site.url})" if site.url else site.target
        self.shell = shell
        self.launcher = Launcher(site, shell, folder)
        self.hello: dict[str, Any] = {}  # the latest process's `hello` frame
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
        self._forms: dict[Worker, CommandForm] = {}  # every live worker
        self._idle: list[Worker] = []
        self._spare: threading.Thread | None = None  # while it starts one
        self._closed = False

    def start(self) -> None:
        self._release(self._acquire("serve"))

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
                    # Never resend a run that has begun (the caller asks for its outcome), or after a timeout.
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
            "WP-CLI keeps exiting before it reads the request.",
            hint="Run `respira-tui doctor`.",
        )

    def _attempt(
        self, task: str, request: bytes, on_event: EventHandler | None, send_ahead: bool
    ) -> dict[str, Any] | None:
        """The reply, or None if the request did not begin and another process may do better."""
        worker = self._acquire(task)
        form = self._forms.get(worker, self.launcher.form)
        keep = False
        try:
            # Sending while WordPress boots saves a round trip, but a disconnect then leaves it in doubt.
            if not send_ahead:
                worker.await_hello()
            reply = worker.exchange(request, on_event)
            keep = task == "serve" and not reply.get("last")
        except WorkerEnded as end:
            if end.timed_out:
                raise faults.never_started(workers.BOOT_SECONDS, worker.noise) from None
            self._handle_exit(worker, form, end.status)
            return None
        except ReplyLostError as lost:
            if lost.code == "respira_timeout" and not worker.hello:
                hang = faults.never_started(workers.BOOT_SECONDS, worker.noise)
                raise ReplyLostError(hang.code, hang.message, hint=hang.hint) from None
            if self._handle_exit(worker, form, None):
                return None
            raise
        finally:
            self.noise = worker.noise
            # Retire it early, so that the other worker serves while its replacement boots.
            if keep and time.monotonic() - worker.started_at < MAX_AGE_SECONDS * 0.8:
                self._release(worker)
            else:
                self._retire(worker)
        self.hello = worker.hello
        self.launcher.worked(form)
        if self._wants_spare and reply.get("reusable"):
            self._start_spare()
        return reply

    def _handle_exit(self, worker: Worker, form: CommandForm, status: int | None) -> bool:
        """Whether it failed to boot. Some gateways give no exit status, so the output is checked too."""
        failed = not worker.booted and (status is not None or faults.is_known(worker.noise))
        if failed:
            self.launcher.failed(form, status, worker.noise)
        return failed

    def _acquire(self, task: str) -> Worker:
        while task == "serve":
            if not self._idle and (spare := self._spare):
                spare.join()
            with self._lock:
                if not self._idle:
                    break
                worker = max(self._idle, key=lambda idle: idle.booted)
                self._idle.remove(worker)
            # A worker that failed to boot is returned too, so that its error is reported.
            if (
                worker.usable or not worker.booted
            ) and time.monotonic() - worker.started_at < MAX_AGE_SECONDS:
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

    def _release(self, worker: Worker, *, warm: bool = True) -> None:
        with self._lock:
            self._idle.insert(0 if warm else len(self._idle), worker)
            surplus = self._idle[_MAX_IDLE:]
            del self._idle[_MAX_IDLE:]
        for other in surplus:
            self._retire(other)

    def _retire(self, worker: Worker) -> None:
        with self._lock:
            self._forms.pop(worker, None)
        worker.retire()

    def _start_spare(self) -> None:
        with self._lock:
            if self._spare is None and len(self._forms) < _MAX_IDLE:
                spare = threading.Thread(target=self._boot_spare, daemon=True)
                spare.start()
                self._spare = spare

    def _boot_spare(self) -> None:
        # The next request gets the same error, and reports it.
        with suppress(RespiraError):
            self._release(self._boot("serve", spare=True), warm=False)
        with self._lock:
            self._spare = None
