"""Writes that get no intent of their own, on a stand-in shop: what they save, and that a kill or a colleague loses nothing."""

import pytest

from tests.sessions.people import killed_run, paused_run
from tests.support.playbooks import new_post, restore, run, step

SHOP = r"""
use RespiraTui\Model as M;
use RespiraTui\Schema\Schema;
use RespiraTui\Tools as T;

function shop_index( $id ) {
    global $wpdb;
    get_post( $id )
        ? $wpdb->replace( 'wp_shop_lookup', array( 'item' => $id, 'price' => (int) get_post_meta( $id, 'price', true ) ) )
        : $wpdb->delete( 'wp_shop_lookup', array( 'item' => $id ) );
    do_action( 'shop_did', "index $id" );
}
add_action( 'init', fn () => register_post_type( 'ware', array( 'public' => true, 'taxonomies' => array( 'post_tag' ) ) ) );
add_action( 'save_post_ware', function ( $id, $post, $is_update ) {
    $did = fn ( $what ) => do_action( 'shop_did', "$post->post_title: $what" );
    if ( $is_update ) { return; }
    $did( 'post' );
    add_post_meta( $id, 'taxed', 'yes' ); $did( 'first default' );
    shop_index( $id ); $did( 'lookup' );
    $GLOBALS['wpdb']->insert( 'wp_shop_jobs', array( 'post_id' => $id ) ); $did( 'job' );
    add_post_meta( $id, 'stock', '0' ); $did( 'second default' );
    wp_set_post_tags( $id, 'simple' ); $did( 'term' );
    add_post_meta( $id, 'sku', $post->post_title ); $did( 'own meta' );
    add_post_meta( $id, 'sold', '0' ); $did( 'last default' );
    if ( get_option( 'shop_twice' ) ) { add_post_meta( $id, 'taxed', 'yes' ); $did( 'twin' ); }
}, 10, 3 );
add_filter( 'respira_tui_tools', function ( $tools ) {
    $write = function ( $values ) {
        RespiraTui\Journal\Journal::active()->forecast->expect_meta( 1, array( 'cost' => '2', 'stock' => '3', 'price' => '4' ) );
        foreach ( $values as $key => $value ) {
            update_post_meta( 1, $key, $value );
            do_action( 'shop_did', $key );
        }
        shop_index( 1 );
        return array();
    };
    $tools[] = new T\Tool( array(
        'name' => 'shop_reprice', 'label' => 'Reprice', 'group' => 'Shop', 'description' => 'Reprices.', 'capability' => 'edit_posts',
        'args' => Schema::record( array( 'values' => Schema::of( 'object' ) ) ), 'result' => Schema::record( array() ),
        'plan' => fn ( $args ) => new T\Plan( fn () => $write( (array) $args['values'] ), fn () => array(), fn () => array() ),
    ) );
    return $tools;
} );
add_filter( 'respira_tui_integrations', function ( $all ) {
    $all[] = new class extends M\BaseIntegration implements M\RebuildsRows {
        function tables_rebuilt_from_posts(): array { return array( 'shop_lookup' ); }
        function name(): string { return 'shop'; }
        function is_active(): bool { return true; }
        function describe( M\PluginData $data ): void {
            $data->tables( M\PluginData::DERIVED, 'shop_lookup' );
        }
        function owner_of( string $table, array $row ): ?M\ObjectId {
            return 'shop_lookup' === $table ? M\ObjectId::of( 'post', $row['item'] ) : null;
        }
        function rebuild( array $objects ): void {
            array_map( 'shop_index', M\ObjectId::numbers( 'post', $objects ) );
        }
    };
    return $all;
} );
add_filter( 'query', function ( $sql ) {
    0 === strpos( $sql, 'INSERT INTO `wp_respira_tui_log`' ) && file_put_contents( WP_CONTENT_DIR . '/tally', 'x', FILE_APPEND );
    return $sql;
} );
"""
AS_FORECAST = {"cost": "2", "stock": "3", "price": "4"}
WARES = [new_post(title, type="ware") for title in "ABC"]


@pytest.fixture(autouse=True)
def _shop(wp):
    wp.sql("CREATE TABLE wp_shop_lookup (item bigint NOT NULL, price int NOT NULL, PRIMARY KEY (item))")
    wp.sql("CREATE TABLE wp_shop_jobs (id int NOT NULL AUTO_INCREMENT, post_id bigint, PRIMARY KEY (id))")
    wp.mu_plugin("shop", SHOP)
    wp.php("""wp_insert_term( 'simple', 'post_tag' );
        foreach ( array( 'cost', 'stock', 'price', 'note' ) as $key ) { add_post_meta( 1, $key, '1' ); }
        shop_index( 1 );""")


def reprice(**values):
    return {"tool": "shop_reprice", "args": {"values": values}}


def after(what):
    return {"at": "shop_did", "when": f"'{what}' === $value"}


def log_writes(wp, site, *steps):
    (wp.content / "tally").write_text("")
    run(site, *steps)
    return len((wp.content / "tally").read_text())


def newest_ware(wp):
    return int(wp.sql("SELECT MAX(ID) AS id FROM wp_posts WHERE post_type = 'ware'")[0]["id"])


def test_the_usual_parts_of_a_new_post_cost_no_write(wp, site):
    # The post, the job and the SKU.
    assert log_writes(wp, site, *WARES) == log_writes(wp, site, *WARES[:2]) + 3


def test_expected_meta_and_a_rebuilt_row_share_one_intent(wp, site):
    one_write = log_writes(wp, site, step("update_option", option="blogname", value="Shop"))
    before = wp.dump()
    assert log_writes(wp, site, reprice(**AS_FORECAST)) <= one_write
    restore(site, site.sessions(limit=1)[0].id)
    assert wp.dump() == before


def test_a_row_that_is_saved_as_it_is_costs_no_write_though_it_has_a_timestamp(wp, site, on_save):
    wp.sql("CREATE TABLE wp_seen (id int NOT NULL, at timestamp NULL, PRIMARY KEY (id))")
    wp.sql("INSERT INTO wp_seen VALUES (1, '2020-06-01 12:00:00')")
    without = log_writes(wp, site, new_post())
    on_save("$wpdb->update( 'wp_seen', array( 'at' => '2020-06-01 12:00:00' ), array( 'id' => 1 ) );")
    assert log_writes(wp, site, new_post()) == without


def test_new_posts_restore_exactly(wp, site):
    wp.php("add_option( 'shop_twice', 1 );")
    before = wp.dump()
    restore(site, run(site, *WARES).session_id)
    assert wp.dump() == before


@pytest.mark.parametrize(
    "moment", ["post", "first default", "lookup", "job", "term", "own meta", "last default", "twin"]
)
def test_a_new_post_that_was_killed_among_its_usual_parts_restores_exactly(wp, site, moment):
    wp.php("add_option( 'shop_twice', 1 );")
    before = wp.dump()
    restore(site, killed_run(wp, *WARES, **after(f"C: {moment}")))
    assert wp.dump() == before


@pytest.mark.parametrize("moment", ["post", "job"])
def test_a_usual_field_with_a_colleagues_value_is_theirs(wp, site, moment):
    session_id = killed_run(wp, *WARES, **after(f"C: {moment}"))
    wp.php("add_post_meta( $id, 'stock', '5' );", id=newest_ware(wp))
    assert [conflict.field for conflict in site.restore(session_id).conflicts] == ["meta stock"]


def test_what_only_the_last_post_got_is_not_expected(wp, site):
    session_id = killed_run(wp, *WARES, **after("C: job"))
    wp.php("add_post_meta( $id, 'sku', 'B' );", id=newest_ware(wp))
    assert [conflict.field for conflict in site.restore(session_id).conflicts] == ["meta sku"]


def test_a_field_that_a_colleague_adds_among_the_usual_parts_is_theirs(wp, site):
    with paused_run(wp, *WARES, **after("C: second default")) as running:
        wp.php("add_post_meta( $id, 'note', 'theirs' );", id=newest_ware(wp))
    assert [conflict.field for conflict in site.restore(running.result().session_id).conflicts] == [
        "meta note"
    ]


@pytest.mark.parametrize(
    ("values", "moment"),
    [
        *((AS_FORECAST, moment) for moment in ("cost", "stock", "price", "index 1")),
        ({"cost": "2", "note": "unforeseen", "stock": "3", "price": "4"}, "price"),
        ({"cost": "2", "stock": "7", "price": "4"}, "stock"),
        ({"cost": "2", "stock": "7", "price": "4"}, "index 1"),
    ],
)
def test_a_run_that_was_killed_among_expected_writes_restores_exactly(wp, site, values, moment):
    before = wp.dump()
    restore(site, killed_run(wp, reprice(**values), **after(moment)))
    assert wp.dump() == before


def test_a_rebuilt_row_of_an_unchanged_post_has_its_own_intent(wp, site):
    wp.sql("UPDATE wp_shop_lookup SET price = 9")
    session_id = killed_run(wp, reprice(cost="1"), **after("index 1"))
    site.session(session_id)
    assert wp.sql("SELECT object FROM wp_respira_tui_log WHERE kind = 'entry'") == [{"object": "post:1"}]


@pytest.mark.parametrize("moment", ["cost", "price"])
def test_an_expected_field_that_changes_after_a_kill_is_a_conflict(wp, site, moment):
    session_id = killed_run(wp, reprice(**AS_FORECAST), **after(moment))
    wp.php("update_post_meta( 1, 'stock', '0' );")
    assert site.restore(session_id).status == "conflict"
    assert wp.php("return get_post_meta( 1, 'stock', true );") == "0"


def test_a_colleagues_value_ahead_of_an_expected_write_is_what_a_restore_brings_back(wp, site):
    with paused_run(wp, reprice(**AS_FORECAST), **after("cost")) as running:
        wp.php("update_post_meta( 1, 'stock', '8' );")
    restore(site, running.result().session_id)
    assert wp.php("return array( get_post( 1 )->cost, get_post( 1 )->stock );") == ["1", "8"]
