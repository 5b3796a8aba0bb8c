"""What a plugin without an integration has cached from a run's text is gone after the restore."""

import pytest

from tests.support.playbooks import attempt, new_post, restore, run, step

# Each is filled by the first visit, and nothing tells the plugin when to drop it.
PLUGIN = """
function acme_views(): array {
    $titles = fn () => array_column( get_posts(), 'post_title' );
    $sources = array(
        'list'                 => fn () => '<li>' . wptexturize( implode( '<li>', $titles() ) ),
        md5( 'json' )          => fn () => json_encode( get_post( 2 )->post_excerpt ),
        'card_2'               => fn () => base64_encode( get_post_meta( 2, 'price', true ) . '.' ),
        'newest'               => fn () => get_posts( array( 'fields' => 'ids', 'post_type' => array( 'post', 'page' ) ) ),
        'footer'               => fn () => array( 'text' => get_option( 'blogdescription' ) ),
    );
    $views = array();
    foreach ( $sources as $name => $build ) {
        get_transient( "acme_$name" ) || set_transient( "acme_$name", $build(), 'list' === $name ? 0 : DAY_IN_SECONDS );
        wp_cache_add( $name, $build(), 'acme' );
        $views[ $name ] = array( get_transient( "acme_$name" ), wp_cache_get( $name, 'acme' ) );
    }
    return $views;
}"""
VISIT = "return acme_views();"
EXPIRE = """$wpdb->query( "DELETE FROM $wpdb->options WHERE option_name LIKE '%transient%acme%'" ); wp_cache_flush();"""
WORK = (
    new_post("Winter's gala", status="publish"),
    step("update_page", id=2, excerpt="Größer", meta={"price": "25"}),
    step("update_option", option="blogdescription", value="Closed until March"),
)


@pytest.fixture
def cached(make_wordpress, request, database):
    wp = make_wordpress(database.replace("redis", "mariadb"))
    if database == "redis":
        request.getfixturevalue("use_redis")(wp)
    wp.mu_plugin("acme", PLUGIN)
    return wp


@pytest.mark.parametrize("database", ["sqlite", "mariadb", "redis"])
def test_what_later_visits_cached_follows_a_restore_and_its_undo(cached, database):
    wp = cached
    wp.php("wp_insert_post( array( 'import_id' => 500, 'post_title' => 'Draft' ) );")
    wp.php("update_option( 'blogdescription', 'Open daily' );")
    site, before = wp.connect(), wp.php(VISIT)
    session_id = run(site, *WORK).session_id
    wp.php(EXPIRE)
    after = wp.php(VISIT)
    assert all(after[name] != before[name] for name in before)

    restored = restore(site, session_id)
    assert wp.php(VISIT) == before
    assert wp.mail() == []
    restore(site, restored.session_id)
    assert wp.php(VISIT)["footer"] == after["footer"]


def test_what_was_cached_during_a_failed_run_goes(wp, site):
    wp.mu_plugin("acme", PLUGIN)
    # Another request's write, which the journal does not see.
    visit = "RespiraTui\\Storage\\Db::insert( 'wp_options', array( array( 'option_name' => '_transient_acme_footer', 'option_value' => $new ) ) )"
    wp.mu_plugin(
        "visitor", f"add_action( 'update_option_blogdescription', fn ( $old, $new ) => {visit}, 10, 2 );"
    )
    assert attempt(site, WORK[2], step("update_post", id=999, title="None")).status == "failed"
    assert wp.php("return get_transient( 'acme_footer' );") is False


def test_transients_that_copy_nothing_of_the_run_stay(wp, site):
    kept = {
        "acme_weather": {"sky": "clear", "wind": 7},
        "acme_3f9a1c": {"step": 2, "paid": True},
        "acme_count": "2",
        "acme_cart_77": ["Winter's gala"],
    }
    session_id = run(site, *WORK).session_id
    wp.php("foreach ( $kept as $name => $value ) { set_transient( $name, $value, 999 ); }", kept=kept)
    restore(site, session_id)
    assert wp.php("return array_map( 'get_transient', $names );", names=list(kept)) == list(kept.values())


def test_restoring_a_draft_flushes_nothing(make_wordpress, use_redis):
    wp = make_wordpress("mariadb")
    use_redis(wp)
    session_id = run(wp.connect(), new_post(status="draft")).session_id
    wp.php("wp_cache_set( 'costly', 'kept', 'acme' );")
    restore(wp.connect(), session_id)
    assert wp.php("return wp_cache_get( 'costly', 'acme' );") == "kept"


@pytest.mark.parametrize("database", ["sqlite", "redis"])
def test_what_visits_cached_follows_a_replace(cached, database):
    wp = cached
    wp.php("update_option( 'blogdescription', 'Hello from Leeds' );")
    wp.php(VISIT)
    run(wp.connect(), step("find_replace", find="Hello", replace="Welcome"))
    views = wp.php(VISIT)
    assert (views["list"][0], views["footer"][0]) == ("<li>Welcome world!", {"text": "Welcome from Leeds"})
