"""The header of the agency site, into which WooCommerce hooks its cart and account blocks."""

import pytest

from tests.support.visiting import header_links, visit


def shop_blocks(agency):
    header = visit(agency.url).partition("<header")[2].partition("</header")[0]
    return [
        header.count(f'data-block-name="woocommerce/{name}"') for name in ("mini-cart", "customer-account")
    ]


@pytest.mark.parametrize("kind", ["rest", "local"])
def test_the_header_keeps_the_shops_blocks_once(agency, kind):
    agency.php(
        "update_option( 'woocommerce_hooked_blocks_version', '9.2.0' ); update_option( 'woocommerce_coming_soon', 'no' );"
    )
    site, links = agency.connect(kind), header_links(agency)
    assert shop_blocks(agency) == [1, 1]
    header = site.call("respira_get_site_template", {"id": "header"}).result["content"]
    cart = site.call("respira_get_site_template", {"id": "page-cart"}).result["content"]
    calls = {
        "respira_update_site_template": {"id": "header", "content": header + "<p>Open late</p>"},
        "respira_upsert_navigation_item": {"label": "Jobs", "url": "/jobs", "position": 1},
        "respira_update_global_styles": {"styles": {"color": {"background": "#fff8e7"}}},
    }

    runs = [site.call(tool, args) for tool, args in calls.items()]
    runs.append(
        site.call("respira_update_site_template", {"id": "page-cart", "content": cart + "<p>Free post</p>"})
    )

    assert [run.error for run in runs if run.error] == []
    page = visit(agency.url)
    assert ("Open late" in page, "#fff8e7" in page, "Free post" in visit(f"{agency.url}/cart/")) == (
        True,
        True,
        True,
    )
    assert (header_links(agency), shop_blocks(agency)) == (["Jobs", *links], [1, 1])
    assert [site.restore(run.session_id).status for run in runs] == ["restored"] * 4
    assert (header_links(agency), shop_blocks(agency), "Open late" in visit(agency.url)) == (
        links,
        [1, 1],
        False,
    )


def test_each_language_keeps_its_own_pages_in_the_header(agency, site):
    agency.php(
        """$id = wp_insert_post( array( 'post_type' => 'page', 'post_status' => 'publish', 'post_title' => 'Accueil' ) );
        pll_set_post_language( $id, 'fr' );"""
    )
    english = header_links(agency)
    assert "Accueil" not in english

    for tool, args in (
        ("respira_delete_navigation_item", {"label": "Cart"}),
        ("respira_upsert_navigation_item", {"label": "About", "page_id": 2}),
    ):
        assert "all languages (en, fr)" in site.call(tool, args).error.message
    jobs = {"label": "Jobs", "url": "/jobs"}
    assert site.call("respira_upsert_navigation_item", jobs).error is None
    assert header_links(agency) == [*english, "Jobs"]
    assert site.call("respira_upsert_navigation_item", jobs | {"replace_page_list": True}).error is None
    assert header_links(agency) == ["Jobs"]


def test_a_product_is_trashed_and_comes_back(agency, site):
    code = "$p = new WC_Product_Simple(); $p->set_props( array( 'name' => 'Mug', 'sku' => 'MUG', 'regular_price' => '9' ) ); return $p->save();"
    product = agency.php(code)
    for more in ({}, {"skip_trash": True}):
        run = site.call("respira_delete_custom_post", {"type": "product", "id": product, **more})
        assert (run.error, agency.php("return wc_get_product_id_by_sku( 'MUG' );")) == (None, 0)
        assert site.restore(run.session_id).status == "restored"
        assert agency.php("return wc_get_product_id_by_sku( 'MUG' );") == product
