"""Old and new text in one, word by word."""

from textual.content import Content

from respira_tui.ui.text import MUTED, block
from respira_tui.word_diff import fold, word_diff

LONGEST_PIECE = 4000
MOST_PIECES = 400

# Many terminals cannot strike text through, hence the brackets of `git diff --word-diff`.
_MARKS = {"removed": ("[-", "strike $error", "-]"), "added": ("{+", "$success", "+}")}


def diff_content(before: str, after: str, *, whole: bool = False) -> Content:
    """`whole` cuts no change short, however long or many they are."""
    pieces = fold(word_diff(before, after), context=100)
    parts = []
    for kind, text in pieces if whole else pieces[:MOST_PIECES]:
        if kind == "same":
            parts.append(block(text))
        elif kind == "folded":
            parts.append(_gap(len(text)))
        else:
            opening, style, closing = _MARKS[kind]
            shown = block(text, style) if whole else shortened(text, style)
            parts.append(Content.assemble((opening, MUTED), shown, (closing, MUTED)))
    if len(pieces) > MOST_PIECES and not whole:
        parts.append(block("\n… and more. `respira-tui diff` prints it all.", MUTED))
    return Content("").join(parts)


def shortened(text: str, style: str = "") -> Content:
    """`text`, or its start and how much follows."""
    omitted = len(text) - LONGEST_PIECE
    return block(text, style) if omitted < 100 else block(text[:LONGEST_PIECE], style) + _gap(omitted)


def _gap(characters: int) -> Content:
    return block(f" … {characters:,} characters … ", f"italic {MUTED}")
