"""Playbooks made from a page, and from a session of calls."""

import json

import pytest

from respira_tui.errors import RespiraError
from respira_tui.jobs.originals import page_original, session_original
from respira_tui.playbook.making.marking import Mark, Marker
from respira_tui.site.api import new_id

CITY = Mark("city", "Austin")
PAGE = """<!-- wp:heading {"className":"Austin","metadata":{"name":"Austin \\u0026 around"}} -->
<h2 class="wp-block-heading Austin">AUSTIN plumbers</h2>
<!-- /wp:heading -->

<!-- wp:paragraph -->
<p>Smith &amp; Sons serve Austin, not Austinville. Type {{name}} or {{{x}}}. <a href="/austin/contact?q=Austin" title="Austin">Write</a></p>
<!-- /wp:paragraph -->

<!-- wp:search {"label":"Search Austin {{here}}","buttonText":"Go"} /-->

<!-- wp:image -->
<figure class="wp-block-image"><img src="/wp-content/uploads/austin.jpg" alt="Austin at night"/></figure>
<!-- /wp:image -->"""  # noqa: E501


@pytest.fixture
def page(site):
    args = {
        "type": "page",
        "title": "Plumbing in Austin",
        "content": PAGE,
        "meta": {"area": "Greater Austin"},
    }
    return site.call("respira_create_custom_post", args).result


def made_by(site, definition, **args):
    site.create(definition)
    run = site.run(definition["id"], args)
    assert run.status == "succeeded", run.error
    return site.call("respira_read_page", {"id": run.result["id"]}).result


@pytest.mark.parametrize(
    ("words", "text", "marked"),
    [
        ("strong", "<strong>strong</strong><!-- strong -->", "<strong>@</strong><!-- strong -->"),
        ("amp", "a &amp; amp", "a &amp; @"),
        (
            "center",
            '<!-- wp:x {"align":"center","center":"a center","icon":"center","alt":"center"} /-->',
            '<!-- wp:x {"align":"center","center":"a @","icon":"center","alt":"@"} /-->',
        ),
        (
            "orange",
            '<!-- wp:x {"style":{"a":{"text":"orange"}},"b":"var:preset|color|orange","text":"orange"} /-->',
            '<!-- wp:x {"style":{"a":{"text":"orange"}},"b":"var:preset|color|orange","text":"@"} /-->',
        ),
        ("acme", "acme https://acme.example/", "@ https://acme.example/"),
        (
            "Zürich",
            '<!-- wp:x {"text":"\\u003cb\\u003eZ\\u00fcrich"} /-->',
            '<!-- wp:x {"text":"\\u003cb\\u003e@"} /-->',
        ),
        ("gallery", '[gallery title="gallery"] gallery [gallery]', '[gallery title="@"] @ [gallery]'),
        ("Joe's Bar", "Joe&#8217;s&nbsp;Bar", "@"),
        ("555-0100", '<a href="tel:555-0100">555-0100</a>', '<a href="tel:@">@</a>'),
        (
            "020 7946 0999",
            '<a href="tel:+442079460999">(020) 7946-0999</a> 1020 7946 0999',
            '<a href="tel:{{input.x | phone}}">@</a> 1020 7946 0999',
        ),
        ("(212) 555-0100", '<a href="tel:2125550100">212.555.0100', '<a href="tel:{{input.x | phone}}">@'),
        (
            "020 7946 0999",
            '<a href="https://wa.me/442079460999?text=Hi"> https://wa.me/442079460998',
            '<a href="https://wa.me/{{input.x | phone: 44}}?text=Hi"> https://wa.me/442079460998',
        ),
        (
            "+33123456789",
            '<a href="https://api.whatsapp.com/send?a=1&amp;phone=33123456789">',
            '<a href="https://api.whatsapp.com/send?a=1&amp;phone={{input.x | phone: 33}}">',
        ),
        ("(212) 555-0100", "wa.me/+12125550100", "wa.me/{{input.x | phone: 1}}"),
        ("020 7946 0999", '<a href="/f?phone=02079460999">', '<a href="/f?phone={{input.x | url}}">'),
        ("acme", '<a href="https://acme.example/acme">', '<a href="https://acme.example/@">'),
        ("東京", "<p>東京の店</p><script>東京</script>", "<p>@の店</p><script>東京</script>"),
    ],
)
def test_marks_replace_words_and_never_structure(words, text, marked):
    assert Marker([Mark("x", words)]).markup(text) == marked.replace("@", "{{input.x}}")


def test_the_same_words_give_the_same_page_back(site, page):
    definition, places = page_original(site, page["id"]).playbook([CITY, Mark("firm", "Smith & Sons")])
    copy = made_by(site, definition, city="Austin", firm="Smith & Sons")
    assert (copy["title"], copy["content"], copy["status"]) == (page["title"], PAGE, "draft")
    assert list(places.values()) == [10, 1]


def test_a_copy_has_the_settings_of_its_original(wordpress, site):
    wordpress.mu_plugin(
        "wide", "add_filter( 'theme_templates', fn ( $all ) => $all + array( 'wide' => 'W' ) );"
    )
    settings = {"template": "wide", "format": "quote", "sticky": True, "comment_status": "closed"}
    settings |= {"menu_order": 3, "custom_css": ".wide{top:0}", "password": "open-sesame"}
    site.call("respira_update_post", {"id": 1, "title": "A wide view"} | settings)
    wordpress.php(
        "add_post_meta( 1, 'by', 'A' ); add_post_meta( 1, 'by', 'B' );"
        "add_post_meta( 1, 'o', new stdClass() );"
    )
    original = page_original(site, 1)
    definition, _ = original.playbook([Mark("how", "wide")])
    assert "sesame" not in json.dumps(definition)
    assert "The meta o is left out: it holds a PHP object." in original.remarks
    wordpress.php("delete_post_meta( 1, 'by' );")

    run = site.run(site.create(definition).id, {"how": "long", "password": "open-sesame"})

    copy = site.call("respira_read_post", {"id": run.result["id"]}).result
    assert copy.items() >= (settings | {"title": "A long view"}).items()
    stored = (
        "return array( get_post( $id )->post_password, get_post_meta( $id, 'by' ), get_post_format( $id ) );"
    )
    assert wordpress.php(stored, id=copy["id"]) == ["open-sesame", ["A", "B"], "quote"]


def test_other_words_leave_the_blocks_valid(wordpress, site, page, cli, tmp_path):
    cli("make", "--from-page", page["id"], "--vary", "city=Austin", "--id", "town", on=wordpress, expect=0)
    copy = made_by(site, json.loads((tmp_path / "town.json").read_text()), city='St. "Joe" <b>')

    blocks = wordpress.php("return parse_blocks( $content );", content=copy["content"])
    attributes = {block["blockName"]: block["attrs"] for block in blocks}
    assert attributes["core/heading"] == {
        "className": "Austin",
        "metadata": {"name": 'St. "Joe" <b> & around'},
    }
    assert attributes["core/search"]["label"] == 'Search St. "Joe" <b> {{here}}'
    assert "not Austinville. Type {{name}} or {{{x}}}." in copy["content"]
    assert 'uploads/austin.jpg" alt="St. &quot;Joe&quot; &lt;b&gt; at night"' in copy["content"]
    assert copy["meta"]["area"] == 'Greater St. "Joe" <b>'
    assert (
        "exists already"
        in cli("make", "--from-page", page["id"], "--id", "town", on=wordpress, expect=1).stderr
    )
    assert (
        "does not appear" in cli("make", "--from-page", 1, "--vary", "a=Erie", on=wordpress, expect=1).stderr
    )


def test_ids_that_flowed_between_calls_become_captures(site):
    session_id = new_id()

    def call(tool, **args):
        return site.call(f"respira_{tool}", args, session_id=session_id).result

    call("list_pages")
    term = call("create_term", taxonomy="category", name="Austin")
    post = call("create_custom_post", type="post", title="Austin {{news}}", categories=[term["id"]])
    call("update_post", id=999, title="Fails")
    # The sample page has the same number as the new term.
    call(
        "update_page", id=term["id"], content=f'<a href="{post["link"]}">Read</a>', meta={"rank": post["id"]}
    )
    call("update_post", id=post["id"], excerpt="In Austin")

    original = session_original(site, session_id)
    definition, _ = original.playbook([CITY])

    lookup, _, second, third, fourth = (step["args"] for step in definition["steps"])
    assert lookup == {"kind": "post", "type": "page", "path": "sample-page"}
    assert second["categories"] == ["{{term.id}}"]
    assert third == {
        "id": "{{sample_page.id}}",
        "content": '<a href="{{post.link}}">Read</a>',
        "meta": {"rank": post["id"]},
    }
    assert fourth == {"id": "{{post.id}}", "excerpt": "In {{input.city}}"}
    assert original.remarks == ["Left out: 1 run that failed or cannot be a step."]
    result = site.run(site.create(definition).id, {"city": "Erie"}).result
    again = site.call("respira_read_post", {"id": result["post_id"]}).result
    assert (again["title"], again["excerpt"], again["categories"]) == (
        "Erie {{news}}",
        "In Erie",
        [result["term_id"]],
    )


def test_a_menu_item_follows_its_menu_and_its_term(site):
    session_id = new_id()

    def call(tool, **args):
        return site.call(f"respira_{tool}", args, session_id=session_id).result["id"]

    term, menu = call("create_term", taxonomy="category", name="News"), call("create_menu", name="Main")
    call("create_menu_item", menu_id=menu, title="News", object_type="category", object_id=term)
    args = session_original(site, session_id).playbook([])[0]["steps"][2]["args"]
    assert (args["menu_id"], args["object_id"]) == ("{{menu.id}}", "{{term.id}}")


def test_a_secret_becomes_an_input_and_a_run_is_no_session_of_calls(site, places):
    call = site.call("respira_update_post", {"id": 1, "meta": {"api_token": "hunter22"}})
    definition, _ = session_original(site, call.session_id).playbook([])
    assert definition["steps"][-1]["args"]["meta"] == {"api_token": "{{input.api_token}}"}
    assert definition["input_schema"]["properties"]["api_token"]["writeOnly"]
    with pytest.raises(RespiraError, match="no call that succeeded"):
        session_original(site, site.run("places", {"city": "A"}).session_id)
