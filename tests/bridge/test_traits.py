"""What a tool says about itself decides how it is treated."""

import pytest

from tests.bridge.test_validation import refusal
from tests.support.playbooks import playbook

SHOP = """
add_filter( 'respira_tui_tools', function ( $tools ) {
    $any   = (object) array( 'type' => 'object' );
    $spec  = array( 'label' => 'Shop', 'group' => 'Shop', 'description' => '', 'capability' => 'read' );
    $spec += array( 'args' => $any, 'result' => $any );
    $read  = array( 'read' => fn () => array( 'total' => 3 ) );
    $write = array( 'plan' => fn () => RespiraTui\\Tools\\Plan::nothing( array( 'total' => 0 ) ) );
    return array_merge( $tools, RespiraTui\\Tools\\Tool::several( $spec, array(
        array( 'name' => 'shop_list_deleted_products' ) + $read,
        array( 'name' => 'shop_set_price' ) + $write,
        array( 'name' => 'shop_add_note', 'overwrites' => false ) + $write,
        array( 'name' => 'shop_count_deleted', 'destructive' => false ) + $write,
        array( 'name' => 'shop_empty_trash', 'destructive' => true ) + $write,
        array( 'name' => 'shop_purge_deleted' ) + $write,
        array( 'name' => 'shop_delete_drafts', 'destructive' => false ) + $read,
    ) ) );
} );
"""


@pytest.fixture
def shop(wordpress, site):
    wordpress.mu_plugin("shop", SHOP)
    return site


def test_a_tool_that_lists_deleted_things_can_be_called_and_be_a_step(shop):
    assert shop.call("shop_list_deleted_products", {}).result == {"total": 3}
    saved = shop.create(playbook({"tool": "shop_list_deleted_products", "args": {}, "capture": "gone"}))
    assert shop.run(saved.id, {}).result == {"gone": {"total": 3}}


def test_a_write_overwrites_unless_it_says_otherwise(shop):
    assert {tool.name: tool.overwrites for tool in shop.catalogue.tools if tool.group == "Shop"} == {
        "shop_list_deleted_products": False,
        "shop_set_price": True,
        "shop_add_note": False,
        "shop_count_deleted": True,
    }


def test_tools_that_delete_or_have_a_forbidden_name_are_only_called_directly(shop):
    for name in ("shop_empty_trash", "shop_purge_deleted", "shop_delete_drafts"):
        error = refusal(shop.create, playbook({"tool": name, "args": {}}))
        assert error.code == "respira_playbook_destructive_tool_refused"
        assert f"respira-tui call {name}" in error.message
        assert shop.call(name, {}).status == "succeeded"
