from hypothesis import given, settings
from hypothesis import strategies as st

from respira_tui.word_diff import fold, word_diff

TEXTS = st.lists(st.sampled_from(["a", "bb", " ", "\n", ".", "<p>", "é", "😀", "語", "a b c " * 60])).map(
    "".join
)


def changes(before, after):
    return [piece for piece in word_diff(before, after) if piece[0] != "same"]


@settings(derandomize=True, deadline=None, database=None)
@given(TEXTS, TEXTS)
def test_the_pieces_spell_both_texts_folded_or_not(before, after):
    for pieces in (word_diff(before, after), fold(word_diff(before, after), 5)):
        assert "".join(text for kind, text in pieces if kind != "added") == before
        assert "".join(text for kind, text in pieces if kind != "removed") == after


def test_a_rewritten_phrase_is_one_change():
    assert word_diff("<p>Call our old desk today</p>", "<p>Call the new office today</p>") == [
        ("same", "<p>Call "),
        ("removed", "our old desk"),
        ("added", "the new office"),
        ("same", " today</p>"),
    ]


def test_scattered_edits_in_one_long_line_stay_small():
    before = "".join(f"<p>Branch {n} is on {'0123' if n % 100 == 0 else 'none'}.</p>" for n in range(5000))
    assert (
        changes(before, before.replace("on 0123", "on 0999")) == [("removed", "0123"), ("added", "0999")] * 50
    )


def test_inserted_blocks_do_not_shift_the_rest():
    blocks = [f"<!-- wp:paragraph -->\n<p>Text {n}</p>\n<!-- /wp:paragraph -->\n\n" for n in range(500)]
    found = changes("".join(blocks[:100] + blocks[105:400] + blocks[401:]), "".join(blocks))
    assert [kind for kind, _ in found] == ["added", "added"]


def test_folding_keeps_the_words_around_a_change():
    filler = "word " * 100
    pieces = fold(word_diff(f"{filler}old {filler}", f"{filler}new {filler}"), 12)
    assert [kind for kind, _ in pieces] == ["folded", "same", "removed", "added", "same", "folded"]
    assert (pieces[1][1], pieces[4][1]) == (" word word ", " word word ")
