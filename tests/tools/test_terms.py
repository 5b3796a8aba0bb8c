import pytest

from tests.support.checked import AWKWARD

CATEGORY = {"taxonomy": "category"}


def test_terms_keep_their_words_and_page(any_tools):
    made = any_tools(
        "create_term", **CATEGORY, name=AWKWARD, description="C:\\x", parent=1, meta={"k": AWKWARD}
    )
    other = any_tools("create_term", **CATEGORY, name="Zed <3", parent=1)

    assert (made["name"], made["description"], made["meta"], other["name"]) == (
        AWKWARD,
        "C:\\x",
        {"k": AWKWARD},
        "Zed <3",
    )
    assert any_tools("get_term", **CATEGORY, id=made["id"]) == made
    assert any_tools("update_term", **CATEGORY, id=made["id"], name="A") == made | {"name": "A"}
    page = any_tools("list_terms", **CATEGORY, parent=1, per_page=1, page=2)
    assert (page["terms"], page["total"]) == ([other], 2)
    assert any_tools("list_terms", **CATEGORY, per_page=2, page=2)["terms"] == [other]
    assert any_tools("list_terms", **CATEGORY, slug="")["total"] == 0
    assert any_tools.refused("create_term", **CATEGORY, name="a", parent=1).code == "respira_term_exists"
    assert "ancestor" in any_tools.refused("update_term", **CATEGORY, id=1, parent=made["id"]).message


def test_an_upsert_finds_its_term_again(any_tools):
    jobs = [
        {"name": f" {AWKWARD} ", "description": "a & b"},
        {"name": "C"},
        {"name": "C++"},
        {"name": "News", "slug": "Latest News"},
        {"name": "Shop", "match_meta_key": "code", "meta": {"code": 7}},
    ]
    made = [any_tools("upsert_term", **CATEGORY, **job) for job in jobs]

    assert all(term["created"] for term in made)
    for job, term in zip(jobs, made, strict=True):
        assert any_tools("upsert_term", **CATEGORY, **job) == term | {"created": False}
    assert any_tools("upsert_term", **CATEGORY, **jobs[4] | {"name": "Store"})["id"] == made[4]["id"]
    assert (
        any_tools("upsert_term", **CATEGORY, **jobs[3] | {"name": "X"}, keep_existing=True)["name"] == "News"
    )


def test_renaming_leaves_the_description_as_it_is(tools, wordpress):
    wordpress.sql("UPDATE wp_term_taxonomy SET description = '<h2>Kept</h2>' WHERE term_id = 1")

    assert tools("update_term", **CATEGORY, id=1, name="Misc")["description"] == "<h2>Kept</h2>"


@pytest.mark.parametrize(
    ("constant", "stored"),
    [
        ("WPSEO_VERSION", "get_option( 'wpseo_taxonomy_meta' )['category'][1]['wpseo_title']"),
        ("RANK_MATH_VERSION", "get_term_meta( 1, 'rank_math_title', true )"),
    ],
)
def test_seo_goes_where_the_plugin_reads_it(tools, wordpress, constant, stored):
    job = {**CATEGORY, "id": 1, "seo": {"title": "%category% news"}}
    assert tools.refused("update_term", **job).code == "respira_no_seo_plugin"
    wordpress.mu_plugin("seo", f"define( '{constant}', '1' );")

    tools.site.restore(tools.site.call("respira_update_term", job).session_id)
    outcome = tools.site.call("respira_update_term", job)

    assert wordpress.php(f"return {stored};") == "%category% news"
    assert tools.site.preview_call("respira_update_term", job).changes == []
    tools.site.restore(outcome.session_id)
    assert not wordpress.php(f"return {stored} ?? '';")


def test_the_first_seo_of_a_site_goes_back_and_a_later_one_stays(wordpress, site):
    wordpress.mu_plugin("seo", "define( 'WPSEO_VERSION', '1' );")
    first = site.call("respira_update_term", {**CATEGORY, "id": 1, "seo": {"title": "One"}})
    site.call("respira_create_term", {**CATEGORY, "name": "Two", "seo": {"title": "Two"}})

    assert site.restore(first.session_id).status == "restored"
    assert wordpress.php("return get_option( 'wpseo_taxonomy_meta' );") == {
        "category": {"2": {"wpseo_title": "Two"}}
    }


def test_an_author_makes_tags_but_edits_no_terms(tools, as_role):
    author = as_role("author")

    tag = tools("create_term", taxonomy="post_tag", name="Mine", site=author)

    for tool, args in {
        "create_term": CATEGORY | {"name": "Mine"},
        "update_term": {"taxonomy": "post_tag", "id": tag["id"], "name": "x"},
    }.items():
        assert tools.refused(tool, **args, site=author).code == "respira_insufficient_permissions"
