"""Links in Elementor's widgets, judged by the page that a visitor gets."""

from tests.elements.pages import add_picture
from tests.plugins.test_elements import BUILD, box, by, shown, widget


def test_links_outlast_a_new_text_and_follow_a_new_picture(agency, site):
    old, new = add_picture(site), add_picture(site, width=900)
    file, new_file = (agency.php("return wp_get_attachment_url( $id );", id=one) for one in (old, new))
    picture = widget("a000002", "image", image={"url": file, "id": old}, link_to="custom", link={"url": file})
    text = widget("a000003", "text-editor", editor='<p>Read our <a href="/terms/">terms</a>.</p>')
    agency.php(BUILD, elements=[box("a000001", "container", picture, text)])

    assert site.call("respira_update_element", by("a000002", updates={"media_id": new})).error is None
    assert site.call("respira_update_element", by("a000003", updates={"text": "New terms"})).error is None
    assert (
        "lose its link"
        in site.call("respira_update_element", by("a000003", updates={"text": "No"})).error.message
    )

    html = shown(agency)[0]
    assert (f'href="{new_file}"' in html, file in html) == (True, False)
    assert 'New <a href="/terms/">terms</a>' in html
