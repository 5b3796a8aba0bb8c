"""Finding entries by a few typed letters."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def rank(query: str, entries: Iterable[T], texts: Callable[[T], tuple[str, str]]) -> list[T]:
    """The entries that match every word, best first.

    `texts` gives an entry's name, in which letters may be skipped, and more text, in which they may not.
    """
    words = query.casefold().split()
    if not words:
        return list(entries)
    scored = []
    for entry in entries:
        name, more = (text.casefold() for text in texts(entry))
        costs = [_cost(word, name, more) for word in words]
        if None not in costs:
            scored.append((sum(filter(None, costs)), entry))
    return [entry for _, entry in sorted(scored, key=lambda pair: pair[0])]


def _cost(word: str, name: str, more: str) -> int | None:
    if (start := name.find(word)) >= 0:
        return 0 if start == 0 else 2 if name[start - 1].isalnum() else 1
    if word in more:
        return 3
    letters = iter(name)
    return 4 if all(letter in letters for letter in word) else None
