"""Redirects, judged by the answer that a visitor gets."""

import pytest

from respira_tui.starters import starters
from tests.plugins.life import TOGETHER, Calls, answer, site_named
from tests.support.playbooks import restore, run, step

RANK_MATH = """
    if ( defined( 'RANK_MATH_VERSION' ) ) {
        RankMath\\Installer::create_tables( array( 'redirections' ) );
        update_option( 'rank_math_modules', array( 'redirections', 'link-counter', 'sitemap' ) );
    }"""
MONITOR = """
    if ( defined( 'RANK_MATH_VERSION' ) ) {
        update_option( 'rank-math-options-general', array( 'redirections_post_redirect' => 'on' ) + get_option( 'rank-math-options-general' ) );
    } else {
        red_set_options( array( 'monitor_post' => 2, 'monitor_types' => array( 'page' ) ) );
    }"""
PATTERN = """
    if ( defined( 'RANK_MATH_VERSION' ) ) {
        RankMath\\Redirections\\DB::add( array( 'sources' => array( array( 'pattern' => '^blog/.*', 'comparison' => 'regex' ) ), 'url_to' => home_url( '/news/' ) ) );
    } else {
        Red_Item::create( array(
            'url' => '^/blog/.*', 'regex' => 1, 'position' => 5, 'action_data' => array( 'url' => '/news/' ), 'action_type' => 'url', 'match_type' => 'url', 'group_id' => 1,
            'match_data' => array( 'source' => array( 'flag_regex' => true ) ),
        ) );
    }"""
THEIR_EDIT = """
    defined( 'RANK_MATH_VERSION' )
        ? $wpdb->query( 'UPDATE wp_rank_math_redirections SET header_code = 302' )
        : $wpdb->query( 'UPDATE wp_redirection_items SET action_code = 302' );"""


@pytest.fixture(params=["redirection", "seo-by-rank-math", *TOGETHER])
def wordpress(request, with_plugins):
    site = site_named(with_plugins, request.param)
    site.php(RANK_MATH)
    return site


@pytest.mark.parametrize("kind", ["rest", "local"])
def test_a_redirect_is_made_changed_listed_and_restored(wordpress, kind):
    calls = Calls(wordpress, kind)
    for given, visited, to, expected in [
        ("/old/", "/old/", "/sample-page/", "/sample-page/"),
        (f"{wordpress.url}/caf%C3%A9", "/café", f"{wordpress.url}/hello-world/#top", "/hello-world/#top"),
        (" shop/a b/ ", "/shop/a%20b/", "https://example.test/?a=1&b=2", "https://example.test/?a=1&b=2"),
    ]:
        assert calls("upsert_redirect", **{"from": given, "to": to})["created"]
        assert answer(wordpress, visited) == (301, expected)
        assert calls.changes_nothing("upsert_redirect", **{"from": given, "to": to})
    assert calls("upsert_redirect", **{"from": "/old", "to": "/hello-world/", "code": 302})["updated"]
    assert list(calls.diff()) == ['Redirect "/old/"']
    assert calls.diff()['Redirect "/old/"']["redirect code"] == ("301", "302")
    assert answer(wordpress, "/old/") == (302, "/hello-world/")
    calls("upsert_redirect", **{"from": "/gone/", "code": 410})
    assert answer(wordpress, "/gone/")[0] == 410
    listed = calls("list_redirects")["redirects"]
    assert [one["from"] for one in listed] == ["/old/", "/café", "/shop/a b/", "/gone/"]
    for one in listed:
        assert calls.changes_nothing(
            "upsert_redirect", **{key: one[key] for key in ("from", "to", "code", "enabled")}
        )
    calls("upsert_redirect", **{"from": "/gone/", "enabled": False})
    assert answer(wordpress, "/gone/")[0] == 404

    calls.restore_after_a_day("/old/", "/café")
    assert (answer(wordpress, "/old/")[0], calls("list_redirects")["total"]) == (404, 0)


def test_loops_and_addresses_that_cannot_work_are_refused(wordpress):
    wordpress.php(PATTERN)
    calls = Calls(wordpress)
    calls("upsert_redirect", **{"from": "/a/", "to": "/b/"})
    calls("upsert_redirect", **{"from": "/b/", "to": "/c/"})
    calls("update_post", id=1, slug="hello")
    for source, target in [
        ("/c/", "/a/"),
        ("/x/", f"{wordpress.url}/x#top"),
        ("/news/", "/blog/1"),
        ("/hello/", "/hello-world/"),
        ("/hello/", "/?p=1"),
    ]:
        assert (
            calls.refused("upsert_redirect", **{"from": source, "to": target}).code == "respira_redirect_loop"
        )
    for source, target in [
        ("https://example.test/x", "/a/"),
        ("/x#y", "/a/"),
        ("/x/*", "/a/"),
        ("/wp-admin/", "/a/"),
        ("/x/", "example.test/y"),
        ("/x/", "javascript:x"),
        ("/x/", ""),
    ]:
        assert (
            calls.refused("upsert_redirect", **{"from": source, "to": target}).code == "respira_invalid_args"
        )

    assert answer(wordpress, "/blog/special/") == (301, "/news/")
    calls("upsert_redirect", **{"from": "/blog/special/", "to": "/hello/"})
    assert answer(wordpress, "/blog/special/") == (301, "/hello/")


@pytest.mark.parametrize("maker", ["the plugin", "a step"])
@pytest.mark.parametrize("edited", ["the page", "the redirect"])
def test_a_renamed_page_and_its_redirect_stay_together(wordpress, maker, edited):
    steps = [step("update_page", id=2, slug="about", title="About")]
    if maker == "a step":
        steps.append(step("upsert_redirect", **{"from": "/sample-page/", "to": "/about/"}))
    else:
        wordpress.php(MONITOR)
    site = wordpress.connect("rest" if edited == "the page" else "local")
    made = run(site, *steps)
    assert answer(wordpress, "/sample-page/") == (301, "/about/")
    retitle = "wp_update_post( array( 'ID' => 2, 'post_title' => 'Theirs' ) );"
    wordpress.php(retitle if edited == "the page" else THEIR_EDIT)

    site.restore(made.session_id, skip_conflicts=True)
    assert (answer(wordpress, "/sample-page/")[1], answer(wordpress, "/about/")[0]) == ("/about/", 200)
    restore(site, made.session_id, force=True)
    assert answer(wordpress, "/sample-page/") == (200, "")


def test_a_later_redirect_from_the_old_address_is_a_conflict(wordpress):
    calls = Calls(wordpress)
    calls("update_page", id=2, slug="about")
    calls("upsert_redirect", **{"from": "/sample-page/", "to": "/about/"})
    found = calls.site.restore(calls.sessions[0]).conflicts
    assert {(conflict.object, conflict.field) for conflict in found} == {
        ("post:2", "slug"),
        ("post:2", "use"),
    }
    calls.restore_after_a_day("/sample-page/")
    assert answer(wordpress, "/sample-page/") == (200, "")


def test_the_starter(wordpress):
    site = wordpress.connect()
    saved = site.create(starters(plugins=True)["redirects"]).id
    for row in ({"from": "/a/", "to": "/sample-page/"}, {"from": "/b/", "code": "410"}):
        assert site.run(saved, row).status == "succeeded"
    assert [answer(wordpress, path) for path in ("/a/", "/b/")] == [(301, "/sample-page/"), (410, "")]


def test_a_slug_that_changes_back_makes_no_loop(wordpress):
    wordpress.php(MONITOR)
    calls = Calls(wordpress, "local")
    for slug in ("about", "sample-page"):
        calls("update_page", id=2, slug=slug)
    assert [answer(wordpress, path) for path in ("/sample-page/", "/about/")] == [
        (200, ""),
        (301, "/sample-page/"),
    ]
    calls.restore_after_a_day("/about/")
    assert answer(wordpress, "/sample-page/") == (200, "")
