"""The element tools on real Elementor, judged by the page that a visitor gets."""

import json
import re

from tests.elements.pages import add_picture, heading, page, paragraph
from tests.plugins.agency import visit

BUILD = """
    $document = Elementor\\Plugin::$instance->documents->get( 2 );
    $document->set_is_built_with_elementor( true );
    $document->save( array( 'elements' => $elements ) );"""
STORED = "return get_post_meta( $id, '_elementor_data', true );"


def widget(node_id, kind, **settings):
    return {"id": node_id, "elType": "widget", "widgetType": kind, "settings": settings, "elements": []}


def box(node_id, kind, *children, **settings):
    return {"id": node_id, "elType": kind, "settings": settings, "elements": list(children)}


def typed(kind, value):
    return {"$$type": kind, "value": value}


ELEMENTS = [
    box(
        "a000001",
        "container",
        widget("a000002", "heading", title="Our prices", _element_id="prices"),
        widget("a000003", "text-editor", editor='<p style="text-align:center">Cheap é</p>'),
        widget("a000004", "button", link={"url": "/old", "is_external": "on"}),
        widget("a000005", "image", image={"url": "/old.png", "id": ""}),
        widget("a000006", "icon-box", title_text="Fast", description_text="Within a day"),
    ),
    box(
        "b000001",
        "section",
        box("b000002", "column", widget("b000003", "heading", title="Old"), _column_size=100),
    ),
    box(
        "c000001",
        "e-flexbox",
        widget(
            "c000002",
            "e-heading",
            title=typed("html-v3", {"content": typed("string", "Atomic"), "children": []}),
        ),
        widget("c000003", "e-button"),
        widget("c000004", "e-image"),
    ),
]


def by(value, kind="id", **more):
    return {"post_id": 2, "identifier_type": kind, "identifier_value": value, **more}


def shown(agency):
    """The page's body, and the CSS that Elementor makes for it."""
    html = visit(agency, "/sample-page/").text
    styles = re.findall(r"href='([^']*/elementor/css/post-2\.css)", html)
    return html.partition('data-elementor-id="2"')[2].partition("</main>")[0], "".join(
        visit(agency, url).text for url in styles
    )


def test_each_tool_changes_what_visitors_see_and_restores(agency, site):
    agency.php(BUILD, elements=ELEMENTS)
    picture = add_picture(site, alt="New one")
    start, stored = shown(agency), agency.php(STORED, id=2)
    outline = site.call("respira_get_page_outline", {"post_id": 2}).result
    assert outline["format"] == "elementor"
    assert [one["text"] for one in outline["elements"][:4]] == ["", "Our prices", "Cheap é", "Click here"]
    blocks = page(heading("New title", 3), paragraph("One"), paragraph("Two"))
    cases = [
        (
            "update",
            by("prices", updates={"text": "A & B \\ C", "url": "/p"}),
            r'href="/p">A &amp; B \\ C</a>',
        ),
        ("update", by("cheap é", "text", updates={"text": "Dear"}), 'text-align:center">Dear</p>'),
        ("update", by("click here", "text", nth=1, updates={"url": "/new"}), 'href="/new" target="_blank"'),
        (
            "update",
            by("a000005", updates={"media_id": picture, "text": "Cap"}),
            'new-1024x341.*alt="New one".*>Cap<',
        ),
        (
            "update",
            by("a day", "content", updates={"attributes": {"description_text": "At once"}}),
            "At once",
        ),
        ("update", by("prices", updates={"attributes": {"title_color": "#123456"}}), "color:#123456"),
        ("update", by("prices", updates={"attributes": {"align_mobile": "center"}}), "text-align:center;"),
        ("update", by("a000001", updates={"media_id": picture}), r"background-image:url\(\S*new.png"),
        (
            "update",
            by("atomic", "text", updates={"text": "Four", "attributes": {"tag": "h5"}}),
            r"<h5[^>]*>\s*Four",
        ),
        ("update", by("c000003", updates={"text": "Go", "url": "/four"}), r'href="/four"[^>]*>\s*Go'),
        ("update", by("c000004", updates={"media_id": picture}), "new.png"),
        (
            "insert",
            {"post_id": 2, "content": "Book", "as": "button", "url": "/book"},
            'Atomic.*e-con.*"/book".*Book',
        ),
        (
            "insert",
            by("prices", content=blocks),
            r"Our prices.*New title</h3>.*<p>One</p>\s*<p>Two</p>.*Cheap",
        ),
        (
            "insert",
            by("b000002", position="start", content=json.dumps(widget("x", "divider"))),
            "divider.*Old",
        ),
        ("duplicate", by("b000002"), "col-50.*Old.*col-50.*Old"),
        (
            "duplicate",
            by("prices", updates={"text": "Copy"}),
            '^(?!.*id="prices".*id="prices").*Our prices.*Copy',
        ),
        ("move", by("b000003", position=0, target_container_path="0"), "Old.*Our prices"),
        ("remove", by("a000001"), "^(?!.*Our prices).*Old"),
    ]
    for action, args, pattern in cases:
        assert not re.search(pattern, "".join(start), re.S), pattern
        run = site.call(f"respira_{action}_element", args)
        assert run.error is None, (args, run.error)
        changed = "".join(shown(agency))
        assert re.search(pattern, changed, re.S), f"{args} gave {' '.join(changed.split())}"
        assert site.restore(run.session_id).status == "restored"
        assert agency.php(STORED, id=2) == stored
        assert shown(agency) == start, args


def test_an_update_keeps_the_other_bytes_and_makes_a_revision(agency, site):
    agency.php(BUILD, elements=ELEMENTS)
    shown(agency)
    # Elementor's own save would drop a widget whose plugin is off.
    stored = agency.php(STORED, id=2).replace("icon-box", "from-a-plugin")
    agency.php("update_post_meta( 2, '_elementor_data', wp_slash( $json ) );", json=stored)

    copy = site.call(
        "respira_update_element", by("a000004", updates={"url": "/copy"}, edit_target="duplicate")
    )
    site.call("respira_update_element", by("a000004", updates={"url": "/new"}))

    assert agency.php(STORED, id=copy.result["duplicate_id"]) == stored.replace('/old"', '/copy"')
    latest = agency.php("return current( wp_get_post_revisions( 2 ) )->ID;")
    assert agency.php(STORED, id=2) == agency.php(STORED, id=latest) == stored.replace('/old"', '/new"')
    for listed in site.call("respira_get_page_outline", {"post_id": 2}).result["elements"]:
        found = site.call("respira_find_element", {"post_id": 2, **listed["selector"]}).result["element"]
        same = {name: found[name] for name in ("text", "url", "media_id", "alt", "attributes")}
        run = site.call("respira_update_element", by(found["id"], updates=same))
        assert (run.error, run.result["updated"]) == (None, False), found


def test_what_elementor_would_ignore_is_refused(agency, site):
    agency.php(BUILD, elements=ELEMENTS)
    size = {"typography_font_size": {"unit": "px", "size": 30}}
    cases = [
        ("update", by("prices", updates={"attributes": {"titel": "x"}}), "no such setting"),
        ("update", by("prices", updates={"attributes": {"header_size": "h9"}}), "not one of its choices"),
        ("update", by("prices", updates={"attributes": {"link": "/x"}}), "takes a value like"),
        ("update", by("prices", updates={"attributes": size}), "would ignore it"),
        ("update", by("c000002", updates={"attributes": {"tag": "h9"}}), "does not accept"),
        ("update", by("a000005", updates={"alt": "x"}), "media library"),
        ("update", by("a000001", updates={"text": "x"}), "no single text"),
        ("update", by("a day", "content", updates={"text": "x"}), 'would replace "Fast"'),
        ("duplicate", by("a day", "content", updates={"text": "x"}), 'would replace "Fast"'),
        ("insert", by("prices", content="x", position="end"), "cannot go directly inside"),
        ("insert", by("b000001", content="x", position="end"), "cannot go directly inside"),
        ("insert", {"post_id": 2, "content": "<!-- wp:latest-posts /-->"}, "has no element for"),
        ("insert", {"post_id": 2, "content": json.dumps(widget("x", "nothing"))}, "does not know"),
        ("remove", by("b000002"), "from 1 to 10 columns"),
    ]
    for action, args, words in cases:
        error = site.call(f"respira_{action}_element", args).error
        assert words in (error.message if error else ""), args
    custom = by("prices", updates={"attributes": size | {"typography_typography": "custom"}})
    assert site.call("respira_update_element", custom).error is None
    assert "font-size:30px" in shown(agency)[1]


def test_deleting_a_background_picture_names_its_page(agency, site):
    agency.php(BUILD, elements=ELEMENTS)
    picture = add_picture(site)
    assert site.call("respira_update_element", by("a000001", updates={"media_id": picture})).error is None

    run = site.call("respira_delete_media", {"id": picture})

    assert 'in use, in Page 2 "Sample Page"' in run.model_dump_json().replace('\\"', '"')


def test_a_write_lets_yoast_count_links_without_building_css(agency, site):
    agency.php(BUILD, elements=ELEMENTS)
    noting = """
        $note = fn ( $what ) => file_put_contents( WP_CONTENT_DIR . '/built', "$what ", FILE_APPEND );
        add_action( 'elementor/css-file/post/parse', fn () => $note( 'css' ) );
        add_action( 'added_post_meta', fn ( $row, $id, $key ) => '_elementor_page_assets' === $key && $note( 'assets' ), 10, 3 );"""
    agency.mu_plugin("noting", noting)
    updates = {"url": "/hello-world/", "attributes": {"title_color": "#cc3300"}}
    assert site.call("respira_update_element", by("prices", updates=updates)).error is None
    assert not (agency.content / "built").exists()
    assert {"url": "/hello-world/"} in agency.sql("SELECT url FROM wp_yoast_seo_links WHERE post_id = 2")
    assert "#cc3300" in shown(agency)[1].lower()
    assert set((agency.content / "built").read_text().split()) == {"css", "assets"}
