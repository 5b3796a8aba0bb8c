"""The tools for plugins' data keep what a colleague saves between a run's read and its write."""

import pytest

from tests.plugins.test_acf import GROUPS, field
from tests.plugins.test_redirects import RANK_MATH, THEIR_EDIT
from tests.plugins.test_woocommerce import woo
from tests.support.meanwhile import STALE, check_redirects, race
from tests.support.playbooks import run, step


@pytest.mark.parametrize("plugin", ["redirection", "seo-by-rank-math"])
def test_redirects(with_plugins, plugin):
    wordpress = with_plugins(plugin)
    wordpress.php(RANK_MATH)
    check_redirects(wordpress, f"global $wpdb; {THEIR_EDIT}")


def test_custom_fields(with_plugins):
    wordpress = with_plugins("secure-custom-fields")
    wordpress.mu_plugin("groups", GROUPS)
    page, post = {"options_page": "site"}, {"post_id": 1}
    for subject, old, theirs, ours, outcome in [
        (page, {"phone": "1"}, "update_field( 'phone', 'Theirs', 'option' )", {"phone": "2"}, STALE),
        (
            page,
            {"hours": [{"day": "A"}]},
            "add_row( 'hours', [ 'day' => 'Theirs' ], 'option' )",
            {"hours": [{"day": "A"}, {"day": "B"}]},
            STALE,
        ),
        (page, {"phone": "1"}, "update_field( 'phone', 'Theirs', 'option' )", {"hours": []}, None),
        (
            post,
            {"faq": [{"question": "A"}]},
            "update_sub_field( [ 'faq', 1, 'question' ], 'Theirs', 1 )",
            {"faq": [{"question": "B"}]},
            STALE,
        ),
        (
            post,
            {"place": {"city": "A"}},
            "update_post_meta( 1, 'place_city', 'Theirs' )",
            {"place": {"city": "B"}},
            STALE,
        ),
        (
            post,
            {"place": {"city": "A"}},
            "update_post_meta( 1, 'place_city', 'Theirs' )",
            {"place": {"street": "B"}},
            None,
        ),
    ]:
        run(wordpress.connect(), step("acf_update_fields", fields=old, **subject))
        read, write = step("acf_get_fields", **subject), step("acf_update_fields", fields=ours, **subject)
        assert race(wordpress, read, theirs, write) == outcome, ours
        assert "Theirs" in str(field(wordpress, *old, subject.get("post_id", "option"))), ours
        assert race(wordpress, read, "", step("acf_update_fields", fields=old, **subject), write) is None, (
            ours
        )


def test_products(with_plugins):
    wordpress = with_plugins("woocommerce")
    old = {
        "name": "Mug",
        "regular_price": "5",
        "stock_quantity": 9,
        "tags": ["Old"],
        "create_missing_terms": True,
    }
    mug = run(wordpress.connect(), woo("upsert_product", "it", sku="MUG", **old)).result["it"]["id"]
    load = f"$mug = wc_get_product( {mug} );"
    tag = "set_tag_ids( [ wp_create_term( 'Theirs', 'product_tag' )['term_id'] ] )"
    seen = f"""{load} return [ $mug->get_name(), $mug->get_regular_price(), $mug->get_stock_quantity(),
        wp_get_object_terms( {mug}, 'product_tag', [ 'fields' => 'names' ] ) ];"""
    for theirs, ours, outcome, expected in [
        ("set_name( 'Theirs' )", {"name": "Ours"}, STALE, ["Theirs", "5", 9, ["Old"]]),
        ("set_regular_price( 7 )", {"regular_price": "6"}, STALE, ["Mug", "7", 9, ["Old"]]),
        ("set_stock_quantity( 8 )", {"stock_quantity": 19}, STALE, ["Mug", "5", 8, ["Old"]]),
        (tag, {"tags": ["Old"]}, STALE, ["Mug", "5", 9, ["Theirs"]]),
        (tag, {"tags": ["Old"], "append_terms": True}, None, ["Mug", "5", 9, ["Old", "Theirs"]]),
        (tag, {"tags": [], "overwrite_newer": True}, None, ["Mug", "5", 9, []]),
        ("set_name( 'Theirs' )", {"tags": ["Theirs"]}, None, ["Theirs", "5", 9, ["Theirs"]]),
    ]:
        run(wordpress.connect(), woo("get_product", "it", id=mug), woo("update_product", id=mug, **old))
        save = f"require_once ABSPATH . 'wp-admin/includes/taxonomy.php'; {load} $mug->{theirs}; $mug->save()"
        found = race(wordpress, woo("get_product", id=mug), save, woo("update_product", id=mug, **ours))
        assert (found, wordpress.php(seen)) == (outcome, expected), ours


@pytest.mark.parametrize("plugin", ["wordpress-seo", "seo-by-rank-math"])
def test_the_seo_of_a_term(with_plugins, plugin):
    wordpress = with_plugins(plugin)
    theirs = """defined( 'WPSEO_VERSION' )
        ? WPSEO_Taxonomy_Meta::set_value( 1, 'category', 'wpseo_title', 'Theirs' )
        : update_term_meta( 1, 'rank_math_title', 'Theirs' )"""
    term = {"taxonomy": "category", "id": 1}
    read, write = step("get_term", **term), step("update_term", seo={"title": "Ours"}, **term)
    assert race(wordpress, read, "", write, step("update_term", seo={"title": "Old"}, **term)) is None
    assert race(wordpress, read, theirs, write) == STALE
    assert wordpress.connect().call("respira_get_term", term).result["seo"]["title"] == "Theirs"
