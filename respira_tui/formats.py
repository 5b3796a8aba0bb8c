"""Formatting times and counts for display."""

import re
from datetime import UTC, datetime

_UNITS = ((86400, "day"), (3600, "hour"), (60, "min"))


def now() -> datetime:
    return datetime.now(UTC)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def relative(when: datetime) -> str:
    """`just now`, `5 min ago`, `in 30 days`."""
    seconds = (now() - when).total_seconds()
    for size, unit in _UNITS:
        if abs(seconds) >= size:
            amount = round(abs(seconds) / size)
            span = f"{amount} min" if unit == "min" else count(amount, unit)
            return f"{span} ago" if seconds > 0 else f"in {span}"
    return "just now"


def due(when: datetime) -> str:
    """Of something that is still to happen: `in 5 min`, `in a moment`, `overdue`."""
    seconds = (when - now()).total_seconds()
    return relative(when) if seconds >= 60 else "in a moment" if seconds > -60 else "overdue"


def clock(when: datetime) -> str:
    """`today 09:30`, `2 Mar 09:30`, `2 Mar 2025`. Unlike `relative`, it stays true on a screen left alone."""
    local, today = when.astimezone(), now().astimezone()
    if local.year != today.year:
        return f"{local.day} {local:%b %Y}"
    return f"today {local:%H:%M}" if local.date() == today.date() else f"{local.day} {local:%b %H:%M}"


def moment(when: datetime) -> str:
    """In the operator's time zone, which is named because a server's is often not the expected one."""
    local = when.astimezone()
    return f"{local.day} {local:%b %Y, %H:%M %Z}"


def duration(ms: float) -> str:
    if ms < 1000:
        return f"{max(round(ms), 1)} ms"
    return f"{ms / 1000:.1f} s" if ms < 60_000 else f"{int(ms // 60_000)} min {int(ms / 1000 % 60)} s"


def in_words(name: str) -> str:
    """`Client name` for `client_name` or `clientName`, and `Post ID` for `post_id`."""
    words = re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda hump: f" {hump[0].lower()}", name)
    words = re.sub(r"\b(id|url|html|css|seo|api)\b", lambda short: short[0].upper(), words.replace("_", " "))
    return words[:1].upper() + words[1:]
