"""A stand-in for a shop's save, which deletes many transients that are seldom there."""

import pytest

from tests.support.playbooks import restore, run

SHOP = r"""
use RespiraTui\Schema\Schema;
use RespiraTui\Tools as T;

function shop_save( $id ) {
    global $wpdb;
    update_post_meta( $id, 'price', 2 );
    $queries = $wpdb->num_queries;
    array_map( 'delete_transient', array( 'on_sale', 'featured', 'low_stock', "prices_$id", "related_$id" ) );
    $queries = $wpdb->num_queries - $queries;
    do_action( 'half_saved', $id );
    update_post_meta( $id, 'stock', 2 );
    delete_transient( 'stock_count' );
    return compact( 'queries' );
}
add_filter( 'respira_tui_tools', function ( $tools ) {
    $save    = fn ( $id ) => RespiraTui\CoreTools\AbsentTransients::during( $id, fn () => shop_save( $id ) );
    $tools[] = new T\Tool( array(
        'name' => 'shop_save', 'label' => 'Save', 'group' => 'Shop', 'description' => 'Saves.',
        'capability' => 'edit_posts', 'args' => Schema::record( array( 'id' => Schema::integer() ) ),
        'result' => Schema::record( array( 'queries' => Schema::integer() ) ),
        'plan' => fn ( $args ) => new T\Plan( fn () => $save( $args['id'] ), fn () => [], fn () => [] ),
    ) );
    return $tools;
} );"""
SAVES = [{"tool": "shop_save", "capture": name, "args": {"id": id}} for name, id in (("a", 1), ("b", 2))]


@pytest.fixture
def wp(any_wordpress):
    any_wordpress.mu_plugin("shop", SHOP)
    return any_wordpress


def cached(wp, *names):
    return wp.php("return array_map( 'get_transient', $names );", names=names)


def test_the_second_save_asks_once(wp):
    result = run(wp.connect(), *SAVES).result
    assert result["b"]["queries"] <= result["a"]["queries"] - 4


def test_one_that_is_there_goes_and_a_restore_drops_those_that_were_not(wp):
    site = wp.connect()
    wp.php("set_transient( 'related_2', 'old' ); set_transient( 'related_3', 'other' );")
    session_id = run(site, *SAVES).session_id
    assert cached(wp, "related_2", "related_3") == [False, "other"]
    wp.php("set_transient( 'prices_2', 'new' );")
    restore(site, session_id)
    assert cached(wp, "prices_2") == [False]


def test_what_a_visitor_caches_between_two_writes_goes(wp):
    visitor = r"""add_action( 'half_saved', fn ( $id ) => 2 === $id && RespiraTui\Storage\Db::insert(
        'wp_options', array( array( 'option_name' => '_transient_stock_count', 'option_value' => 'old' ) )
    ) );"""
    wp.mu_plugin("visitor", visitor)
    run(wp.connect(), *SAVES)
    assert cached(wp, "stock_count") == [False]
