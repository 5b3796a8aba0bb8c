"""The worked examples of CONTRIBUTING.md, which stand outside the bridge as another plugin's code would."""

import re
import shutil

import httpx
import pytest

from tests.support.manual import CHECKOUT, example
from tests.support.playbooks import new_post, restore, run


def test_adding_a_tool(wordpress):
    wordpress.mu_plugin("shop", example("CONTRIBUTING.md", "respira_tui_tools"))
    wordpress.php(
        "wp_insert_post( [ 'post_type' => 'product', 'post_title' => 'Mug', 'post_status' => 'trash' ] );"
    )
    assert wordpress.connect().call("shop_list_deleted_products", {}).result == {"titles": ["Mug"]}


@pytest.fixture(params=["rest", "ssh"])
def shop(request, make_wordpress):
    """Over SSH, with nothing of ours installed."""
    wordpress = make_wordpress(plugin=request.param == "rest")
    shutil.copytree(CHECKOUT / "examples", wordpress.content / "plugins" / "stock")
    wordpress.php(
        "require_once ABSPATH . 'wp-admin/includes/plugin.php'; activate_plugin( 'stock/stock.php' );"
    )
    wordpress.php("ExampleStock\\set_quantity( 1, 5 );")
    return wordpress, wordpress.connect(request.param)


def stock(post, quantity):
    return {"tool": "stock_set_quantity", "args": {"id": post, "quantity": quantity}}


def shown(wordpress, post):
    page = httpx.get(f"{wordpress.url}/?p={post}", follow_redirects=True)
    return re.search(r"\d+ of \d+ in stock", page.text)[0]


def test_a_counter_is_no_conflict_and_the_total_is_rebuilt(shop):
    wordpress, site = shop
    preview = site.preview_call("stock_set_quantity", {"id": 1, "quantity": 7})
    assert [(field.before, field.after) for field in preview.changes[0].fields] == [("5", "7")]
    outcome = run(site, stock(1, 7), new_post("Mug", "mug", status="publish"), stock("{{mug.id}}", 3))
    mug = outcome.result["mug"]["id"]
    assert [change.object for change in site.all_changes(outcome.session_id)] == ["post:1", f"post:{mug}"]
    assert shown(wordpress, mug) == "3 of 10 in stock"

    wordpress.php("ExampleStock\\set_quantity( 2, 20 );")
    assert restore(site, outcome.session_id).conflicts == []
    assert shown(wordpress, 1) == "5 of 25 in stock"


def test_a_row_stays_with_its_post(shop):
    wordpress, site = shop
    outcome = run(site, stock(1, 7), new_post("Mug", "mug", status="publish"), stock("{{mug.id}}", 3))
    mug = outcome.result["mug"]["id"]
    wordpress.php("wp_update_post( array( 'ID' => $id, 'post_content' => 'Mine' ) );", id=mug)
    restore(site, outcome.session_id, skip_conflicts=True)
    assert shown(wordpress, mug) == "3 of 8 in stock"
