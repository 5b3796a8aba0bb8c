"""What changed between two texts, word by word."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby
from operator import itemgetter
from typing import Literal

Kind = Literal["same", "removed", "added"]
Piece = tuple[Kind, str]

# difflib is quadratic, so long texts are first matched by lines, then by sentences and tags, then by words.
_LEVELS = (
    re.compile(r"[^\n]+\n*|\n+"),
    re.compile(r"[^.>。]+[.>。]*|[.>。]+"),
    re.compile(r"[\u3040-\u9fff]|\w[\w\u0300-\u036f]*|\s+|.", re.DOTALL),
)
_WORDS = len(_LEVELS) - 1
_DIFFLIB_PAIRS = 2_500
# After this many words, in a text that was rewritten throughout, changed sentences are shown whole.
_WORD_BUDGET = 300_000
_DEEPEST = 12


def word_diff(before: str, after: str) -> list[Piece]:
    """Leave out the added pieces and you have `before`; leave out the removed ones and you have `after`."""
    pieces: list[Piece] = []
    removed: list[str] = []
    added: list[str] = []

    def end_change() -> None:
        pieces.extend((("removed", "".join(removed)), ("added", "".join(added))))
        removed.clear()
        added.clear()

    found = groupby((piece for piece in _Matcher().compare(before, after, 0) if piece[1]), itemgetter(0))
    runs = [(kind, "".join(map(itemgetter(1), run))) for kind, run in found]
    for index, (kind, text) in enumerate(runs):
        # A rewritten phrase reads better whole than cut up at each of its spaces.
        inside_change = text == " " and 0 < index < len(runs) - 1
        if kind == "same" and not inside_change:
            end_change()
            pieces.append((kind, text))
            continue
        if kind != "added":
            removed.append(text)
        if kind != "removed":
            added.append(text)
    end_change()
    return [piece for piece in pieces if piece[1]]


def fold(pieces: list[Piece], context: int = 60) -> list[tuple[Kind | Literal["folded"], str]]:
    """Mark as `folded` the unchanged text that is over about `context` characters from any change."""
    folded: list[tuple[Kind | Literal["folded"], str]] = []
    for index, (kind, text) in enumerate(pieces):
        if kind != "same" or len(text) <= 3 * context:
            folded.append((kind, text))
            continue
        start = 0 if index == 0 else text.rfind(" ", 0, context) + 1 or context
        space = text.find(" ", len(text) - context)
        end = len(text) if index == len(pieces) - 1 else space if space >= 0 else len(text) - context
        folded += [("same", text[:start]), ("folded", text[start:end]), ("same", text[end:])]
    return [piece for piece in folded if piece[1]]


class _Matcher:
    _words_left = _WORD_BUDGET

    def compare(self, before: str, after: str, level: int) -> Iterator[Piece]:
        old, new = _LEVELS[level].findall(before), _LEVELS[level].findall(after)
        if level == _WORDS:
            self._words_left -= len(old) + len(new)
        return self._match(old, new, level, 0)

    def _match(self, old: list[str], new: list[str], level: int, depth: int) -> Iterator[Piece]:
        shorter = min(len(old), len(new))
        head = next((n for n in range(shorter) if old[n] != new[n]), shorter)
        tail = next((n for n in range(shorter - head) if old[-1 - n] != new[-1 - n]), shorter - head)
        ending = "".join(old[len(old) - tail :])
        yield "same", "".join(old[:head])
        old, new = old[head : len(old) - tail], new[head : len(new) - tail]

        if not old or not new:
            yield from (("removed", "".join(old)), ("added", "".join(new)))
        elif level == _WORDS and len(old) * len(new) <= _DIFFLIB_PAIRS:
            for tag, i, i_end, j, j_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
                yield "same" if tag == "equal" else "removed", "".join(old[i:i_end])
                yield "added", "" if tag == "equal" else "".join(new[j:j_end])
        elif depth < _DEEPEST and (anchors := _anchors(old, new)):
            i = j = 0
            for i_anchor, j_anchor in anchors:
                if i < i_anchor or j < j_anchor:
                    yield from self._match(old[i:i_anchor], new[j:j_anchor], level, depth + 1)
                yield "same", old[i_anchor]
                i, j = i_anchor + 1, j_anchor + 1
            yield from self._match(old[i:], new[j:], level, depth + 1)
        elif level + 1 < _WORDS or (level < _WORDS and self._words_left > 0):
            yield from self.compare("".join(old), "".join(new), level + 1)
        else:
            yield from (("removed", "".join(old)), ("added", "".join(new)))
        yield "same", ending


def _anchors(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """Positions that surely match: tokens found once on each side or, failing those, equally often."""
    in_old, in_new = Counter(old), Counter(new)
    balanced = {token for token, count in in_old.items() if in_new.get(token) == count}
    chosen = {token for token in balanced if in_old[token] == 1} or balanced
    places: dict[str, list[int]] = {token: [] for token in chosen}
    for j in reversed(range(len(new))):
        if new[j] in chosen:
            places[new[j]].append(j)
    return _longest_in_order([(i, places[token].pop()) for i, token in enumerate(old) if token in chosen])


def _longest_in_order(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    ends: list[int] = []
    lengths = []
    for _, j in pairs:
        length = bisect_left(ends, j)
        ends[length : length + 1] = [j]
        lengths.append(length)
    chain: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - len(chain) - 1:
            chain.append(pair)
    return chain[::-1]
