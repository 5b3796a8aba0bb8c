"""The element tools on pages of blocks, judged by the stored bytes and the rendered page."""

import html

from tests.elements.pages import (
    PRICES,
    add_page,
    add_picture,
    block,
    buttons,
    card,
    container,
    content_of,
    heading,
    page,
    paragraph,
)
from tests.support.checked import AWKWARD, playbook

BUTTON = {"identifier_type": "type", "identifier_value": "button"}


def by(kind, value, **more):
    return {"identifier_type": kind, "identifier_value": value, **more}


def paths(site, post_id, selector):
    found = site.call("respira_find_element", {"post_id": post_id, "all": True, "optional": True, **selector})
    return [element["path"] for element in found.result["elements"]]


def test_selectors(wordpress, tools):
    post_id = add_page(wordpress, PRICES)
    cases = [
        (by("text", "it's  CHEAP & good"), ["1"]),
        (by("text", "cheap"), []),
        (by("content", "cheap"), ["1"]),
        (by("content", "old.png"), ["2.0.0", "2.1.0"]),
        (by("type", "core/heading"), ["0", "2.0.1", "2.1.1", "3"]),
        (by("type", "h3", nth=-1), ["2.1.1"]),
        (BUTTON | {"under_heading": "Pro"}, ["2.1.2.0"]),
        (BUTTON | {"under_heading": "our prices"}, ["2.0.2.0", "2.1.2.0"]),
        (BUTTON | {"nth": 3}, []),
        # The next card's picture comes before that card's heading.
        (by("type", "image", under_heading="Basic"), []),
        (by("type", "column", containing="Pro"), ["2.1"]),
        (by("type", "group", match_content="call"), ["4"]),
        (by("admin_label", "footnote"), ["4"]),
        (by("class", ".wp-block-columns"), ["2"]),
        (by("path", "2.1.1"), ["2.1.1"]),
        (by("path", "9.x"), []),
    ]
    assert [(selector, paths(tools.site, post_id, selector)) for selector, _ in cases] == cases

    several = tools.refused("remove_element", post_id=post_id, **BUTTON)
    assert 'the button "Buy" at 2.1.2.0 under "Pro"' in several.message
    none = tools.refused("remove_element", post_id=post_id, identifier_value="Our prizes")
    assert (none.code, none.hint) == ("respira_element_not_found", 'Nearest: the heading "Our prices" at 0.')
    assert not tools("remove_element", post_id=post_id, identifier_value="Gone", optional=True)["updated"]


def test_the_outline_s_selectors_survive_other_edits(wordpress, tools):
    post_id = add_page(wordpress, PRICES)
    edited = add_page(wordpress, page(paragraph("New"), container("columns", card("Free")), PRICES))

    elements = tools("get_page_outline", page_id=post_id)["elements"]

    assert len(elements) == 17
    for element in elements:
        first, dot, rest = element["path"].partition(".")
        assert paths(tools.site, post_id, element["selector"]) == [element["path"]]
        assert paths(tools.site, edited, element["selector"]) == [f"{int(first) + 2}{dot}{rest}"], element


def test_an_update_changes_only_its_own_bytes(wordpress, tools):
    post_id = add_page(wordpress, PRICES)
    cases = [
        ("Call us", {"text": "1 < 2 & $1\nmore"}, "Call us", "1 &lt; 2 &amp; $1<br>more"),
        ("It's cheap & good", {"url": "/a b?c&d"}, "/terms", "/a%20b?c&amp;d"),
        ("Contact", {"attributes": {"level": 3}}, heading("Contact"), heading("Contact", 3)),
    ]
    expected = PRICES
    for text, updates, old, new in cases:
        tools("update_element", post_id=post_id, identifier_value=text, updates=updates)
        expected = expected.replace(old, new)
        assert content_of(wordpress, post_id) == expected

    revisions = "return array_column( wp_get_post_revisions( $id ), 'post_content' );"
    assert wordpress.php(revisions, id=post_id)[::3] == [expected, PRICES]
    for found in tools("find_element", post_id=post_id, **by("content", "a"), all=True)["elements"]:
        same = {name: found[name] for name in ("text", "url", "media_id", "alt", "attributes")}
        assert not tools("update_element", post_id=post_id, **by("path", found["path"]), updates=same)[
            "updated"
        ]


def test_a_new_picture_keeps_its_size_and_proportions(wordpress, tools):
    figure = (
        '<figure class="wp-block-image size-{} is-resized"><a href="{}"><img src="{}" alt="{}"'
        ' class="wp-image-{}" style="width:300px;height:{}px"/></a></figure>'
    )
    comment = '{{"id":{},"width":"300px","height":"{}px","sizeSlug":"{}","linkDestination":"media"}}'
    old = block(
        "image", figure.format("large", "/o.png", "/o.png", "Old", 77, 300), comment.format(77, 300, "large")
    )
    post_id = add_page(wordpress, old)
    wide, small = add_picture(tools.site, alt="Wide"), add_picture(tools.site, 60, 30)

    for media_id, size, alt, height in ((wide, "large", "Wide", 100), (small, "full", "", 150)):
        tools("update_element", post_id=post_id, **by("type", "image"), updates={"media_id": media_id})

        code = "return array( wp_get_attachment_url( $id ), wp_get_attachment_image_url( $id, $size ) );"
        shown = figure.format(size, *wordpress.php(code, id=media_id, size=size), alt, media_id, height)
        assert content_of(wordpress, post_id) == block("image", shown, comment.format(media_id, height, size))


def test_elements_are_added_moved_copied_and_removed(wordpress, site):
    a, b, c, new = paragraph("A"), paragraph("B"), buttons("C"), paragraph("New")
    start = page(a, container("group", b), c)
    post_id = add_page(wordpress, start)
    cases = [
        ("insert", {"content": "New"}, page(start, new)),
        ("insert", {"content": "<h3>T</h3>New", "position": "start"}, page(heading("T", 3), new, start)),
        ("insert", by("path", "1", content=new, position="start"), page(a, container("group", new, b), c)),
        ("insert", by("text", "C", content="New"), page(start, new)),
        ("insert", by("text", "C", content=buttons("D")), page(a, container("group", b), buttons("C", "D"))),
        ("insert", {"content": "D", "as": "button", "url": "/buy"}, page(start, buttons("D"))),
        ("insert", {"content": "b", "unless_present": True}, start),
        ("remove", by("text", "A"), page(container("group", b), c)),
        ("remove", by("text", "C"), page(a, container("group", b))),
        ("remove", by("type", "paragraph", all=True), page(container("group"), c)),
        ("duplicate", by("text", "B", updates={"text": "New"}), page(a, container("group", b, new), c)),
        ("move", by("text", "A", position=1), page(container("group", b), a, c)),
        ("move", by("text", "A", position="start"), start),
        ("move", by("text", "A", position=1, target_container_path="1"), page(container("group", b, a), c)),
        (
            "move",
            by("text", "C", position="before", target=by("text", "A")),
            page(c, a, container("group", b)),
        ),
    ]
    for action, args, expected in cases:
        run = site.call(f"respira_{action}_element", {"post_id": post_id, **args})
        assert (run.error, content_of(wordpress, post_id)) == (None, expected), args
        assert run.result["updated"] == (expected != start)
        site.restore(run.session_id)


def test_what_would_break_a_page_is_refused(wordpress, site):
    bound = '{"metadata":{"bindings":{"content":{"source":"core/post-meta"}}}}'
    content = page(PRICES, block("paragraph", "<p>Bound</p>", bound), "<!-- wp:site-title /-->")
    post_id = add_page(wordpress, content)
    broken = add_page(wordpress, paragraph("A") + "<!-- wp:group -->")
    updates = [
        ("0", {"text": "<div>x</div>"}, "but not <div>"),
        ("0", {"text": "<em>x"}, "never closes its <em>"),
        ("0", {"text": "<!-- /wp:heading -->"}, "but not a block"),
        ("0", {"media_id": 1}, "no picture"),
        ("0", {"attributes": {"style": {"color": {"text": "red"}}}}, "only the block editor"),
        ("0", {"attributes": {"textColor": "bleu"}}, "not one of its choices"),
        ("0", {}, "is empty"),
        ("2", {"text": "x"}, "no text of its own"),
        ("2.0.0", {"media_id": 1}, "no image with the id 1"),
        ("2.0.0", {"url": "/new.png"}, "is a picture"),
        ("2.0.2.0", {"url": "javascript:alert(1)"}, "cannot begin with"),
        ("2.0.2.0", {"url": "example.com/buy"}, "not a whole address"),
        ("6", {"text": "x"}, "takes it from core/post-meta"),
        ("7", {"attributes": {"levle": 1}}, "no such attribute"),
        ("7", {"attributes": {"level": "1"}}, "of the type number"),
    ]
    cases = [("update", by("path", path, updates=given), words) for path, given, words in updates] + [
        ("insert", by("path", "0", content="x", position="end"), "cannot hold other elements"),
        ("insert", by("path", "2", content="x", position="end"), "cannot go directly inside the columns"),
        ("insert", {"content": "<!-- wp:group -->"}, "never closed"),
        ("insert", {"content": "x", "as": "button"}, 'needs "url"'),
        ("insert", {"content": "x", "post_id": broken}, "never closed"),
        ("insert", {"content": "x", "template": "footer"}, "either"),
        ("insert", {"content": "x", "edit_target": "ask"}, "is live"),
        ("insert", {"content": "x", "expected_version": "v1"}, "has changed"),
        ("move", by("path", "2", position="end", target_container_path="2.0"), "into itself"),
        ("move", by("path", "2.0", position="end"), "cannot go directly inside the page"),
        ("move", by("path", "0", position=99), "from 0 to 7"),
    ]
    for action, args, words in cases:
        error = site.call(f"respira_{action}_element", {"post_id": post_id, **args}).error
        assert words in (error.message if error else ""), args
    assert content_of(wordpress, post_id) == content


def test_an_author_s_edit_keeps_an_embed_and_adds_no_script(wordpress, tools, as_role):
    author = as_role("author")
    author_id = wordpress.php("return get_user_by( 'login', 'author' )->ID;")
    post_id = add_page(wordpress, PRICES, post_type="post", post_author=author_id)
    mine = {"site": author, "post_id": post_id}

    tools("update_element", **mine, identifier_value="Contact", updates={"text": "Write"})

    assert content_of(wordpress, post_id) == PRICES.replace("Contact", "Write")
    for error in (
        tools.refused(
            "update_element", **mine, **by("path", "0"), updates={"text": '<b onclick="x()">x</b>'}
        ),
        tools.refused("insert_element", **mine, content="<script>x()</script>"),
        tools.refused("insert_element", site=author, post_id=1, content="x"),
        tools.refused("get_page_outline", site=author, template="footer"),
    ):
        assert error.code == "respira_insufficient_permissions"


def test_steps_build_on_each_other_in_a_draft_copy(wordpress, tools):
    # Rendering a page for the first time would store this.
    wordpress.php("wp_salt( 'nonce' );")
    post_id = add_page(wordpress, "One line.\n\nAnother line.")
    where = {"post_id": post_id, "edit_target": "duplicate"}
    steps = playbook(
        "on-a-copy",
        ("insert_element", where | {"content": "Go", "as": "button", "url": "/go"}),
        ("update_element", where | BUTTON | {"updates": {"text": "{{input.label}}"}}, {"capture": "edit"}),
        inputs={"label": {"type": "string"}},
    )
    label = f"{AWKWARD} <i> [gallery]"

    copy = tools.run(steps, {"label": label})["edit"]["duplicate_id"]

    assert content_of(wordpress, post_id) == "One line.\n\nAnother line."
    shown = wordpress.php("return apply_filters( 'the_content', get_post( $id )->post_content );", id=copy)
    assert "<p>One line.</p>\n<p>Another line.</p>" in shown
    assert "日本語 🎉 <i> [gallery]</a>" in html.unescape(shown)
    assert "C:\\new\\table" in shown
    assert "<i>" not in shown


def test_one_block_of_a_large_page_gives_a_small_reply(wordpress, site):
    content = page(*(card(f"Plan {number}") for number in range(1000)))
    post_id = add_page(wordpress, content)
    args = {"post_id": post_id, **BUTTON, "under_heading": "Plan 450", "updates": {"text": "Order"}}

    replies = site.preview_call("respira_update_element", args), site.call("respira_update_element", args)

    assert len(content) > 500_000
    assert all(len(reply.model_dump_json()) < 4000 for reply in replies)
    before, name, after = content.partition("Plan 450")
    assert content_of(wordpress, post_id) == before + name + after.replace("Buy", "Order", 1)


def test_a_pullquote_is_found_by_its_citation_and_keeps_its_quote(wordpress, tools):
    quote = "<blockquote><p>Superb</p><cite>Ann <b>O&#8217;Neil</b></cite></blockquote>"
    before = block("pullquote", f'<figure class="wp-block-pullquote">{quote}</figure>')
    cited = by("content", "Ann O'Neil", post_id=add_page(wordpress, before))

    assert tools.site.call("respira_update_element", cited | {"updates": {"text": "Bo"}}).status == "failed"
    tools("update_element", **cited, updates={"attributes": {"citation": "Bo"}})

    assert "<p>Superb</p><cite>Bo</cite>" in content_of(wordpress, cited["post_id"])
