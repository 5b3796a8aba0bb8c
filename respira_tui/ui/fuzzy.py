"""Finding entries by a few typed letters."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from respira_tui.playbook.matching import SCATTERED, matcher

T = TypeVar("T")


def rank(query: str, entries: Iterable[T], texts: Callable[[T], tuple[str, str]]) -> list[T]:
    """The entries that match every word, best first.

    `texts` gives an entry's name, in which letters may be skipped, and more text, in which they may not.
    """
    words = [(word, matcher(word)) for word in query.lower().split()]
    if not words:
        return list(entries)
    scored = []
    for entry in entries:
        name, more = (text.lower() for text in texts(entry))
        total = 0.0
        for word, grade in words:
            cost: float | None = grade(name)
            if cost in (None, SCATTERED) and word in more:
                cost = SCATTERED - 0.5
            if cost is None:
                break
            total += cost
        else:
            scored.append((total, entry))
    return [entry for _, entry in sorted(scored, key=lambda pair: pair[0])]
