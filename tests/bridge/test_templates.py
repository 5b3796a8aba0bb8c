"""Templates: syntax, types, filters, control flow, and text that must stay text in HTML."""

import json
import random
from html.parser import HTMLParser

import pytest

from respira_tui.paths import shipped
from tests.support.playbooks import attempt, new_post, run, step

READ = step("read_post", "post", id=1)
PARSE = """return array_map( function ( $text ) {
    try {
        $parts = RespiraTui\\Templates\\Parser::parse( $text );
    } catch ( RespiraTui\\Support\\Refusal $fault ) {
        return null;
    }
    return array_map( fn( $part ) => is_string( $part ) ? $part : array(
        'span'    => array_map( fn( $at ) => mb_strlen( substr( $text, 0, $at ) ), $part['span'] ),
        'paths'   => array_column( array_merge( array( $part['operand'] ), ...array_column( $part['filters'], 'operands' ) ), 'path' ),
        'filters' => array_column( $part['filters'], 'name' ),
    ), $parts );
}, $texts );"""


def templates(parts):
    return None if parts is None else [part for part in parts if isinstance(part, dict)]


def test_the_shared_vectors(wordpress):
    vectors = json.loads((shipped("bridge") / "schema" / "template-vectors.json").read_bytes())
    parsed = wordpress.php(PARSE, texts=[vector["text"] for vector in vectors])
    assert [templates(parts) for parts in parsed] == [vector.get("templates") for vector in vectors]


def test_the_parser_loses_no_character_of_any_text(wordpress):
    rng = random.Random(1)
    pieces = ["{{", "}}", "{", "}", "{{a}}", "{{a.0 | b: 'x}}'}}", "a", ".", "|", ":", ",", '"', "'", "\\", " ", "\n", "é", "😀", "-1"]  # fmt: skip
    texts = ["".join(rng.choices(pieces, k=rng.randrange(12))) for _ in range(5000)]
    accepted = [
        (text, parts) for text, parts in zip(texts, wordpress.php(PARSE, texts=texts), strict=True) if parts
    ]
    assert len(accepted) > 2000
    for text, parts in accepted:
        assert (
            "".join(part if isinstance(part, str) else text[slice(*part["span"])] for part in parts) == text
        )
        assert not any("{{" in part.rstrip("{") for part in parts if isinstance(part, str))
    assert wordpress.debug_log() == ""


def evaluate(site, returns, **args):
    inputs = {name: {} for name in [*args, "left_out"]}
    return run(site, READ, inputs=inputs, args=args, returns=returns).result


def test_a_lone_template_keeps_its_type_and_is_not_evaluated_again(site):
    values = {
        "n": 5,
        "f": 1.0,
        "t": True,
        "o": {},
        "l": [],
        "z": None,
        "s": "{{post.id}} \\u003c <b>",
        "d": {"a": [{}]},
    }
    assert evaluate(site, {name: f"{{{{input.{name}}}}}" for name in values}, **values) == values
    assert evaluate(
        site, {"text": "{{input.n}} {{input.t}} {{input.d}} {{input.d.a.0}}|{{input.z}}|"}, **values
    ) == {"text": '5 true {"a":[{}]} {}||'}


def test_an_input_that_was_left_out(site):
    returns = {
        "whole": "{{input.left_out}}",
        "text": "a{{input.left_out | upper}}b",
        "list": ["{{input.left_out}}", 1],
    }
    assert evaluate(site, returns) == {"text": "ab", "list": [1]}


def test_a_missing_path_names_the_step_the_path_and_the_nearest(site):
    outcome = attempt(
        site, READ, new_post("{{input.who.nmae}}"), inputs={"who": {}}, args={"who": {"name": "A"}}
    )
    assert outcome.error.message.startswith(
        "Step 2 (respira_create_custom_post) failed: {{input.who.nmae}} is not there"
    )
    assert outcome.error.hint == "Did you mean {{input.who.name}}?"


def test_filters(wordpress, site):
    wordpress.php(
        "update_option( 'timezone_string', 'Europe/Berlin' ); update_option( 'blogname', 'R & D' );"
    )
    expected = {
        'input.left_out | default: "x"': "x",
        "post.meta.none | default: input.n": 5,
        "input.s | slug": "creme-brulee",
        "input.s | trim | upper": "CRÈME & BRÛLÉE",
        "input.s | trim | title": "Crème & Brûlée",
        "input.s | trim | truncate: 8": "crème &…",
        "input.s | trim | url": "cr%C3%A8me%20%26%20br%C3%BBl%C3%A9e",
        'input.rows | pluck: "a.b" | join: "+"': "1+2",
        "input.rows | length": 2,
        "input.rows | json": '[{"a":{"b":1}},{"a":{"b":2}}]',
        '"a, b" | split: ","': ["a", "b"],
        '"<p>A &amp; B</p>" | text': "A & B",
        '"2030-01-31" | date_add: "+1 month" | date: "j M Y"': "28 Feb 2030",
        '"2030-03-30 12:00" | date_add: "1 day"': "2030-03-31T12:00:00+02:00",
        '"2030-06-01T23:30:00Z" | date: "Y-m-d H:i"': "2030-06-02 01:30",
        'now | gt: "2020-01-01"': True,
        "input.n | lt: 5": False,
        'input.n | eq: "5"': True,
        'input.s | contains: "&" | not': False,
        "site.name": "R & D",
        '"{{"': "{{",
    }
    args = {"s": " crème & brûlée ", "n": 5, "rows": [{"a": {"b": 1}}, {"a": {"b": 2}}]}
    returns = {str(n): f"{{{{{template}}}}}" for n, template in enumerate(expected)}
    assert dict(zip(expected, evaluate(site, returns, **args).values(), strict=True)) == expected


def test_when_and_for_each(site):
    outcome = run(
        site,
        new_post("{{index}} {{item}}", "made")
        | {"for_each": "{{input.names}}", "when": '{{item | ne: "b"}}'},
        step("list_posts", "found", search="nothing has this"),
        new_post("Never", "skipped") | {"when": "{{found.posts.0}}"},
        new_post("Never", "none") | {"for_each": "{{found.posts}}"},
        inputs={"names": {"type": "array"}},
        args={"names": ["a", "b", "c"]},
        returns={"titles": '{{made | pluck: "title"}}', "skipped": "{{skipped.id}}", "none": "{{none}}"},
    )
    assert outcome.result == {"titles": ["0 a", "2 c"], "none": []}
    assert [(one.index, one.item, one.status) for one in outcome.steps if one.status == "skipped"] == [
        (0, 1, "skipped"),
        (2, None, "skipped"),
        (3, None, "skipped"),
    ]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


HOSTILE = (
    """gallery] <b onclick="x">' &amp; [caption]y[/caption] --> <!-- wp:html --> \\u003c \\ a=b </script>"""
)


def place(site, content, value=HOSTILE, schema=None):
    inputs = {"v": {"type": "string"} | (schema or {})}
    return attempt(site, new_post("{{input.v}}", "post", content=content), inputs=inputs, args={"v": value})


def test_text_shows_as_typed_wherever_it_is_placed(wordpress, site):
    wordpress.mu_plugin(
        "code",
        "add_shortcode( 'say', fn( $a ) => '<i title=\"' . $a['text'] . '\">' . count( $a ) . '</i>' );",
    )
    content = """<!-- wp:paragraph {"x":"a {{input.v}}","y":{{input.v}}} --><p>[{{input.v}}]<{{input.v}}</p><!-- /wp:paragraph -->
        <a title="{{input.v}}" lang='{{input.v}}' dir={{input.v}}></a>[say text="{{input.v}}"]<!-- {{input.v}} -->
        <script type="application/ld+json">{"name":"{{input.v}}"}</script>"""
    post = place(site, content).result["post"]
    assert Page(post["title"]).text == HOSTILE

    shown, blocks = wordpress.php(
        "return array( do_shortcode( do_shortcode( do_blocks( $content ) ) ), parse_blocks( $content ) );",
        content=post["content"],
    )
    assert [(block["blockName"], block["attrs"]) for block in blocks if block["blockName"]] == [
        ("core/paragraph", {"x": f"a {HOSTILE}", "y": HOSTILE})
    ]
    page = Page(shown)
    assert [tag for tag, _ in page.tags] == ["p", "a", "i", "script"]
    assert page.tags[1:3] == [
        ("a", dict.fromkeys(["title", "lang", "dir"], HOSTILE)),
        ("i", {"title": HOSTILE}),
    ]
    assert page.text.startswith(f"[{HOSTILE}]<{HOSTILE}")
    assert json.loads(page.text[page.text.index('{"name"') :]) == {"name": HOSTILE}


@pytest.mark.parametrize(
    ("content", "value"),
    [
        ('<a href="{{input.v}}">x</a>', " Java\tScript:alert(1)"),
        ("<img src={{input.v}}>", "data:text/html,x"),
        ('<a href="{{input.v}}:alert(1)">x</a>', "javascript"),
        ('<!-- wp:button {"url":"{{input.v}}"} /-->', "javascript:alert(1)"),
        ("<p {{input.v}}>x</p>", "hidden"),
    ],
)
def test_unsafe_places_fail_the_step(site, content, value):
    assert place(site, content, value).error.code in ("respira_unsafe_url", "respira_unsafe_html")


def test_html_goes_in_only_where_it_is_meant(site):
    html = '<!-- wp:paragraph --><p onclick="x">A &amp; B</p><!-- /wp:paragraph -->'

    def stored(*args):
        return place(site, *args).result["post"]["content"]

    for lost, named in [
        (html, "the attribute onclick"),
        ('<iframe src="https://example.test/"></iframe><form><input></form>', "<iframe>, <form>, <input>"),
        ('<a href="javascript:x">a</a>', '"javascript:"'),
        ("Write to <ann@example.test>", "<ann@example.test>"),
    ]:
        error = place(site, "{{input.v}}", lost).error
        assert f"would lose {named}." in error.message
        assert "| raw" in error.hint
    assert "never closed" in place(site, "{{input.v}}", "<!-- wp:group --><p>a</p>").error.message
    ordinary = (
        '<!-- wp:image {"href":"/?a\\u0026b"} --><img alt="" style="top:0; left:0;"/> A & B<!-- /wp:image -->'
    )
    assert stored("{{input.v}}", ordinary) == ordinary
    assert stored("{{input.v}}", "1 < 2") == "1 &lt; 2"
    assert stored("{{input.v | raw}}", html) == html
    assert stored("<div>{{input.v}}</div>", html, {"contentMediaType": "text/html"}) == f"<div>{html}</div>"
    assert (
        stored('<a href="{{input.v}}">', "https://example.test/?a=1&b=2")
        == '<a href="https://example.test/?a=1&amp;b=2">'
    )


def test_brackets_that_are_no_shortcode_can_be_searched_for(wordpress, site):
    post = place(site, "<p>{{input.v}}</p>", "Shop [Beta]").result["post"]["id"]
    query = "return get_posts( array( 's' => '[Beta]', 'post_status' => 'draft', 'fields' => 'ids' ) );"
    assert wordpress.php(query) == [post]


def test_text_in_elementors_settings_stays_text(site):
    settings = {"editor": "<p>{{input.v}}</p>", "title": "{{input.v}}", "link": {"url": "/?a&q={{input.v}}"}}
    page = new_post(capture="page", meta={"_elementor_data": [{"settings": settings}]})
    result = run(site, page, inputs={"v": {}}, args={"v": '<b>"&'}).result
    assert json.loads(result["page"]["meta"]["_elementor_data"])[0]["settings"] == {
        "editor": '<p>&lt;b&gt;"&amp;</p>',
        "title": '&lt;b&gt;"&amp;',
        "link": {"url": '/?a&q=<b>"&'},
    }


def test_nothing_is_escaped_twice(site):
    second = new_post(
        "{{a.title}}", "b", content='<p title="{{a.title}}">{{a.title}}, {{a.title | upper}}</p>'
    )
    result = run(site, new_post("{{input.v}}", "a"), second, inputs={"v": {}}, args={"v": "R & d"}).result[
        "b"
    ]
    assert (result["title"], result["content"]) == (
        "R &amp; d",
        '<p title="R &amp; d">R &amp; d, R &amp; D</p>',
    )


def test_a_value_cannot_change_the_route(site):
    for args in (
        {"type": "../users", "id": 1},
        {"type": "post", "id": "1/revisions"},
        {"type": "page", "id": 1},
    ):
        outcome = attempt(
            site,
            step("update_custom_post", type="{{input.type}}", id="{{input.id}}", title="x"),
            inputs={"type": {}, "id": {}},
            args=args,
        )
        assert outcome.status == "failed"


def test_values_keep_their_kind_in_a_list_that_is_written_out(site):
    entries = [{"title": "{{first.title}}", "note": "{{input.note}}"}, {"title": "<b>", "note": "!"}]
    copies = new_post("{{item.title}}{{item.note}}", "copies") | {"for_each": entries}
    outcome = run(
        site,
        new_post("{{input.name}}", "first"),
        copies,
        inputs={"name": {"type": "string"}, "note": {"type": "string"}},
        args={"name": "Q&A"},
    )
    assert [copy["title"] for copy in outcome.result["copies"]] == ["Q&amp;A", "&lt;b&gt;!"]


def test_contains_finds_the_words_that_a_reader_sees(site):
    steps = (
        new_post("{{input.name}}", "post"),
        new_post("Found", "found") | {"when": "{{post.title | contains: input.name}}"},
    )
    assert "found" in run(site, *steps, inputs={"name": {"type": "string"}}, args={"name": "Q&A"}).result


def test_a_title_becomes_a_name_as_a_reader_sees_it(wordpress, site):
    steps = (
        new_post("{{input.v}}", "a"),
        step("create_term", taxonomy="category", name="On {{a.title}}"),
        new_post("Tagged", tags=["{{a.title}}"], create_missing_terms=True),
        step("create_menu", name="{{a.title}}"),
    )
    run(site, *steps, inputs={"v": {}}, args={"v": "Q&A"})
    names = wordpress.sql("SELECT name FROM wp_terms WHERE term_id > 1 ORDER BY term_id")
    assert [row["name"] for row in names] == ["On Q&amp;A", "Q&amp;A", "Q&amp;A"]
