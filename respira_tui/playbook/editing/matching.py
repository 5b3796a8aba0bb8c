"""Fuzzy matching that is fast enough for thousands of names between two keys."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")

EXACT, PREFIX, WORD, INSIDE, SCATTERED = range(5)


def matcher(query: str) -> Callable[[str], int | None]:
    """Grades lower-case names: the lower the better, and None for no match."""
    query = query.lower()
    scattered = scatter_matcher(query)
    word = re.compile(rf"[._ -]{re.escape(query)}").search

    def grade(name: str) -> int | None:
        if query not in name:
            return SCATTERED if scattered(name) else None
        if name.startswith(query):
            return EXACT if name == query else PREFIX
        return WORD if word(name) else INSIDE

    return grade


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


def scatter_matcher(query: str) -> Callable[[str], object]:
    """True of a name that has the query's letters in order. It never backtracks."""
    return re.compile("".join(f"[^{re.escape(letter)}]*+{re.escape(letter)}" for letter in query)).match


def matched_letters(query: str, name: str) -> list[int]:
    query, name = query.lower(), name.lower()
    if (start := name.find(query)) >= 0:
        return list(range(start, start + len(query)))
    positions = [-1]
    for letter in query:
        positions.append(name.find(letter, positions[-1] + 1))
        if positions[-1] < 0:
            return []
    return positions[1:]
