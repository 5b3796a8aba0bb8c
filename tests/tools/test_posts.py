import httpx

from tests.support.checked import AWKWARD, PNG, playbook

FORBIDDEN = "respira_insufficient_permissions"
EVENTS = """add_action( 'init', function () {
    register_post_type( 'event', array( 'public' => true, 'label' => 'Events' ) );
    register_taxonomy( 'venue', 'event', array( 'hierarchical' => true ) );
} );"""


def test_a_post_takes_every_field(any_tools, any_wordpress):
    editor = any_wordpress.add_user("ed", "editor")
    any_tools("update_option", option="timezone_string", value="Asia/Tokyo")
    image = any_tools("upload_media", file=PNG, filename="a.png")["id"]
    given = {
        "title": AWKWARD,
        "excerpt": AWKWARD,
        "slug": "mine",
        "status": "publish",
        "featured_media": image,
    }

    made = any_tools(
        "create_custom_post",
        **given,
        type="post",
        date="2020-05-01 09:00",
        author="ed",
        categories=["Uncategorized"],
        tags=["C++", "2030"],
        createMissingTerms=True,
        meta={"note": AWKWARD, "list": {"a": [AWKWARD]}},
    )

    assert (
        made.items() >= (given | {"date": "2020-05-01T09:00:00", "author": editor, "categories": [1]}).items()
    )
    assert made["meta"].items() >= {"note": AWKWARD, "list": {"a": [AWKWARD]}}.items()
    assert any_wordpress.php("return get_post( $id )->post_date_gmt;", id=made["id"]) == "2020-05-01 00:00:00"
    assert any_tools("read_post", postId=made["id"], include="author,taxonomies") == made
    changed = any_tools(
        "update_post", id=made["id"], tags=["new"], append_terms=True, create_missing_terms=True
    )
    assert (len(changed["tags"]), changed["title"], changed["updated"]) == (3, AWKWARD, True)
    later = {"id": made["id"], "date": "2999-01-01"}
    assert "off the site" in any_tools.site.call("respira_update_post", later).error.message
    cleared = any_tools("update_post", **later, status="future", featured_media=0, meta={"note": None})
    assert (cleared["featured_media"], cleared["status"], "note" in cleared["meta"]) == (0, "future", False)
    assert any_tools.preview.result["status"] == "future"


def test_custom_types_and_their_taxonomies(tools, wordpress):
    wordpress.mu_plugin("events", EVENTS)
    hall = tools("create_term", taxonomy="venue", name="Hall")["id"]

    made = tools("create_custom_post", type="event", title="Gala", taxonomies={"venue": [str(hall)]})

    assert (made["status"], made["taxonomies"]) == ("draft", {"venue": [hall]})
    assert tools("update_custom_post", type="event", id=made["id"], title="Ball")["title"] == "Ball"
    assert tools("get_custom_post", type="event", id=made["id"])["title"] == "Ball"
    listed = tools("list_custom_posts", type="event", taxonomy="venue", term="hall")
    assert (listed["type"], listed["total"]) == ("event", 1)
    assert tools("get_post_type", type="event")["taxonomies"] == ["venue"]
    assert tools("get_taxonomy", taxonomy="venue")["post_types"] == ["event"]
    assert "Events" in [kind["label"] for kind in tools("list_post_types")["post_types"]]
    assert "venue" in [kind["name"] for kind in tools("list_taxonomies")["taxonomies"]]
    assert tools.refused("read_post", id=made["id"]).code == "respira_post_not_found"
    assert (
        tools.refused("create_custom_post", type="post", title="x", tags=["no"]).code
        == "respira_term_not_found"
    )


def test_lists_page_and_filter(any_tools, any_wordpress):
    any_wordpress.php("""
        foreach ( range( 1, 25 ) as $n ) {
            $meta = $n % 5 ? array() : array( 'code' => "c$n" );
            $post = array( 'post_title' => "Day $n", 'post_status' => 'publish', 'meta_input' => $meta );
            wp_insert_post( $post + array( 'post_date' => sprintf( '2020-01-%02d 00:00:00', $n ) ) );
        }""")

    def days(**args):
        return [int(post["title"][4:]) for post in any_tools("list_posts", search="Day", **args)["posts"]]

    assert days(perPage=10, per_page=10, page=3) == [5, 4, 3, 2, 1]
    assert any_tools.last.result.items() >= {"total": 25, "total_pages": 3, "perPage": 10}.items()
    assert (days(page=9), any_tools.last.result["total"]) == ([], 25)
    assert days(all=True, brief=True, order="asc") == list(range(1, 26))
    assert days(after="2020-01-03", before="2020-01-05") == [4, 3]
    assert days(meta_key="code", orderby="id") == [5, 10, 15, 20, 25]
    assert days(meta_key="code", meta_value="c10") == days(slug="Day 10") == [10]
    assert len(days(without_meta="code", all=True)) == 20
    assert days(slug="") == days(meta_key="code", meta_value="") == days(status="draft") == []
    assert [page["id"] for page in any_tools("list_pages", status="publish", post_parent=0)["pages"]] == [2]


def test_an_upsert_finds_its_post_again(any_tools):
    parent = any_tools("upsert_post", type="page", title="Places")["id"]
    page = {"type": "page", "title": AWKWARD, "slug": "Sample Page", "post_parent": parent, "meta": {"n": 1}}
    coded = {"type": "post", "title": "A", "match_meta_key": "sku", "status": "publish", "date": "2999-01-01"}
    jobs = [page, coded | {"meta": {"sku": "ab1"}}, coded | {"meta": {"sku": "AB1"}}]

    made = [any_tools("upsert_post", **job) for job in jobs]

    assert all(post["created"] for post in made)
    for job, post in zip(jobs, made, strict=True):
        assert any_tools("upsert_post", **job) == post | {"created": False}
        assert any_tools.changes == []
    any_tools("create_post_duplicate", original_id=made[1]["id"])
    assert any_tools("upsert_post", **jobs[1] | {"title": "B"}, keep_existing=True)["title"] == "A"
    assert any_tools("upsert_post", **jobs[1] | {"title": "B"})["id"] == made[1]["id"]
    by_slug = {"type": "page", "title": "X"}
    assert any_tools.refused("upsert_post", **by_slug, slug="sample-page").code == "respira_ambiguous_match"
    assert any_tools.refused("upsert_post", **by_slug, slug="feed").code == "respira_slug_taken"
    assert "must give it a value" in any_tools.refused("upsert_post", **coded).message


def test_an_upsert_is_still_at_rest_where_wordpress_filters_the_text(tools, as_role):
    job = {
        "type": "post",
        "title": "Q & A",
        "content": "<p>a & b</p><iframe></iframe>",
        "site": as_role("author"),
    }

    assert tools("upsert_post", **job)["content"] == tools.preview.result["content"] == "<p>a &amp; b</p>"
    assert not tools("upsert_post", **job)["updated"]


def test_a_copy_has_all_of_the_original(any_tools, any_wordpress):
    any_wordpress.php("add_post_meta( 2, 'many', 'a' ); add_post_meta( 2, 'many', 'b\\\\\\\\c' );")
    original = any_tools("read_page", id=2)

    copy = any_tools("create_page_duplicate", pageId=2, suffix="<v2>")

    assert (copy["title"], copy["status"], copy["original_id"]) == ("Sample Page &lt;v2&gt;", "draft", 2)
    assert (copy["content"], copy["meta"]["many"]) == (original["content"], ["a", "b\\c"])
    assert f"post={copy['duplicate_id']}" in copy["approval_url"]
    assert any_tools("create_post_duplicate", post_id=1)["categories"] == [1]


def test_edits_for_review_gather_in_one_draft(tools):
    original = tools("read_page", id=2)

    first = tools("update_page", id=2, title="New", editTarget="duplicate", status="publish", force=True)
    assert len(tools.notes) == 2
    second = tools("update_page", id=2, excerpt="More", edit_target="duplicate")

    assert (second["id"], second["title"], second["status"]) == (first["duplicate_id"], "New", "draft")
    assert second["duplicate_created"]
    assert tools("read_page", id=2) == original
    assert (
        tools.refused("update_page", id=2, title="x", edit_target="ask").code
        == "respira_confirmation_required"
    )
    assert tools("update_page", id=2, title="Live", edit_target="ask", confirm_live_edit=True)["id"] == 2
    assert tools("update_page", id=2, excerpt="Anew", edit_target="duplicate")["title"] == "Live"


def test_a_stale_version_is_refused_even_with_force(tools):
    version = tools("read_post", id=1)["content_version"]
    tools("update_post", id=1, content="First", expected_version=version)

    error = tools.refused("update_post", id=1, content="Second", expected_version=version, force=True)

    assert error.code == "respira_version_conflict"


def test_custom_css_shows_on_its_page_alone(tools, wordpress, as_role):
    author = as_role("author")
    # The first view of a block theme saves a navigation menu.
    httpx.get(wordpress.url, trust_env=False)
    page = tools("update_page", id=2, customCss='a > b::after { content: "\\201C</style>"; }')

    assert (
        'a > b::after { content: "\\201C<\\/style>"; }</style>'
        in httpx.get(page["link"], trust_env=False).text
    )
    assert "a > b::after" not in httpx.get(wordpress.url, trust_env=False).text
    assert (
        tools.refused("create_custom_post", type="post", title="x", custom_css="a{}", site=author).code
        == FORBIDDEN
    )


def test_lesser_roles_keep_to_their_rights(tools, as_role):
    author, contributor = as_role("author"), as_role("contributor")
    new = {"type": "post", "title": "Mine"}
    own = tools("create_custom_post", **new, site=contributor)["id"]
    tools("create_custom_post", **new, status="publish", author="contributor")

    assert tools("list_posts", site=contributor)["total"] == 1
    for site, tool, args in [
        (contributor, "update_post", {"id": own, "status": "publish", "force": True}),
        (author, "update_post", {"id": 1, "title": "x", "force": True, "skip_security_check": True}),
        (author, "update_post", {"id": 1, "title": "x", "edit_target": "duplicate"}),
        (author, "upsert_post", {"type": "post", "title": "Hello world!", "keep_existing": True}),
        (author, "create_post_duplicate", {"id": 1}),
        (author, "create_custom_post", new | {"type": "page"}),
        (author, "create_custom_post", new | {"author": "admin"}),
        (author, "create_custom_post", new | {"meta": {"_private": 1}}),
        (author, "create_custom_post", new | {"categories": ["New"], "create_missing_terms": True}),
        (author, "list_posts", {"meta_key": "_private"}),
    ]:
        assert tools.refused(tool, **args, site=site).code == FORBIDDEN, (tool, args)


def test_other_spellings_work_in_a_playbook_and_clashing_ones_are_refused(tools):
    step = ("update_page", {"pageId": 2, "menuOrder": "{{input.n}}"}, {"capture": "page"})

    assert (
        tools.run(playbook("p", step, inputs={"n": {"type": "integer"}}), {"n": 4})["page"]["menu_order"] == 4
    )
    assert tools.refused("list_posts", per_page=1, perPage=2).code == "respira_invalid_args"


def test_a_preview_matches_nothing_under_a_parent_that_is_yet_to_be_made(tools):
    steps = [
        ("upsert_post", {"type": "page", "title": "Top"}, {"capture": "page"}),
        ("upsert_post", {"type": "page", "title": "Sample Page", "post_parent": "{{page.id}}"}),
        ("upsert_term", {"taxonomy": "category", "name": "Top"}, {"capture": "term"}),
        ("upsert_term", {"taxonomy": "category", "name": "Uncategorized", "parent": "{{term.id}}"}),
    ]

    tools.run(playbook("p", *steps))

    assert [change.action for change in (*tools.preview.changes, *tools.changes)] == ["created"] * 8


def test_zero_is_text_and_no_empty_post(tools, wordpress):
    httpx.get(wordpress.url)  # A first visit saves the theme's navigation.
    made = tools("create_custom_post", type="post", title="0", content="0", status="publish")
    tools("update_post", id=made["id"], excerpt="0")
    copy = tools("create_post_duplicate", id=made["id"], suffix="")

    shown = httpx.get(wordpress.url, params={"rest_route": f"/wp/v2/posts/{made['id']}"}).json()
    assert (shown["title"]["rendered"], shown["content"]["rendered"].strip()) == ("0", "<p>0</p>")
    assert f"postid-{made['id']}" in httpx.get(shown["link"], follow_redirects=True).text
    assert copy["content"] == "0"
