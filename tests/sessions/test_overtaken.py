"""People go on working while a restore runs. Each test has them act at the worst moment, through a connection of their own."""

import pytest

from respira_tui.errors import RespiraError
from tests.support.playbooks import new_post, restore, run, step

# Once, just before the first statement that matches. The request is over before the restore goes on.
PERSON = """add_filter( 'query', function ( $sql ) {
    $file = WP_CONTENT_DIR . '/person.json';
    $plan = defined( 'WP_CLI' ) && is_file( $file ) ? json_decode( file_get_contents( $file ) ) : null;
    if ( $plan && preg_match( $plan->moment, $sql ) && unlink( $file ) ) {
        $http = array( 'method' => 'POST', 'header' => $plan->headers, 'content' => $plan->body, 'ignore_errors' => true );
        file_get_contents( $plan->url, false, stream_context_create( compact( 'http' ) ) );
        file_put_contents( WP_CONTENT_DIR . '/answer', explode( ' ', $http_response_header[0] )[1] );
    }
    return $sql;
} );"""
BEFORE_HIDING = "/SET `post_type` = 'respira_removing'/"
BEFORE_THE_LOCK = "/^(START TRANSACTION|LOCK TABLES)/"


@pytest.fixture(params=["sqlite", "innodb", "myisam", "mysql"])
def wp(request, make_wordpress):
    wp = make_wordpress({"innodb": "mariadb", "myisam": "mariadb"}.get(request.param, request.param))
    if request.param == "myisam":
        for table in wp.db.tables():
            wp.sql(f"ALTER TABLE {table} ENGINE = MyISAM")
    wp.mu_plugin("person", PERSON)
    return wp


@pytest.fixture
def meanwhile(wp):
    """Plans a request to core's REST API, and returns a function that gives its status."""

    def plan(moment, route, **body):
        code = """file_put_contents( WP_CONTENT_DIR . '/person.json', json_encode( array(
            'moment' => $moment, 'url' => home_url( "/?rest_route=/wp/v2/$route" ), 'body' => json_encode( $body ),
            'headers' => "Content-Type: application/json\\r\\nAuthorization: Basic " . base64_encode( "admin:$password" ),
        ) ) );"""
        wp.php(code, moment=moment, route=route, body=body, password=wp.password())
        return lambda: int((wp.content / "answer").read_text())

    return plan


def posts(wp):
    rows = wp.php("return get_posts( array( 'post_type' => array( 'post', 'page' ) ) );")
    return {row["post_title"] for row in rows}


def test_a_save_between_the_check_and_the_write_is_kept(wp, site, meanwhile):
    both = (step("update_post", id=1, title="Run 1"), step("update_page", id=2, title="Run 2"))
    session_id = run(site, *both).session_id
    answer = meanwhile(BEFORE_THE_LOCK, "posts/1", title="run 1")
    done = restore(wp.connect("local"), session_id, skip_conflicts=True)
    assert (answer(), posts(wp)) == (200, {"run 1", "Sample Page"})
    assert ([conflict.object for conflict in done.conflicts], done.count) == (["post:1"], 1)
    assert [change.restored for change in site.all_changes(session_id)] == [False, True]
    assert [change.object for change in site.all_changes(done.session_id)] == ["post:2"]


def test_a_save_of_another_field_lets_the_restore_go_on(wp, site, meanwhile):
    wp.sql("UPDATE wp_posts SET post_modified = '2020-01-01 00:00:00'")
    session_id = run(site, step("update_post", id=1, title="Run")).session_id
    answer = meanwhile(BEFORE_THE_LOCK, "posts/1", content="Mine")
    restore(wp.connect("local"), session_id)
    now = wp.php("return get_post( 1 );")
    assert (answer(), now["post_title"], now["post_content"]) == (200, "Hello world!", "Mine")


def test_a_new_post_that_is_saved_at_the_last_moment_stays_with_its_term(wp, site, meanwhile):
    term = step("create_term", "term", taxonomy="category", name="Made")
    kept = new_post("Kept", "kept", status="publish", categories=["{{term.id}}"])
    outcome = run(site, term, kept, new_post("Goes", status="publish"))
    kept_id = outcome.result["kept"]["id"]
    answer = meanwhile(BEFORE_HIDING, f"posts/{kept_id}", content="Mine")
    restore(wp.connect("local"), outcome.session_id, skip_conflicts=True)
    assert (answer(), posts(wp)) == (200, {"Hello world!", "Sample Page", "Kept"})
    seen = "return array( get_post( $id )->post_content, get_the_category( $id )[0]->name, get_the_category( $id )[0]->count );"
    assert wp.php(seen, id=kept_id) == ["Mine", "Made", 1]


def test_a_comment_at_the_last_moment_is_a_conflict_and_nothing_is_written(wp, site, meanwhile):
    outcome = run(site, new_post("Made", "made", status="publish"), step("update_post", id=1, title="Run"))
    answer = meanwhile(BEFORE_HIDING, "comments", post=outcome.result["made"]["id"], content="Well said")
    refused = wp.connect("local").restore(outcome.session_id)
    assert (answer(), refused.status, refused.conflicts[0].field) == (201, "conflict", "comments")
    assert posts(wp) == {"Made", "Run", "Sample Page"}
    assert [session.id for session in site.sessions()] == [outcome.session_id]


def test_a_save_that_comes_too_late_is_refused_and_not_lost_in_silence(wp, site, meanwhile):
    outcome = run(site, new_post("Made", "made", status="publish"))
    answer = meanwhile(BEFORE_THE_LOCK, f"posts/{outcome.result['made']['id']}", content="Mine")
    restore(wp.connect("local"), outcome.session_id)
    assert (answer(), posts(wp)) == (404, {"Hello world!", "Sample Page"})


def test_a_term_that_is_used_at_the_last_moment_stays(wp, site, meanwhile):
    outcome = run(site, step("create_term", "term", taxonomy="post_tag", name="Made"))
    answer = meanwhile(BEFORE_THE_LOCK, "posts/1", tags=[outcome.result["term"]["id"]])
    assert wp.connect("local").restore(outcome.session_id).status == "conflict"
    assert (answer(), wp.php("return get_the_tags( 1 )[0]->name;")) == (200, "Made")


def test_a_plain_restore_that_is_overtaken_part_way_says_so(wp, site, meanwhile):
    both = (step("update_post", id=1, title="Run 1"), step("update_page", id=2, title="Run 2"))
    session_id = run(site, *both).session_id
    meanwhile(BEFORE_THE_LOCK, "posts/1", title="Mine")
    with pytest.raises(RespiraError, match=r"Post 1 .* during the restore"):
        wp.connect("local").restore(session_id)
    assert posts(wp) == {"Mine", "Sample Page"}


def test_undoing_a_forced_restore_brings_back_the_last_save(wp, site, meanwhile):
    session_id = run(site, step("update_post", id=1, title="Run")).session_id
    meanwhile(BEFORE_THE_LOCK, "posts/1", title="Mine")
    forced = restore(wp.connect("local"), session_id, force=True)
    assert ("Hello world!" in posts(wp), forced.conflicts[0].later.after) == (True, "Mine")
    restore(site, forced.session_id)
    assert "Mine" in posts(wp)
