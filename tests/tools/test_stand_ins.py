"""Fields, SEO, redirects, languages and Elementor, on stand-ins. tests/plugins/ has the real plugins."""

import html
import json
import re

import httpx

from respira_tui.starters import starters
from tests.support.checked import AWKWARD, PNG
from tests.support.manual import example
from tests.support.playbooks import new_post, restore, run, step
from tests.support.stand_ins import stand_in
from tests.support.visiting import visit


def conflicts(site, session_id):
    return {(conflict.object, conflict.field) for conflict in site.restore(session_id).conflicts}


def test_custom_fields(wordpress, tools):
    stand_in(wordpress, "acf")
    image = tools("upload_media", file=PNG, filename="a.png")["id"]
    uploaded = tools.last.session_id
    rows = {"faq": [{"question": AWKWARD}], "sections": [{"acf_fc_layout": "prose", "words": "Hi"}]}
    fields = {"size": "l", "picture": image, "place": {"city": "Leeds"}} | rows

    assert tools("acf_update_fields", post_id=1, fields=fields)["fields"] == fields
    assert {field.name: field.after for field in tools.changes[0].fields} == {
        "field Size": "l",
        "field Picture": str(image),
        "field Place > City": "Leeds",
        "field Faq (rows)": "1",
        "field Faq 1 > Question": AWKWARD,
        "field Sections (layouts)": '[\n    "prose"\n]',
        "field Sections 1 > Words": "Hi",
    }
    stored = wordpress.php("return array_map( 'current', get_post_meta( 1 ) );")
    assert (stored["faq"], stored["faq_0_question"], stored["_faq_0_question"]) == (
        "1",
        AWKWARD,
        "field_question",
    )
    assert not tools("acf_update_fields", post_id=1, fields=fields)["updated"]
    assert conflicts(tools.site, uploaded) == {(f"post:{image}", "use")}

    for wrong in ({"size": "m"}, {"picture": 2}, {"faq": [{"question": "?"}] * 3}):
        assert tools.refused("update_post", id=1, fields=wrong).code == "respira_invalid_args"
    assert tools.refused("update_post", id=1, fields={"seats": 1}).code == "respira_field_not_found"
    assert tools.refused("update_post", id=1, meta={"faq": rows["faq"]}).code == "respira_field_owned"


def test_seo_follows_a_replace_and_partial_restores(wordpress, site):
    stand_in(wordpress, "yoast")
    addresses = ("/hello-world/", "/category/uncategorized/")
    first, second = "Smith <Co> & Sons", "Jones <Ltd> <Co> & Sons"

    def titles():
        pages = (visit(wordpress.url + address) for address in addresses)
        return [html.unescape(re.search("<title>(.*)</title>", page)[1]) for page in pages]

    saved = site.create(starters(plugins=True)["seo-titles"]).id
    for address in addresses:
        assert site.run(saved, {"address": address, "title": first}).result["title"] == first
    assert titles() == [first, first]
    replaced = run(site, step("find_replace", find="Smith", replace="Jones <Ltd>")).session_id
    assert titles() == [second, second]
    names = [field.name for change in site.all_changes(replaced) for field in change.fields]
    assert names == ["SEO title", 'Category 1 "Uncategorized": SEO title']
    wordpress.sql("UPDATE wp_yoast_indexable SET incoming_link_count = 3")
    assert site.restore(replaced, only=["post:1"]).conflicts == []
    assert titles() == [first, second]
    restore(site, replaced)
    assert titles() == [first, first]


def test_a_redirect_is_no_loop_and_stays_with_its_page(wordpress, site):
    stand_in(wordpress, "redirection")

    def answer():
        page = httpx.get(f"{wordpress.url}/sample-page/", trust_env=False)
        return page.status_code, page.headers.get("location")

    def rename():
        redirect = step("upsert_redirect", **{"from": "/sample-page/", "to": "/about/"})
        session_id = run(site, step("update_page", id=2, slug="about", title="About"), redirect).session_id
        assert answer() == (301, "/about/")
        return session_id

    restore(site, rename())
    assert answer() == (200, None)

    renamed = rename()
    saved = site.create(starters(plugins=True)["redirects"]).id
    assert site.run(saved, {"from": "/about/", "to": "/sample-page/"}).error.code == "respira_redirect_loop"
    wordpress.php("wp_update_post( array( 'ID' => 2, 'post_title' => 'Theirs' ) );")
    site.restore(renamed, skip_conflicts=True)
    assert answer() == (301, "/about/")


def test_languages(wordpress, site):
    stand_in(wordpress, "polylang")
    upserts = [
        step("upsert_post", code, type="page", title="Contact", language=code) for code in ("en", "fr")
    ]
    made, again = run(site, *upserts), run(site, *upserts)
    ids = {code: page["id"] for code, page in made.result.items()}
    assert ids["en"] != ids["fr"]
    assert {code: (page["id"], page["language"]) for code, page in again.result.items()} == {
        code: (id, code) for code, id in ids.items()
    }

    offer = run(site, new_post("Offer", "it", type="page"))
    page = offer.result["it"]["id"]
    copy = run(site, step("create_translation", "it", source_id=page, target_language="fr"))
    linked = {"en": page, "fr": copy.result["it"]["id"]}

    def links():
        return wordpress.php("return PLL()->model->post->get_translations( $id );", id=page)

    assert links() == linked
    assert [name for name, _ in conflicts(site, offer.session_id)] == [f"post:{page}"]
    wordpress.php("wp_update_post( array( 'ID' => $id, 'post_content' => 'Traduit' ) );", id=linked["fr"])
    site.restore(copy.session_id, skip_conflicts=True)
    assert links() == linked


def test_elementor_shows_what_was_written(wordpress, site):
    stand_in(wordpress, "elementor")

    def data(widget, colour):
        settings = {"title": "Our words", "title_color": colour}
        return {
            "_elementor_data": [{"id": "a", "elType": "widget", "widgetType": widget, "settings": settings}]
        }

    def shown():
        return re.search(r"Built: (.*?)\.", visit(f"{wordpress.url}/new/"))[1]

    made = run(site, new_post("New", "it", type="page", status="publish", meta=data("heading", "#111111")))
    page = made.result["it"]["id"]
    assert (shown(), made.result["it"]["content"]) == ("heading #111111", "Our words")
    assert site.call("respira_update_page", {"id": page, "content": "x"}).error.code == "respira_field_owned"

    for change, expected in [
        (step("update_page", id=page, meta=data("divider", "#222222")), "divider #222222"),
        (step("find_replace", find="#111111", replace="#333333"), "heading #333333"),
    ]:
        session_id = run(site, change).session_id
        assert shown() == expected
        restore(site, session_id)
        assert shown() == "heading #111111"
    restore(site, made.session_id)


def test_elementor_builds_no_assets_for_a_plugin_that_reads_the_saved_page(wordpress, site):
    stand_in(wordpress, "elementor")
    reader = """add_action( 'post_updated', function ( $id ) {
        $GLOBALS['post'] = get_post( $id );
        file_put_contents( WP_CONTENT_DIR . '/read', apply_filters( 'the_content', '' ) );
    } );"""
    wordpress.mu_plugin("reader", reader)
    settings = {"title": "Our words", "title_color": "#111111"}
    data = [{"id": "a", "elType": "widget", "widgetType": "heading", "settings": settings}]
    run(site, step("update_page", id=2, meta={"_elementor_data": data}))
    assert "Built:  #111111" in (wordpress.content / "read").read_text()
    assert "Built: heading #111111" in visit(f"{wordpress.url}/sample-page/")


def test_the_manuals_examples(wordpress, site):
    for name in ("acf", "yoast", "redirection", "polylang"):
        stand_in(wordpress, name)
    steps = (
        example("docs/plugins.md", "Is there parking?"),
        example("docs/plugins.md", "respira_update_seo"),
        example("docs/plugins.md", "respira_upsert_redirect"),
        example("docs/plugins.md", "respira_create_translation"),
    )
    run(site, *map(json.loads, steps))
    assert "<title>Tea & &lt;Cake&gt;</title>" in visit(f"{wordpress.url}/hello-world/").replace("&amp;", "&")
    assert site.call("respira_read_post", {"id": 1}).result["fields"]["place"] == {"city": "Leeds"}
    assert site.call("respira_list_redirects", {}).result["redirects"][0]["to"] == "/sample-page/"
    assert site.call("respira_get_translations", {"id": 2}).result["missing"] == []
