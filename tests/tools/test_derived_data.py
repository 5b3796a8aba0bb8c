"""A stand-in shop that derives a price, a lookup row and a job from each save, behind a page cache."""

import pytest

from tests.support.playbooks import new_post, restore, run, step
from tests.ui.driver import open_ui

__all__ = ["open_ui"]

SHOP = r"""
use RespiraTui\Model as M;

function shop_derive( $id ) {
    global $wpdb;
    $price = get_post_meta( $id, 'cost', true ) * get_option( 'rate', 1 );
    update_post_meta( $id, 'price', $price );
    $wpdb->replace( "{$wpdb->prefix}shop_lookup", array( 'item' => $id, 'price' => $price ) );
    $sizes = get_posts( array( 'post_type' => 'size', 'post_parent' => $id ) );
    $costs = array_map( fn ( $size ) => (int) $size->cost, $sizes );
    update_post_meta( $id, 'dearest', max( array( 0, ...$costs ) ) );
    update_term_meta( 1, 'item_count', 1 + count( $sizes ) );
    update_option( 'shop_last_save', microtime() );
}
add_action( 'init', fn () => register_post_type( 'size', [ 'public' => true, 'hierarchical' => true ] ) );
add_action( 'save_post_size', function ( $id, $size ) {
    add_action( 'shutdown', fn () => shop_derive( $size->post_parent ) );
}, 10, 2 );
add_action( 'init', fn () => array_map( 'register_post_type', get_option( 'shop_types', array() ) ) );
add_filter( 'respira_tui_integrations', function ( $all ) {
    $all[] = new class extends M\BaseIntegration {
        function name(): string { return 'shop'; }
        function is_active(): bool { return true; }
        function describe( M\PluginData $data ): void {
            $data->tables( M\PluginData::DERIVED, 'shop_lookup' );
            $data->derived_meta( 'post', 'price|dearest', array( 'post' ) );
            $data->derived_meta( 'term', 'item_count' );
            $data->part_types( 'size' );
            $data->bookkeeping_options( 'shop_last_\w+' );
            $data->codes( 'sku' );
            $data->label( 'cost', 'cost price' );
            $data->label( 'ends', 'sale end' );
            $data->label( 'taxed', 'taxed', 'yes' );
            $data->timestamps( 'ends' );
            $data->read_at_boot( 'options', 'shop_types' );
        }
        function owner_of( string $table, array $row ): ?M\ObjectId {
            return 'shop_lookup' === $table ? M\ObjectId::of( 'post', $row['item'] ) : null;
        }
        function rebuild( array $objects ): void {
            in_array( 1, M\ObjectId::numbers( 'post', $objects ), true ) && shop_derive( 1 );
        }
    };
    return $all;
} );
"""
LITESPEED = """
foreach ( array( 'litespeed_purge_all', 'litespeed_purge', 'litespeed_purge_post' ) as $hook ) {
    $log = WP_CONTENT_DIR . '/purged';
    add_action( $hook, fn ( $what ) => file_put_contents( $log, "$hook:$what ", FILE_APPEND ) );
}"""

SUPER_CACHE = """
function wp_cache_clear_cache() {}
function wpsc_delete_url_cache( $url ) {
    array_map( 'unlink', glob( WP_CONTENT_DIR . '/' . basename( $url ) . '.html' ) );
}
function wp_cache_post_change( $id ) {
    static $last;
    $last === $id || wpsc_delete_url_cache( get_permalink( $last = $id ) );
}"""


@pytest.fixture
def shop(wordpress):
    wordpress.sql(
        "CREATE TABLE wp_shop_lookup (item bigint NOT NULL, price int NOT NULL, PRIMARY KEY (item))"
    )
    wordpress.mu_plugin("shop", SHOP)
    wordpress.php("update_post_meta( 1, 'cost', 20 ); shop_derive( 1 );")
    return wordpress


async def test_the_ui_unfolds_derived_rows(shop, site, open_ui):
    run(site, step("update_post", id=1, meta={"cost": 30}))
    async with open_ui(site, size=(140, 40)) as ui:
        await ui.press("h")
        await ui.see("▌✓")
        await ui.press("enter")
        await ui.see("derived rows")
        ui.app.screen.view.changes.focus()
        await ui.see("d Derived rows")
        await ui.press("d")
        await ui.see("shop_lookup price", "cost price")
        await ui.press("d")
        await ui.gone("shop_lookup price")


def test_derived_rows_are_folded_in_a_diff_and_are_no_conflict(shop, site, cli):
    meta = {"cost": 0, "ends": 2208988800, "taxed": "yes"}
    session = run(
        site, step("update_post", id=1, meta=meta), step("update_page", id=2, meta={"price": 5})
    ).session_id

    post, page = site.changes(session).changes
    assert [(field.name, field.before, field.after) for field in post.fields] == [
        ("cost price", "20", "0"),
        ("sale end", None, "2040-01-01T00:00:00"),
    ]
    assert (post.derived, [field.name for field in page.fields]) == (3, ["meta price"])
    assert "and 3 derived rows (--full)" in cli("diff", session, on=shop, expect=0).stdout
    assert "shop_lookup price" in cli("diff", session, "--full", on=shop, expect=0).stdout

    shop.php("update_option( 'rate', 2 ); update_post_meta( 1, 'price', 7 );")
    shop.sql("UPDATE wp_shop_lookup SET price = 7")
    restore(site, session)
    assert shop.php("return get_post_meta( 1, 'price', true );") == "40"
    assert shop.sql("SELECT price FROM wp_shop_lookup") == [{"price": "40"}]


def test_a_parent_follows_its_parts_and_a_categorys_count_is_no_conflict(shop):
    site = shop.connect("local")
    told = "return array( get_post_meta( 1, 'dearest', true ), get_term_meta( 1, 'item_count', true ) );"
    size = new_post(
        "Large", "size", type="size", status="publish", post_parent=1, meta={"cost": 30, "sku": "MUG-L"}
    )
    made = run(site, size)
    assert shop.php(told) == ["30", "2"]
    assert [change.action for change in site.changes(made.session_id).changes] == ["created"]
    assert [choice.label for choice in site.search("post", "mug-", subtype="size")] == ["Large"]

    small = {"post_type": "size", "post_status": "publish", "post_parent": 1, "meta_input": {"cost": 9}}
    shop.php("wp_insert_post( $post );", post=small | {"post_title": "Small"})
    assert shop.php(told) == ["30", "3"]
    restore(site, made.session_id)
    assert shop.php(told) == ["9", "2"]


def test_a_shoppers_cart_that_is_saved_at_shutdown_is_no_part_of_the_run(wordpress, site):
    wordpress.sql("CREATE TABLE wp_woocommerce_sessions (cart varchar(32) NOT NULL, PRIMARY KEY (cart))")
    save = "$GLOBALS['wpdb']->insert( 'wp_woocommerce_sessions', array( 'cart' => uniqid() ) )"
    wordpress.mu_plugin(
        "carts", f"add_action( 'save_post', fn () => add_action( 'shutdown', fn () => {save} ) );"
    )
    session = run(site, step("update_post", id=1, title="New")).session_id
    carts = wordpress.sql("SELECT cart FROM wp_woocommerce_sessions")

    assert [change.object for change in site.changes(session).changes] == ["post:1"]
    restore(site, session)
    assert wordpress.sql("SELECT cart FROM wp_woocommerce_sessions") == carts != []


def test_a_cache_that_skips_the_post_it_purged_last_is_still_emptied(wordpress):
    wordpress.mu_plugin("super-cache", SUPER_CACHE)
    site, page = wordpress.connect("local"), wordpress.content / "hello-world.html"
    for excerpt in ("One", "Two"):
        page.touch()
        run(site, step("update_post", id=1, excerpt=excerpt))
        assert not page.exists()


def test_a_waiting_process_is_replaced_when_a_post_type_is_added(shop):
    site = shop.connect("local")
    assert site.call("respira_list_custom_posts", {"type": "car"}).status == "failed"
    shop.php("update_option( 'shop_types', array( 'car' ) );")
    assert site.call("respira_list_custom_posts", {"type": "car"}).status == "succeeded"


def test_a_run_purges_no_more_than_the_pages_that_it_has_outdated(wordpress, site):
    wordpress.mu_plugin("litespeed", LITESPEED)
    log = wordpress.content / "purged"
    for steps, purged in (
        (
            [step("update_post", id=1, meta={"a": 1}), step("update_post", id=1, excerpt="b")],
            "litespeed_purge_post:1 ",
        ),
        ([step("update_post", id=1, meta={"a": 1})], ""),
        ([new_post(status="draft")], ""),
        ([step("update_page", id=2, slug="moved")], "litespeed_purge:* "),
        ([step("update_option", option="blogname", value="New")], "litespeed_purge:* "),
        ([step("update_term", taxonomy="category", id=1, name="New")], "litespeed_purge:* "),
    ):
        log.write_text("")
        run(site, *steps)
        assert log.read_text() == purged, steps
