"""The tools for plugins' data keep a colleague's edit, on stand-ins. tests/plugins/ has the real plugins."""

from tests.support.meanwhile import STALE, check_redirects, race
from tests.support.playbooks import run, step
from tests.support.stand_ins import stand_in


def test_redirects(wordpress):
    stand_in(wordpress, "redirection")
    check_redirects(
        wordpress, "$GLOBALS['wpdb']->query( 'UPDATE wp_redirection_items SET action_code = 302' )"
    )


def test_a_row_that_was_added_to_a_repeater(wordpress, site):
    stand_in(wordpress, "acf")
    run(site, step("acf_update_fields", post_id=1, fields={"faq": [{"question": "A"}]}))
    theirs = "update_post_meta( 1, 'faq', 2 ); update_post_meta( 1, 'faq_1_question', 'Theirs' )"
    write = step("acf_update_fields", post_id=1, fields={"faq": [{"question": "A"}, {"question": "Ours"}]})
    assert race(wordpress, step("acf_get_fields", post_id=1), theirs, write) == STALE
    assert wordpress.php("return get_post_meta( 1, 'faq_1_question', true );") == "Theirs"


def test_the_seo_of_a_term_which_is_kept_in_an_option(wordpress, site):
    stand_in(wordpress, "yoast")
    theirs = (
        "update_option( 'wpseo_taxonomy_meta', [ 'category' => [ 1 => [ 'wpseo_title' => 'Theirs' ] ] ] )"
    )
    term = {"taxonomy": "category", "id": 1}
    read, write = step("get_term", **term), step("update_term", seo={"title": "Ours"}, **term)
    assert race(wordpress, read, "", write, step("update_term", seo={"title": "Old"}, **term)) is None
    assert race(wordpress, read, theirs, write) == STALE
    assert site.call("respira_get_term", term).result["seo"]["title"] == "Theirs"
