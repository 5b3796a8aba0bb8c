"""Encoding requests, and finding reply frames among a host's other output."""

import json
import re
import secrets
from typing import Any, NamedTuple

from respira_tui.errors import ReplyLostError, RespiraError
from respira_tui.text import printable

PROTOCOL = 4
MAX_BYTES = 128 * 2**20

_HEADER = re.compile(rb"\[respira ([0-9a-f]{32}) ([a-z]{1,8}) ([0-9]{1,12})\]")
_READING_POSTS = re.compile(r"/(validate|preview|(playbooks|tools)/[^/]+/check|sheets/[^/]+/(ids|rows))")
_WRITES_WITH_IDS = re.compile(r"/(runs|proposals|batches|runs/[^/]+/outcome|uploads/[^/]+)")
_LONGEST_HEADER = 64
_NOISE_KEPT = 16_384


class Frame(NamedTuple):
    kind: str
    payload: bytes

    def content(self) -> dict[str, Any]:
        try:
            content = json.loads(self.payload)
        except (ValueError, RecursionError):
            content = None
        if not isinstance(content, dict):
            raise damaged_reply()
        return content


class FrameReader:
    """Takes output in pieces of any size. What is not a frame with one of `markers` is noise."""

    def __init__(self, *markers: str) -> None:
        self.markers = markers
        self._unread = bytearray()
        self._noise = b""
        self._awaited: tuple[str, int] | None = None

    @property
    def noise(self) -> bytes:
        """The end of the noise so far."""
        return self._noise if self._awaited else self._noise + self._unread

    @property
    def inside_frame(self) -> bool:
        return self._awaited is not None

    def feed(self, piece: bytes) -> list[Frame]:
        self._unread += piece
        frames = []
        while awaited := self._awaited or self._find_header():
            self._awaited = awaited
            kind, length = awaited
            if len(self._unread) < length:
                break
            frames.append(Frame(kind, self._take(length)))
            self._awaited = None
        return frames

    def _find_header(self) -> tuple[str, int] | None:
        header = next((h for h in _HEADER.finditer(self._unread) if h[1].decode() in self.markers), None)
        if header is None:
            self._skip(max(0, len(self._unread) - _LONGEST_HEADER))
            return None
        kind, length, (start, end) = header[2].decode(), int(header[3]), header.span()
        if length > MAX_BYTES:
            raise _too_large("The site's reply", length)
        self._skip(start)
        self._take(end - start)
        return kind, length

    def _skip(self, length: int) -> None:
        self._noise = keep_end(self._noise, self._take(length))

    def _take(self, length: int) -> bytes:
        taken = bytes(self._unread[:length])
        del self._unread[:length]
        return taken


def keep_end(noise: bytes, more: bytes) -> bytes:
    return (noise + more)[-_NOISE_KEPT:]


def excerpt(noise: str, *, lines: int = 4) -> str:
    """The last lines of a program's output, cleaned for use in a message."""
    said = [line.strip()[:300] for line in noise.splitlines() if line.strip()]
    return printable("\n".join(said[-lines:]))


def new_marker() -> str:
    return secrets.token_hex(16)


def encode(request: dict[str, Any]) -> bytes:
    try:
        text = json.dumps(request, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        encoded = text.encode()
    except UnicodeEncodeError as error:
        raise RespiraError(
            "respira_bad_request", "The request holds text that is not valid Unicode."
        ) from error
    except (ValueError, TypeError, RecursionError) as error:
        raise RespiraError(
            "respira_bad_request", f"The request cannot be written as JSON: {error}."
        ) from error
    if len(encoded) > MAX_BYTES:
        raise _too_large("The request", len(encoded))
    return encoded


def unwrap(reply: dict[str, Any]) -> Any:
    """The body of a reply. Raises if the reply is an error."""
    match reply:
        case {"status": int(status), "body": body} if status < 400:
            return body
        case {"body": {"code": str(code), "message": str(message)} as body}:
            data = body.get("data")
            hint = str(body.get("hint") or "")
            raise RespiraError(code, message, hint=hint, data=data if isinstance(data, dict) else None)
    raise damaged_reply()


def only_reads(method: str, path: str) -> bool:
    return method == "GET" or bool(_READING_POSTS.fullmatch(path))


def is_repeatable(method: str, path: str) -> bool:
    """Whether the request is idempotent."""
    return only_reads(method, path) or bool(_WRITES_WITH_IDS.fullmatch(path))


def died(frame: Frame) -> ReplyLostError:
    cause = excerpt(str(frame.content().get("message", "")))
    return ReplyLostError(
        "respira_php_died",
        f"PHP stopped before it had answered: {cause}",
        hint="The site's error log may say more.",
    )


def damaged_reply() -> ReplyLostError:
    return ReplyLostError(
        "respira_damaged_reply",
        "The site's reply was cut off or altered on its way here.",
        hint="Look for a proxy, a cache or a plugin that rewrites output.",
    )


def _too_large(what: str, size: int) -> RespiraError:
    return RespiraError(
        "respira_too_large",
        f"{what} is {size / 2**20:,.0f} MB, and the limit is {MAX_BYTES // 2**20} MB.",
        hint="Split the work into smaller parts.",
    )
