"""Languages, judged by `hreflang` and by what Polylang says."""

import pytest

from tests.plugins.life import TOGETHER, Calls, head, site_named
from tests.support.playbooks import new_post, restore, run, step

CATEGORY = {"taxonomy": "category"}


@pytest.fixture(params=["polylang", *TOGETHER])
def wordpress(request, with_plugins):
    return site_named(with_plugins, request.param)


def path(wordpress, made):
    return made["link"].removeprefix(wordpress.url)


@pytest.mark.parametrize("kind", ["rest", "local"])
def test_posts_terms_lists_and_upserts_keep_to_a_language(wordpress, kind):
    calls = Calls(wordpress, kind)
    terms = {code: calls("upsert_term", **CATEGORY, name="Sport", language=code) for code in ("en", "fr")}
    assert [(term["slug"], term["created"]) for term in terms.values()] == [
        ("sport", True),
        ("sport-fr", True),
    ]
    posts = {}
    for code in ("en", "fr"):
        job = {
            "type": "post",
            "title": "Match",
            "language": code,
            "status": "publish",
            "categories": ["Sport"],
        }
        job |= {"tags": ["Local"], "create_missing_terms": True}
        posts[code] = calls("upsert_post", **job)
        assert (posts[code]["created"], posts[code]["categories"]) == (True, [terms[code]["id"]])
        languages = "return array( pll_get_post_language( $id ), pll_get_term_language( $tags[0] ) );"
        assert wordpress.php(languages, id=posts[code]["id"], tags=posts[code]["tags"]) == [code, code]
        assert calls.changes_nothing("upsert_post", **job)
        assert calls.changes_nothing("upsert_term", **CATEGORY, name="Sport", language=code)
    assert path(wordpress, posts["fr"]).startswith("/fr/")
    assert [post["id"] for post in calls("list_posts", language="Français")["posts"]] == [posts["fr"]["id"]]
    assert calls("list_posts")["total"] == 3
    assert calls("list_terms", taxonomy="post_tag", language="fr_FR")["total"] == 1
    assert calls("list_terms", taxonomy="post_tag")["total"] == 2

    for tool, args, code in [
        ("upsert_post", {"type": "post", "title": "Match"}, "ambiguous_match"),
        ("upsert_post", {"type": "post", "title": "x", "slug": "match", "language": "fr"}, "slug_taken"),
        ("upsert_term", CATEGORY | {"name": "x", "slug": "sport", "language": "fr"}, "term_exists"),
        ("update_post", {"id": posts["fr"]["id"], "categories": [terms["en"]["id"]]}, "term_not_found"),
        ("create_custom_post", {"type": "page", "title": "x", "language": "fr", "post_parent": 2}, "language_mismatch"),
        ("update_post", {"id": 1, "language": "de"}, "language_not_found"),
        ("update_post", {"id": 1, "taxonomies": {"language": ["fr"]}}, "field_owned"),
    ]:  # fmt: skip
        assert calls.refused(tool, **args).code == f"respira_{code}"

    moved = calls("update_post", id=1, language="fr")
    assert wordpress.php("return array_map( 'pll_get_term_language', $ids );", ids=moved["categories"]) == [
        "fr"
    ]
    calls.restore_after_a_day("/", path(wordpress, moved), edited=[1])
    assert wordpress.php("return array( pll_get_post_language( 1 ), wp_get_post_categories( 1 ) );") == [
        "en",
        [1],
    ]


def test_a_translation_is_linked_and_restored(wordpress):
    calls = Calls(wordpress)
    news = calls("create_term", **CATEGORY, name="News")["id"]
    calls("update_post", id=1, categories=[news], meta={"rating": "5"})
    term = calls(
        "create_translation", source_id=news, type="category", target_language="fr", title="Actualités"
    )
    made = calls("create_translation", source_id=1, target_language="fr", title="Bonjour", status="publish")

    links = {"en": "/hello-world/", "fr": "/fr/bonjour/"}
    assert (
        head(wordpress, "/hello-world/")["hreflang"]
        == head(wordpress, path(wordpress, made))["hreflang"]
        == links
    )
    copy = calls("read_post", id=made["id"])
    assert (copy["categories"], copy["meta"]["rating"], copy["language"]) == ([term["id"]], "5", "fr")
    assert calls("get_translations", id=1)["ids"] == {"en": 1, "fr": made["id"]}
    assert calls("get_translations", id=2)["missing"] == ["fr"]
    assert (
        calls.refused("create_translation", source_id=1, target_language="fr").code
        == "respira_translation_exists"
    )
    assert calls.refused("update_post", id=1, language="fr").code == "respira_translation_exists"

    calls.restore_after_a_day(*links.values(), edited=[made["id"]])
    assert head(wordpress, "/hello-world/")["hreflang"] == {}


def test_a_translation_that_is_skipped_stays_linked(wordpress):
    site = wordpress.connect()
    made = run(
        site,
        step("create_translation", "fr", source_id=2, target_language="fr", title="Page", status="publish"),
    )
    wordpress.php(
        "wp_update_post( array( 'ID' => $id, 'post_content' => 'Traduit' ) );", id=made.result["fr"]["id"]
    )
    site.restore(made.session_id, skip_conflicts=True)
    assert head(wordpress, "/sample-page/")["hreflang"] == {"en": "/sample-page/", "fr": "/fr/page/"}
    restore(site, made.session_id, force=True)
    assert head(wordpress, "/sample-page/")["hreflang"] == {}


def test_a_later_translation_of_a_new_page_is_a_conflict(wordpress):
    site = wordpress.connect()
    made = run(site, new_post("Offer", "page", type="page", status="publish"))
    page = made.result["page"]["id"]
    wordpress.php(
        "pll_insert_post( array( 'post_title' => 'Offre', 'post_type' => 'page', 'post_status' => 'publish', 'translations' => array( 'en' => $id ) ), 'fr' );",
        id=page,
    )
    conflicts = site.restore(made.session_id).conflicts
    assert [(conflict.object, conflict.field) for conflict in conflicts] == [
        (f"post:{page}", "post translations")
    ]


@pytest.mark.parametrize("scope", [{}, {"scope": ["options"]}])
def test_strings_stay_translated_after_a_replace(wordpress, scope):
    wordpress.php("""
        update_option( 'blogname', 'Acme' );
        $strings = array( 'Acme' => 'Acme France', 'Call Acme' => 'Appelez Acme', 'Acme news' => 'Actus' );
        $mo      = new PLL_MO();
        foreach ( $strings as $source => $translation ) {
            $mo->add_entry( $mo->make_entry( $source, $translation ) );
        }
        $mo->export_to_db( PLL()->model->get_language( 'fr' ) );""")
    # A setting that is stored as HTML, a string in a theme's file, and a widget's new title.
    french = """return array_map( fn ( $source ) => pll_translate_string( $source, 'fr' ),
        array( get_option( 'blogname' ), 'Call Acme', "B & O'Neil news" ) );"""
    calls, job = Calls(wordpress, "rest"), {"find": "Acme", "replace": "B & O'Neil"} | scope

    calls("find_replace", **job)

    assert wordpress.php(french) == ["B &amp; O'Neil France", "Appelez B & O'Neil", "Actus"]
    assert calls("find_replace", **job)["total"] == 0
