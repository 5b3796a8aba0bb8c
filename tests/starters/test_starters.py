"""Each starter is previewed, run and restored exactly, by `Checked`."""

import base64
import csv
from pathlib import Path

import pytest

from respira_tui import starters as package
from respira_tui.starters import starters
from tests.support.checked import AWKWARD, PNG, Checked, png
from tests.support.visiting import header_links, use_classic_theme, visit

FOLDER = Path(package.__file__).parent
BASELINE = {"site_name": AWKWARD, "timezone": "Europe/London", "contact_email": "hello@example.test"}


@pytest.fixture
def tools(wordpress):
    yield (checked := Checked(wordpress))
    checked.finish()


def sample_rows(name):
    with (FOLDER / f"{name}.csv").open(encoding="utf-8", newline="") as sheet:
        return [
            {key.lower().replace(" ", "_"): cell for key, cell in row.items() if cell}
            for row in csv.DictReader(sheet)
        ]


def add(tools, name):
    return tools.site.create(starters()[name]).id


def stop_message(tools, name, args):
    before = tools.state()
    error = tools.site.run(name, args).error
    assert (error.code, tools.state()) == ("respira_assertion_failed", before)
    return error.message


def assert_valid_blocks(tools, post_id):
    """No loose text between blocks, none that WordPress lacks, and nothing that it would spell otherwise."""
    code = """
        $content = get_post( $id )->post_content;
        $blocks = parse_blocks( $content );
        $known = WP_Block_Type_Registry::get_instance()->get_all_registered();
        $is_known = fn ( $block ) => isset( $known[ $block['blockName'] ?? '' ] );
        $stray = array_filter( $blocks, fn ( $one ) => ! $is_known( $one ) && trim( $one['innerHTML'] ) );
        return array( array_values( $stray ), serialize_blocks( $blocks ) === $content );"""
    assert tools.wordpress.php(code, id=post_id) == [[], True]


def test_every_input_explains_itself(site):
    for name, definition in starters().items():
        assert (definition["id"], site.validate(definition).problems) == (name, [])
        for field in definition["input_schema"]["properties"].values() if name != "case-study-create" else ():
            assert field.keys() >= {"title", "description"}


def test_case_study_with_hero(tools):
    hero = base64.b64encode(png(640, 360)).decode()
    words = {"client_name": AWKWARD, "summary": "<b>S</b>", "challenge": "One\n\nTwo", "outcome": "[gallery]"}
    args = words | {"hero": hero, "hero_alt": "A van", "tags": "Retail, Web design"}

    made = tools.run(add(tools, "case-study-with-hero"), args | {"quote": "Great"})

    post = tools("read_post", id=made["post_id"])
    assert (post["status"], post["featured_media"], len(post["tags"])) == ("draft", made["image_id"], 2)
    assert tools("get_term", taxonomy="category", id=post["categories"][0])["name"] == "Case studies"
    assert all(part in post["content"] for part in ("&lt;b&gt;S", "<p>Two</p>", "&#091;gallery", "wp:quote"))
    assert_valid_blocks(tools, post["id"])
    again = tools("read_post", id=tools.run("case-study-with-hero", args)["post_id"])
    assert (again["categories"], "wp:quote" in again["content"]) == (post["categories"], False)


def test_location_pages(tools, wordpress):
    visit(wordpress.url)
    name, rows = add(tools, "location-pages"), sample_rows("location-pages")

    made = [tools.run(name, row) for row in rows]

    page = tools("read_page", id=made[0]["page_id"])
    assert (page["status"], 'href="tel:01134960123"' in page["content"]) == ("draft", True)
    assert_valid_blocks(tools, page["id"])
    tools("update_page", id=page["id"], status="publish")
    for row in rows:
        tools.run(name, row)
        assert tools.changes == []
    assert tools.run(name, rows[0] | {"phone": "+44 (0)113 496 0999"})["updated"]
    changed = tools("read_page", id=page["id"])
    assert (changed["status"], "tel:+441134960999" in changed["content"]) == ("publish", True)
    index = tools("update_page", id=page["post_parent"], status="publish")["link"]
    listed = visit(index).partition("<main")[2].partition("</main")[0]
    assert (page["title"] in listed, "Lynn" in listed, "Sample Page" in listed) == (True, False, False)
    tools("create_custom_post", type="page", title="York", slug="york", post_parent=page["post_parent"])
    assert "did not make" in stop_message(tools, name, rows[0] | {"name": "York"})


def test_change_phone_number(tools):
    text = '<a href="tel:4960123">496 0123</a>, not 496 01234'
    tools("update_page", id=2, content=text, meta={"_elementor_data": [{"settings": {"editor": text}}]})
    tools("update_option", option="footer", value={"phone": "496 0123"})
    name, args = add(tools, "change-phone-number"), {"old_number": "496 0123", "new_number": "0113 496 0123"}

    result = tools.run(name, args)

    assert result["places_changed"] == 5
    previewed = " ".join(field.after for field in tools.preview.changes[0].fields)
    assert ("tel:01134960123" in previewed, ">0113 496 0123<" in previewed) == (True, True)
    assert tools("read_page", id=2)["content"] == '<a href="tel:01134960123">0113 496 0123</a>, not 496 01234'
    assert tools.run(name, args)["changed"] == []


@pytest.mark.parametrize("viewed", [False, True])
def test_new_site_baseline_on_a_block_theme(wordpress, site, viewed):
    if viewed:
        assert header_links(wordpress) == ["Sample Page"]
    name = site.create(starters()["new-site-baseline"]).id
    assert site.preview(name, BASELINE).status == "succeeded"

    run = site.run(name, BASELINE)

    assert header_links(wordpress) == ["Home", "About", "News", "Contact"]
    assert not site.run(name, BASELINE).restorable
    assert site.restore(run.session_id).status == "restored"
    assert header_links(wordpress) == ["Sample Page"]


def test_new_site_baseline_on_a_classic_theme(tools, wordpress):
    use_classic_theme(wordpress)
    name = add(tools, "new-site-baseline")

    made = tools.run(name, BASELINE)

    menu = tools("get_menu", id=made["menu_id"])
    assert ([item["title"] for item in menu["items"]], menu["locations"]) == (
        ["Home", "About", "News", "Contact"],
        ["top"],
    )
    assert (header_links(wordpress), tools.notes) == (["Home", "About", "News", "Contact"], [])
    assert tools("get_option", option="page_on_front")["value"] == str(made["home_id"])
    assert tools("get_site_context")["site_name"] == AWKWARD
    assert_valid_blocks(tools, made["home_id"])
    tools.run(name, BASELINE)
    assert tools.changes == []
    tools("create_custom_post", type="page", title="Prices", status="publish")
    assert "already has published pages" in stop_message(tools, name, BASELINE | {"site_name": "Other"})


def test_go_live_checklist(tools, wordpress):
    wordpress.mu_plugin("live", "add_filter( 'option_home', fn () => 'https://example.test', 99 );")
    tools("update_option", option="blog_public", value="0")
    name, args = add(tools, "go-live-checklist"), {"live_url": "https://example.test/", "go_live": True}

    report = stop_message(tools, name, args | {"go_live": False})

    assert (
        "Not ready. The post Hello world is still published. Sample Page is still published. Also" in report
    )
    assert "not at https://other.test" in stop_message(tools, name, args | {"live_url": "https://other.test"})
    tools("update_post", id=1, status="draft")
    tools("update_page", id=2, slug="about", content="Lorem ipsum dolor")
    assert "still on: Sample Page" in stop_message(tools, name, args)
    tools("update_page", id=2, content="Real words")
    assert (tools.run(name, args | {"go_live": False})["went_live"], tools.changes) == (False, [])
    assert all(tools.run(name, args)["must_hold"].values())
    assert tools("get_site_context")["is_indexable"]


def test_weekly_digest(tools):
    tools("update_post", id=1, date="2020-01-01")
    name = add(tools, "weekly-digest")
    assert (tools.run(name), tools.changes) == ({"new_posts": 0, "drafted": False}, [])
    new = tools("create_custom_post", type="post", title="Fish &amp; chips", status="publish")

    made = tools.run(name)

    content = tools("update_post", id=made["post_id"], status="publish")["content"]
    assert f'<li><a href="{new["link"]}">Fish &amp; chips</a>' in content
    assert "Hello" not in content
    assert_valid_blocks(tools, made["post_id"])
    again = tools.run(name)
    assert (again["new_posts"], again["drafted"], tools.changes) == (1, False, [])


def test_fill_alt_text(tools):
    tools("upload_media", file=PNG, filename="team.png", alt="Kept")
    tools("upload_media", file=PNG, filename="shop-front.png")
    name, rows = add(tools, "fill-alt-text"), sample_rows("fill-alt-text")

    assert [tools.run(name, row)["has"] for row in rows] == ["Kept", "The shop's green front door"]
    assert tools.run(name, rows[0] | {"overwrite": "yes"})["has"] == rows[0]["alt_text"]
    assert "no image gone.png" in stop_message(tools, name, rows[0] | {"image": "gone.png"})


def test_monthly_audit(tools, wordpress):
    wordpress.sql("UPDATE wp_posts SET post_modified = '2020-01-01 00:00:00' WHERE ID = 2")
    tools("upload_media", file=PNG, filename="bare.png")
    tools("update_comment", id=1, status=0)

    report = tools.run(add(tools, "monthly-audit"))

    counts = ("posts_published", "stale_pages", "held_comments", "images_without_alt_text", "old_drafts")
    assert ([report[name] for name in counts], report["administrators"]) == ([1, 1, 1, 1, 0], ["admin"])
    assert not tools.site.playbook("monthly-audit").writes
