"""Two things that resemble each other are not taken for one."""

import pytest

from respira_tui.jobs.batch import Batch
from respira_tui.sheets.options import Source
from respira_tui.starters import starters
from tests.support.checked import playbook

TEXT = {"type": "string"}
PARAGRAPH = "<!-- wp:paragraph --><p>{}</p><!-- /wp:paragraph -->"
LATER = "What this step changes depends on an earlier one, so it is checked only in the run."


def posts(wordpress, kind="post"):
    code = """
        $posts = get_posts( "post_type=$kind&post_status=any&numberposts=-1" );
        return array_map( fn ( $p ) => array( $p->post_title, $p->post_name, $p->post_content ), $posts );"""
    return sorted(tuple(post) for post in wordpress.php(code, kind=kind))


def outcomes(site, name, file):
    """Each row's error or notes: in the preview, and then in the run."""
    batch = Batch(site, site.playbook(name), Source(file), {})
    batch.check()
    rows = []
    batch.preview(rows.extend)
    batch.plan(restart=True)
    batch.run(rows.extend)
    said = [(row.outcome["error"] or {}).get("message") or " ".join(row.outcome["notes"]) for row in rows]
    return said[: batch.rows.total], said[batch.rows.total :]


def test_a_title_matches_only_its_own_post(any_wordpress):
    site = any_wordpress.connect()
    any_wordpress.php("wp_insert_post( array( 'post_title' => 'Zoé’s &amp; Co' ) );")
    titles = ["Learn C", "Learn C++", "Learn C#", "Zoé's & Co", "Feed", "Feed!"]

    for is_new in (True, False):
        for title in titles:
            made = site.call("respira_upsert_post", {"type": "post", "title": title, "content": title[:3]})
            assert made.result["created"] == (is_new and "Co" not in title), title

    assert [post[:2] for post in posts(any_wordpress)] == [
        ("Feed", "feed-2"),
        ("Feed!", "feed-3"),
        ("Hello world!", "hello-world"),
        ("Learn C", "learn-c"),
        ("Learn C#", "learn-c-3"),
        ("Learn C++", "learn-c-2"),
        ("Zoé's & Co", ""),
    ]


def test_two_portlands_are_named_even_in_different_requests(wordpress, site, sheet, monkeypatch):
    monkeypatch.setattr("respira_tui.jobs.batch._FIRST_ROWS", 1)
    site.create(starters()["location-pages"])
    file = sheet(
        "name,address,phone\nPortland,Oregon,1\nPortland!,Dorset,2\nPortland,Maine,3\nPortland!,Dorset,2\n"
    )

    # The second time, the first row has nothing to change.
    for _ in range(2):
        for said in outcomes(site, "location-pages", file):
            # The step that fills a new Locations page has no id in a preview.
            assert [message not in ("", LATER) for message in said] == [False, False, True, False]
            assert ("This and line 2 both write to" in said[2], "differ in content" in said[2]) == (
                True,
                True,
            )

    pages = {title: content for title, _, content in posts(wordpress, "page")}
    assert ("Oregon" in pages["Portland"], "Dorset" in pages["Portland!"]) == (True, True)


@pytest.mark.parametrize(
    ("tool", "args"),
    [
        ("update_post", {"id": 1, "title": "{{input.text}}"}),
        ("update_term", {"taxonomy": "category", "id": 1, "name": "{{input.text}}"}),
        ("update_comment", {"id": 1, "content": "{{input.text}}"}),
        ("update_user", {"id": 1, "display_name": "{{input.text}}"}),
        ("update_option", {"option": "blogname", "value": "{{input.text}}"}),
    ],
)
def test_two_rows_cannot_give_one_object_different_values(wordpress, site, sheet, monkeypatch, tool, args):
    monkeypatch.setattr("respira_tui.jobs.batch._FIRST_ROWS", 1)
    site.create(playbook("set", (tool, args), inputs={"text": TEXT}))
    site.create(playbook("last", (tool, args | {"overwrite_newer": True}), inputs={"text": TEXT}))
    file = sheet("text\nAardvark\nZebra\nAardvark\n")

    for first, second, third in outcomes(site, "set", file):
        assert (first, "This and line 2 both write to" in second, third) == ("", True, "")

    assert "Zebra" not in str(wordpress.dump())
    assert outcomes(site, "last", file) == (["", "", ""], ["", "", ""])


def test_rows_may_edit_different_elements_of_one_page(wordpress, site, sheet):
    site.call("respira_update_page", {"id": 2, "content": "".join(map(PARAGRAPH.format, "AB"))})
    args = {"post_id": 2, "identifier_value": "{{input.old}}", "updates": {"text": "{{input.new}}"}}
    site.create(playbook("edit", ("update_element", args), inputs={"old": TEXT, "new": TEXT}))

    assert outcomes(site, "edit", sheet("old,new\nA,C\nB,D\n")) == (["", ""], ["", ""])
    assert wordpress.php("return strip_tags( get_post( 2 )->post_content );") == "CD"


def test_two_items_of_a_loop_cannot_name_one_id(site):
    items = [{"id": 1, "title": "One"}, {"id": 1, "title": "Two"}]
    args = {"id": "{{item.id}}", "title": "{{item.title}}"}
    site.create(playbook("titles", ("update_post", args, {"for_each": items})))

    for attempt in (site.preview, site.run):
        assert attempt("titles", {}).error.code == "respira_rows_collide"


def test_an_index_may_change_with_each_row(wordpress, site, sheet):
    index = {"type": "page", "title": "Index", "content": "{{input.title}} after {{old.title}}"}
    steps = [
        ("read_post", {"id": 1}, {"capture": "old"}),
        ("update_post", {"id": 1, "title": "{{input.title}}", "overwrite_newer": True}),
        ("upsert_post", index),
        (
            "upsert_post",
            {"type": "page", "slug": "last", "title": "{{input.title}}", "overwrite_newer": True},
        ),
    ]
    site.create(playbook("titles", *steps, inputs={"title": TEXT}))

    assert outcomes(site, "titles", sheet("title\nOne\nTwo\n")) == (["", ""], ["", ""])
    assert ("Index", "index", "Two after One") in posts(wordpress, "page")


def test_two_items_of_a_loop_cannot_be_one_term(site):
    args = {"taxonomy": "post_tag", "name": "{{item}}", "slug": "{{item | slug}}"}
    site.create(playbook("tags", ("upsert_term", args, {"for_each": ["C", "C++"]})))

    assert {attempt("tags", {}).error.code for attempt in (site.preview, site.run)} == {
        "respira_rows_collide"
    }


def test_the_cells_of_a_list_make_no_junk_terms(wordpress, site, sheet):
    args = {"type": "post", "title": "T", "categories": "{{input.terms}}", "create_missing_terms": True}
    site.create(
        playbook("terms", ("create_custom_post", args), inputs={"terms": {"type": "array", "items": TEXT}})
    )

    outcomes(site, "terms", sheet('terms\n"Tea &amp; Cake, Mugs"\n"Pots\\, Pans, Lids"\n1\nR&D;Mugs\n'))
    assert site.run("terms", {"terms": "Pots\\, Pans, Tea & Cake, 1"}).status == "succeeded"

    names = wordpress.php("return array_column( get_categories( 'hide_empty=0' ), 'name' );")
    assert names == ["Lids", "Mugs", "Pots, Pans", "R&amp;D", "Tea &amp; Cake", "Uncategorized"]
