"""A batch loads its next rows' posts together, as WooCommerce's tool does for a supplier's sheet."""

import pytest

from tests.support.playbooks import playbook, run_rows

FINDER = r"""
use RespiraTui\Schema\Schema;

add_filter( 'respira_tui_tools', function ( $tools ) {
    $find = function ( $args ) {
        $queries = $GLOBALS['wpdb']->num_queries;
        $post    = RespiraTui\CoreTools\PostsAhead::find( 'sku', $args['sku'], array( 'post' ) );
        $queries = $GLOBALS['wpdb']->num_queries - $queries;
        $found   = array( 'title' => $post->post_title ?? '', 'queries' => $queries );
        do_action( 'found', $args['sku'], $post );
        return $found;
    };
    $tools[] = new RespiraTui\Tools\Tool( array(
        'name' => 'shop_find', 'label' => 'Find', 'group' => 'Shop', 'description' => 'Finds.',
        'capability' => 'edit_posts', 'read' => $find,
        'args' => Schema::record( array( 'sku' => Schema::text() ) ),
        'result' => Schema::record( array( 'title' => Schema::text(), 'queries' => Schema::integer() ) ),
    ) );
    return $tools;
} );"""
POSTS = """foreach ( $posts as list( $post_title, $sku, $post_status ) ) {
    wp_insert_post( compact( 'post_title', 'post_status' ) + array( 'meta_input' => compact( 'sku' ) ) );
}"""


@pytest.fixture
def find(any_wordpress):
    any_wordpress.mu_plugin("finder", FINDER)
    site = any_wordpress.connect()
    step = {"tool": "shop_find", "capture": "found", "args": {"sku": "{{input.code}}"}}
    saved = site.create(playbook(step, inputs={"note": {"type": "string"}, "code": {"type": "string"}}))

    def find(posts, codes, *, after_first=""):
        any_wordpress.php(POSTS, posts=[(*post, "draft")[:3] for post in posts])
        hook = f"function ( $sku ) {{ global $wpdb; if ( '{codes[0]}' === $sku ) {{ {after_first} }} }}"
        any_wordpress.mu_plugin("between", f"add_action( 'found', {hook} );")
        runs = run_rows(site, saved, "a-sheet-of-codes", [{"note": "x", "code": code} for code in codes])
        return [run.result["found"] for run in runs]

    return find


def titles(found):
    return [one["title"] for one in found]


def test_most_rows_take_no_query(find):
    codes = [f"c{n * 7 % 60}" for n in range(60)]
    found = find([(code.upper(), code) for code in sorted(codes)], codes)
    assert titles(found) == [code.upper() for code in codes]
    assert sum(one["queries"] == 0 for one in found) > 30


def test_only_a_single_match_outside_the_trash_is_given(find):
    posts = [("One", "a"), ("Twin", "b"), ("Twin", "B"), ("Gone", "c", "trash"), ("Number", "12")]
    assert titles(find(posts, ["12", "a", "b", "c", "d"])) == ["Number", "One", "", "", ""]


def test_what_an_earlier_row_has_changed_is_seen(find):
    change = """
        $id = fn ( $title ) => get_posts( compact( 'title' ) + array( 'post_status' => 'any' ) )[0]->ID;
        update_post_meta( $id( 'B' ), 'sku', 'other' );
        wp_update_post( array( 'ID' => $id( 'C' ), 'post_title' => 'Renamed' ) );"""
    found = find([("A", "a"), ("B", "b"), ("C", "c"), ("D", "d")], list("abcd"), after_first=change)
    assert titles(found) == ["A", "", "Renamed", "D"]


def test_a_colleagues_edit_is_seen_after_a_moment(find):
    unheard = """$wpdb->query( "UPDATE $wpdb->posts SET post_title = 'Theirs' WHERE post_title = 'B'" );
        usleep( 110000 );"""
    found = find([("A", "a"), ("B", "b"), ("C", "c")], list("abc"), after_first=unheard)
    assert titles(found) == ["A", "Theirs", "C"]
