"""SEO fields, judged by the page's <head>."""

import pytest

from respira_tui.starters import starters
from tests.plugins.agency import visit
from tests.plugins.life import TOGETHER, Calls, head, site_named
from tests.support.playbooks import restore, run, step

TITLE = 'Smith <Co> & "Söhne" 100%cashmere C:\\new'
POST, PAGE, TERM = "/hello-world/", "/sample-page/", "/category/uncategorized/"


@pytest.fixture(params=["wordpress-seo", "seo-by-rank-math", *TOGETHER])
def wordpress(request, with_plugins):
    site = site_named(with_plugins, request.param)
    site.php("update_option( 'blog_public', 1 );")
    return site


@pytest.mark.parametrize("kind", ["rest", "local"])
def test_posts_and_terms(wordpress, kind):
    calls = Calls(wordpress, kind)
    before = [head(wordpress, address) for address in (POST, TERM)]
    seo = {"title": TITLE, "description": TITLE, "canonical": "/sample-page/"}
    for tool, subject, address in [("post", {}, POST), ("term", {"taxonomy": "category"}, TERM)]:
        written = calls(f"update_{tool}", id=1, seo=seo, **subject)["seo"]
        assert head(wordpress, address).items() >= seo.items()
        assert calls.changes_nothing(f"update_{tool}", id=1, seo=written, **subject)
        assert calls.changes_nothing(f"update_{tool}", id=1, seo=seo, **subject)
        for noindex in (True, False, True):
            assert (
                calls(f"update_{tool}", id=1, seo={"noindex": noindex}, **subject)["seo"]["noindex"]
                == noindex
            )
            assert head(wordpress, address)["noindex"] == noindex
    assert "canonical" in calls.refused("update_post", id=1, seo={"canonical": "see above"}).message
    read = run(calls.site, step("read_post", "post", id=1), returns={"it": "{{post.seo.title}}"})
    assert read.result == {"it": TITLE}

    calls.restore_after_a_day(POST, TERM, edited=[1])
    assert [head(wordpress, address) for address in (POST, TERM)] == before


def test_the_head_follows_a_replace_raw_meta_and_partial_restores(wordpress):
    calls = Calls(wordpress, "local")
    seo = {"description": "Call 0113 496 0000"}
    calls("update_post", id=1, seo=seo)
    calls("update_page", id=2, seo=seo)
    calls("update_term", taxonomy="category", id=1, seo=seo)

    def descriptions():
        return [head(wordpress, address)["description"][-4:] for address in (POST, PAGE, TERM)]

    assert descriptions() == ["0000"] * 3
    calls("find_replace", find="496 0000", replace="496 9999")
    assert descriptions() == ["9999"] * 3
    replaced = calls.sessions.pop()
    calls.site.restore(replaced, only=["post:1"])
    assert descriptions() == ["0000", "9999", "9999"]
    restore(calls.site, replaced)
    assert descriptions() == ["0000"] * 3

    key = next(key for key, value in calls("read_post", id=1)["meta"].items() if value == seo["description"])
    calls("update_post", id=1, meta={key: "Call 1111"})
    assert descriptions() == ["1111", "0000", "0000"]


def test_a_terms_seo_is_restored_and_skipped_with_the_term(wordpress):
    calls = Calls(wordpress)
    ids = [
        1,
        calls("create_term", taxonomy="category", name="News")["id"],
        calls("create_term", taxonomy="category", name="Sport")["id"],
    ]
    calls("update_post", id=1, categories=ids)
    addresses = (TERM, "/category/news/", "/category/sport/")
    edits = (
        step("update_term", taxonomy="category", id=id, description="Run", seo={"title": "Run"}) for id in ids
    )
    made = run(calls.site, *edits)

    def from_the_run():
        return [head(wordpress, address)["title"] == "Run" for address in addresses]

    calls.site.restore(made.session_id, only=["term:1"])
    assert from_the_run() == [False, True, True]
    wordpress.php("wp_update_term( $id, 'category', array( 'description' => 'Theirs' ) );", id=ids[1])
    calls.site.restore(made.session_id, skip_conflicts=True)
    assert from_the_run() == [False, True, False]


def test_later_links_and_a_parents_slug(wordpress):
    calls = Calls(wordpress)
    calls("create_custom_post", type="page", title="Team", post_parent=2, status="publish")
    link = f'<a href="{wordpress.url}/hello-world/">Hello</a>'
    calls("update_page", id=2, slug="about", content=link)
    wordpress.php(
        "wp_insert_post( array( 'post_title' => 'Theirs', 'post_content' => $link, 'post_status' => 'publish' ) );",
        link=link,
    )
    assert head(wordpress, "/about/team/")["canonical"] == "/about/team/"
    assert calls.site.restore(calls.sessions.pop(), only=["post:2"]).conflicts == []
    assert head(wordpress, "/sample-page/team/")["canonical"] == "/sample-page/team/"


def test_the_starter_takes_a_crawlers_addresses(wordpress):
    calls = Calls(wordpress)
    saved = calls.site.create(starters(plugins=True)["seo-titles"]).id
    for address in (f"{wordpress.url}/sample-page/", "/hello-world"):
        outcome = calls.site.run(saved, {"address": address, "title": "Tea & <Cake>", "description": "Fresh"})
        assert outcome.status == "succeeded", outcome.error
        assert head(wordpress, address.rstrip("/") + "/")["title"] == "Tea & <Cake>"
    assert calls.site.run(saved, {"address": "/nothing/sample-page/", "title": "x"}).status == "failed"
    assert visit(wordpress, PAGE).status_code == 200
