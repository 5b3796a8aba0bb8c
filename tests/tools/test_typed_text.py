"""A < that begins no tag shows as it was typed, in each field that people take for plain text."""

import html

from tests.support.checked import PNG

TYPED = "Size <M> if a<b, <em>we</em> <3 it"
AS_TEXT = "return wp_strip_all_tags( get_post( $id )->$column );"


def test_titles_excerpts_and_captions(wordpress, tools):
    tools("update_post", id=1, title=TYPED, excerpt=TYPED)
    assert not tools.site.preview_call(
        "respira_update_post", {"id": 1, "title": TYPED, "excerpt": TYPED}
    ).changes
    uploaded = tools("upload_media", file=PNG, filename="a.png", title=TYPED, caption=TYPED)["id"]
    edited = tools("upload_media", file=PNG, filename="b.png")["id"]
    tools("update_media", id=edited, caption=TYPED)
    for post, column in (
        (1, "post_title"),
        (1, "post_excerpt"),
        (uploaded, "post_title"),
        (uploaded, "post_excerpt"),
        (edited, "post_excerpt"),
    ):
        assert html.unescape(wordpress.php(AS_TEXT, id=post, column=column)) == "Size <M> if a<b, we <3 it"


def test_a_stored_one_is_written_back_as_it_is(wordpress, site):
    picture = site.call("respira_upload_media", {"file": PNG, "filename": "a.png"}).result["id"]
    wordpress.sql(f"UPDATE wp_posts SET post_excerpt = 'a <M>' WHERE ID IN (1, {picture})")
    before = wordpress.dump()
    assert not site.call("respira_update_post", {"id": 1, "excerpt": "a <M>"}).error
    assert not site.call("respira_update_media", {"id": picture, "caption": "a <M>"}).error
    assert wordpress.dump() == before
