"""Cutting rows into requests that a shared host lets through."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from respira_tui.errors import RespiraError
from respira_tui.site.api import Site

R = TypeVar("R")  # what the sender knows a row by
T = TypeVar("T")

# Under nginx's default of 1 MB even when a firewall makes us send base64, and so far under PHP's 8 MB.
BODY_BYTES = 700_000
PIPE_BYTES = 4_000_000  # no web server is in the way
MOST_ROWS = 1000
# Long enough that a round trip hardly counts, and short enough for a progress bar to move.
AIM_SECONDS = 1.5
_ROW_OVERHEAD = 90


class Parcel(NamedTuple, Generic[R]):
    row: R
    args: dict[str, Any]
    size: int


def room_for(site: Site) -> int:
    return BODY_BYTES if site.connection.kind == "rest" else PIPE_BYTES


def send_in_chunks(
    parcels: Iterator[Parcel[R]],
    send: Callable[[Sequence[Parcel[R]]], Sequence[T]],
    *,
    first: int,
    most: int = MOST_ROWS,
    room: int = BODY_BYTES,
) -> Iterator[list[tuple[R, T]]]:
    """`send` answers for as many of the first parcels as the site had time for. The others go again."""
    queue: list[Parcel[R]] = []
    wanted, weight, quickest = min(first, most), 0, math.inf
    while True:
        while len(queue) < wanted and weight <= room and (parcel := next(parcels, None)):
            queue.append(parcel)
            weight += parcel.size + _ROW_OVERHEAD
        if not queue:
            return
        chunk = queue[: max(len(queue) - (weight > room), 1)][:wanted]
        started = time.monotonic()
        answers = send(chunk)
        if not 0 < len(answers) <= len(chunk):
            raise RespiraError("respira_bad_reply", "The site did not answer for the rows that it was sent.")
        took = max(time.monotonic() - started, 0.001)
        # The quickest request shows what even a small one costs. A site that is slow to boot needs more rows
        # in each, not fewer.
        quickest = min(quickest, took)
        wanted = min(math.ceil(len(answers) / took * (AIM_SECONDS + 3 * quickest)), most)
        weight -= sum(parcel.size + _ROW_OVERHEAD for parcel in queue[: len(answers)])
        del queue[: len(answers)]
        yield [(parcel.row, answer) for parcel, answer in zip(chunk, answers, strict=False)]
