"""An element's links outlast a new text, and a picture's link to itself follows a new picture."""

from tests.elements.pages import add_page, add_picture, block, content_of, paragraph

TERMS = '<a href="/terms/" rel="help">terms &amp; fees</a>'
PRIVACY = '<a href="/privacy/">privacy</a>'
BOTH = f"Read our {TERMS} and {PRIVACY} page."
FIRST = {"identifier_type": "path", "identifier_value": "0"}


def test_a_new_text_keeps_the_links_or_is_refused(wordpress, site):
    for old, updates, new in [
        (BOTH, {"text": "See privacy, terms & fees."}, f"See {PRIVACY}, {TERMS}."),
        (BOTH, {"text": f"<b>Our</b> {PRIVACY}, terms &amp; fees"}, f"<b>Our</b> {PRIVACY}, {TERMS}"),
        (BOTH, {"text": f'<a href="/t/">T</a> {PRIVACY}'}, f'<a href="/t/">T</a> {PRIVACY}'),
        (BOTH, {"text": "See privacy.", "drop_links": True}, "See privacy."),
        (BOTH, {"text": ""}, ""),
        (PRIVACY, {"text": "More privacy"}, '<a href="/privacy/">More privacy</a>'),
        (f"On {PRIVACY}", {"text": "Data", "url": "/privacy/"}, '<a href="/privacy/">Data</a>'),
        (f"On {PRIVACY}", {"text": "Your privacy", "url": "/p/"}, 'Your <a href="/p/">privacy</a>'),
        (f"On {PRIVACY}", {"text": "Your privacy", "url": ""}, "Your privacy"),
        (BOTH, {"text": "See privacy."}, None),
        (BOTH, {"text": "See it.", "url": "/all/"}, None),
        (f"On {TERMS}", {"text": "terms & fees, or terms & fees"}, None),
    ]:
        post_id = add_page(wordpress, paragraph(old))
        error = site.call("respira_update_element", {"post_id": post_id, "updates": updates} | FIRST).error
        assert content_of(wordpress, post_id) == paragraph(old if new is None else new), error
        if new is None:
            assert ("lose its link to /terms/" in error.message, "drop_links" in error.hint) == (True, True)


def test_a_custom_link_to_the_old_picture_follows_the_new_one(wordpress, site):
    old, new = add_picture(site), add_picture(site, width=900)
    code = """return [
        wp_get_attachment_url( $id ), wp_get_attachment_image_url( $id ), get_attachment_link( $id ) ];"""
    (file, small, page), (new_file, _, new_page) = (wordpress.php(code, id=one) for one in (old, new))
    for link, expected in [
        (file, new_file),
        (small.removeprefix(wordpress.url), new_file),
        (page, new_page),
        ("/shop/", "/shop/"),
    ]:
        html = f'<figure class="wp-block-image"><a href="{link}"><img src="{file}" alt=""/></a></figure>'
        post_id = add_page(wordpress, block("image", html, f'{{"id":{old},"linkDestination":"custom"}}'))
        site.call("respira_update_element", {"post_id": post_id, "updates": {"media_id": new}} | FIRST)
        assert f'<a href="{expected}"><img src="{new_file}"' in content_of(wordpress, post_id)
