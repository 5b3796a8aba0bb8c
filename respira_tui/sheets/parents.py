"""Terms whose parent is made by another row of the same file."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any


def parent_lines(rows: Iterable[tuple[int, dict[str, Any]]]) -> dict[int, list[int]]:
    """For each row's line, those of the rows that give a term the name or slug of its parent."""
    wanted: dict[int, list[str]] = {}
    named: dict[str, list[tuple[int, list[str]]]] = defaultdict(list)
    for line, values in rows:
        if above := _path(values.get("parent")):
            wanted[line] = above
        for name in {_plain(values[key]) for key in ("name", "slug") if values.get(key)}:
            named[name].append((line, above))
    return {
        line: [other for other, above in named[name] if other != line and _end_alike(path, above)]
        for line, (*path, name) in wanted.items()
    }


def parents_first(lines: Iterable[int], parents: dict[int, list[int]]) -> Iterator[int]:
    """Otherwise in their own order. A circle is left for the site to refuse."""
    seen: set[int] = set()
    stack = [(line, False) for line in lines][::-1]
    while stack:
        line, is_ready = stack.pop()
        if is_ready:
            yield line
        elif line not in seen:
            seen.add(line)
            stack += [(line, True), *((parent, False) for parent in reversed(parents.get(line, [])))]


def _path(cell: Any) -> list[str]:
    return [_plain(name) for name in re.split(r"(?<!\\)>", str(cell or "")) if name.strip()]


def _plain(name: Any) -> str:
    return " ".join(html.unescape(str(name)).replace("\\>", ">").split()).casefold()


def _end_alike(left: list[str], right: list[str]) -> bool:
    """A path may begin at any depth."""
    return all(one == other for one, other in zip(reversed(left), reversed(right), strict=False))
