"""One WP-CLI process with the bridge inside, answering one request at a time."""

import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from respira_tui.errors import ConnectError, ReplyLostError, RespiraError
from respira_tui.site import bundle, framing
from respira_tui.site.connection import EventHandler
from respira_tui.site.framing import Frame, FrameReader
from respira_tui.site.transport.pipe.shell import PIECE, Process

BOOT_SECONDS = 60.0
# The bridge signals while it works, so this limits silence and not the length of a run.
SILENCE_SECONDS = 120.0


class WorkerEnded(Exception):
    """The process ended, timed out or went stale before it began the request."""

    def __init__(self, *, status: int | None = None, timed_out: bool = False) -> None:
        self.status = status
        self.timed_out = timed_out


class Worker:
    def __init__(self, process: Process, task: str) -> None:
        self.started_at = time.monotonic()
        self.hello: dict[str, Any] = {}
        self.booted = False
        self.usable = True
        self.expendable = False  # a spare, or one that was waited for: it need not finish booting
        self._process = process
        self._boot_marker = framing.new_marker()
        self._reader = FrameReader(self._boot_marker)
        self._errors = b""
        self._last_activity = self.started_at
        self._inbox: queue.SimpleQueue[Frame | RespiraError | WorkerEnded] = queue.SimpleQueue()
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        # One thread per stream: a process blocks if its output is not read.
        self._draining = _thread(self._drain_errors)
        _thread(self._drain_output)
        _thread(self._feed, task)

    @property
    def noise(self) -> str:
        """What the process printed beside its frames."""
        return (self._reader.noise + b"\n" + self._errors).decode(errors="replace")

    def await_hello(self) -> None:
        self._last_activity = time.monotonic()
        while not self.hello:
            self._handle_boot_frame(self._next())

    def exchange(self, request: bytes, on_event: EventHandler | None) -> dict[str, Any]:
        """The reply. Raises WorkerEnded if the bridge did not begin, and ReplyLostError if it may have."""
        marker = framing.new_marker()
        self._reader.markers = (self._boot_marker, marker)
        self._last_activity = time.monotonic()
        self._outbox.put(b"%s %d\n%s" % (marker.encode(), len(request), request))
        begun = False
        while True:
            try:
                frame = self._next()
            except WorkerEnded as end:
                if begun or end.status is None:
                    raise self._lost(end, begun) from None
                raise
            match frame.kind:
                case "busy":
                    begun = True
                case "event" if on_event:
                    on_event(frame.content())
                case "reply":
                    return frame.content()
                case "stale":
                    raise WorkerEnded(status=0)
                case "died":
                    raise framing.died(frame)
                case _:
                    self._handle_boot_frame(frame)

    def retire(self) -> None:
        """Let the process finish its request, and exit."""
        self.usable = False
        self._outbox.put(None)
        self._inbox.put(WorkerEnded())
        if self.expendable and not self.booted:
            self._process.kill()

    def _handle_boot_frame(self, frame: Frame) -> None:
        if frame.kind == "hello":
            self.hello = frame.content()
        elif frame.kind == "refusal":
            refusal = frame.content()
            raise ConnectError(refusal["code"], refusal["message"], hint=refusal["hint"])

    def _next(self) -> Frame:
        self.expendable = True
        while True:
            left = self._last_activity + (SILENCE_SECONDS if self.hello else BOOT_SECONDS) - time.monotonic()
            if left <= 0:
                raise WorkerEnded(timed_out=True)
            with suppress(queue.Empty):
                item = self._inbox.get(timeout=left)
                if isinstance(item, Exception):
                    raise item
                return item

    def _lost(self, end: WorkerEnded, begun: bool) -> ReplyLostError:
        if end.timed_out:
            code, message = "respira_timeout", f"The site has been silent for {SILENCE_SECONDS:.0f} seconds."
        elif end.status is None:
            code, message = "respira_disconnected", "The connection broke before the site had answered."
        else:
            code, message = (
                "respira_php_died",
                f"WP-CLI ended with status {end.status} before it had answered.",
            )
        output = framing.excerpt(self.noise)
        return ReplyLostError(code, f"{message}\n{output}".strip(), data={"begun": begun})

    def _feed(self, task: str) -> None:
        with suppress(OSError):
            self._send_bridge(bundle.cargo(task))
            for request in iter(self._outbox.get, None):
                self._write(request)
        with suppress(OSError):
            self._process.end_input()

    def _send_bridge(self, cargo: bundle.Cargo) -> None:
        self._process.write(_boot_header(self._boot_marker, len(cargo)))
        self._write(cargo)

    def _write(self, data: bytes | bytearray) -> None:
        for start in range(0, len(data), PIECE):
            self._process.write(bytes(data[start : start + PIECE]))
            # Upload progress resets the timeout.
            self._last_activity = time.monotonic()

    def _drain_output(self) -> None:
        try:
            while piece := self._process.read_output():
                frames = self._reader.feed(piece)
                if frames or self._reader.inside_frame:
                    self._last_activity = time.monotonic()
                for frame in frames:
                    self.booted = True
                    self._inbox.put(frame)
        except RespiraError as error:
            self._inbox.put(error)
            self._process.kill()
        self.usable = False
        status = self._process.wait()
        self._draining.join(1)
        self._inbox.put(WorkerEnded(status=status))
        self._outbox.put(None)

    def _drain_errors(self) -> None:
        while piece := self._process.read_errors():
            self._errors = framing.keep_end(self._errors, piece)


def _boot_header(marker: str, cargo_bytes: int) -> bytes:
    """The line that the bootstrap evaluates, carry.php, and the first line that this reads."""
    carrier = bundle.carrier()
    bootstrap = b"eval(stream_get_contents(STDIN,%d));\n" % len(carrier)
    return b"%s%s%s %d\n" % (bootstrap, carrier, marker.encode(), cargo_bytes)


def _thread(target: Callable[..., None], *arguments: str) -> threading.Thread:
    thread = threading.Thread(target=target, args=arguments, daemon=True)
    thread.start()
    return thread
