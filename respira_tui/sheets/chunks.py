"""Splitting rows into requests that are small enough for a shared host."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from respira_tui.errors import RespiraError
from respira_tui.site.api import Site

R = TypeVar("R")  # the caller's handle for a row
T = TypeVar("T")

# Under nginx's default of 1 MB even when a firewall makes us send base64, and so far under PHP's 8 MB.
BODY_BYTES = 700_000
PIPE_BYTES = 4_000_000  # no web server limits the size
MOST_ROWS = 1000
# Long enough that a round trip hardly counts, and short enough for a progress bar to move.
TARGET_SECONDS = 1.5
_ROW_OVERHEAD = 90


class PendingRow(NamedTuple, Generic[R]):
    row: R
    args: dict[str, Any]
    size: int


def max_request_bytes(site: Site) -> int:
    return BODY_BYTES if site.connection.kind == "rest" else PIPE_BYTES


def send_in_chunks(
    pending_rows: Iterator[PendingRow[R]],
    send: Callable[[Sequence[PendingRow[R]]], Sequence[T]],
    *,
    first: int,
    most: int = MOST_ROWS,
    max_bytes: int = BODY_BYTES,
    seconds_of: Callable[[T], float] | None = None,
) -> Iterator[list[tuple[R, T]]]:
    """`send` answers for as many of the first rows as the site had time for. The rest are sent again.

    `seconds_of` gives the time that the site spent on one row, where its answer says.
    """
    queue: list[PendingRow[R]] = []
    wanted, queued_bytes, quickest = min(first, most), 0, math.inf
    while True:
        while len(queue) < wanted and queued_bytes <= max_bytes and (pending := next(pending_rows, None)):
            queue.append(pending)
            queued_bytes += pending.size + _ROW_OVERHEAD
        if not queue:
            return
        chunk = queue[: max(len(queue) - (queued_bytes > max_bytes), 1)][:wanted]
        started = time.monotonic()
        answers = send(chunk)
        if not 0 < len(answers) <= len(chunk):
            raise RespiraError("respira_bad_reply", "The site did not answer for the rows that it was sent.")
        took = max(time.monotonic() - started, 0.001)
        # The quickest request shows what even a small one costs. A site that is slow to boot needs more rows
        # in each, not fewer.
        quickest = min(quickest, took)
        work, overhead = took, quickest
        if seconds_of:
            # The first request may have found WordPress started, where each later one has to start it.
            work = max(sum(map(seconds_of, answers)), 0.001)
            overhead = max(took - work, 0)
        wanted = min(math.ceil(len(answers) / work * (TARGET_SECONDS + 3 * overhead)), most)
        queued_bytes -= sum(pending.size + _ROW_OVERHEAD for pending in queue[: len(answers)])
        del queue[: len(answers)]
        yield [(pending.row, answer) for pending, answer in zip(chunk, answers, strict=False)]
