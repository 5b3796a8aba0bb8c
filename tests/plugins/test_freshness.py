"""Page caches, and processes that outlive a change to the site."""

import pytest

from tests.plugins.agency import visit
from tests.plugins.shop import Shop
from tests.support.playbooks import restore, run, step


@pytest.mark.parametrize("kind", ["rest", "local"])
def test_wp_super_cache_serves_no_old_page(with_plugins, kind):
    wordpress = with_plugins("woocommerce", "wp-super-cache")
    shop, site = Shop(wordpress), wordpress.connect(kind)
    price = {"tool": "woocommerce_upsert_product", "args": {"sku": "STEIN-L", "regular_price": 77.77}}
    for change, address, words in (
        (step("update_option", option="blogname", value="Renamed site"), "/sample-page/", "Renamed site"),
        (
            step("update_term", taxonomy="category", id=1, name="Renamed term"),
            "/hello-world/",
            "Renamed term",
        ),
        (step("update_page", id=2, content="<p>New words</p>"), "/sample-page/", "New words"),
        (step("update_page", id=2, custom_css=".new-rule{}"), "/sample-page/", ".new-rule"),
        (step("update_post", id=1, title="New title"), "/category/uncategorized/", "New title"),
        (step("update_post", id=1, title="Newer title"), "/", "Newer title"),
        (price, "/shop/", "77.77"),
    ):
        visit(wordpress, address)
        assert "<!-- super cache -->" in visit(wordpress, address).text
        changed = run(site, change)
        assert words in visit(wordpress, address).text, change
        restore(site, changed.session_id)
        assert words not in visit(wordpress, address).text, change
    assert shop.buy("STEIN-L") == 4000


def test_a_waiting_process_learns_of_new_types_languages_and_attributes(agency):
    site = agency.connect("local")

    def result(tool, **args):
        outcome = site.call(f"respira_{tool}", args)
        assert outcome.status == "succeeded", outcome.error
        return outcome.result

    result("read_page", id=2)
    agency.php(
        "acf_update_post_type( array( 'key' => 'post_type_car', 'post_type' => 'car', 'title' => 'Cars', 'active' => true ) );"
    )
    assert result("list_custom_posts", type="car")["total"] == 0
    agency.php("wc_create_attribute( array( 'name' => 'Colour' ) );")
    assert result("list_terms", taxonomy="pa_colour")["total"] == 0
    agency.php(
        "PLL()->model->languages->add( array( 'locale' => 'de_DE' ) ); pll_set_post_language( 2, 'de' );"
    )
    assert result("read_page", id=2)["link"] == f"{agency.url}/de/sample-page/"
