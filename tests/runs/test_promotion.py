"""Promoting a session between two real sites whose ids and addresses differ."""

import base64
import json
import os
import re

import httpx
import pytest
from click.testing import CliRunner

from respira_tui.cli.invocation import Invocation
from respira_tui.cli.root import root
from respira_tui.errors import RespiraError
from respira_tui.jobs.originals import session_original
from respira_tui.jobs.promotion import Promotion
from respira_tui.site import proposals
from respira_tui.site.saved.sites import SavedSite, add_site
from tests.support.checked import AWKWARD, PNG, png
from tests.support.manual import example, run_script
from tests.support.two_sites import Session, shift_ids, state

IMAGE = """<!-- wp:image {{"id":{id},"width":{id},"sizeSlug":"medium"}} -->
<figure class="wp-block-image"><img src="{src}" class="wp-image-{id}"/></figure>
<!-- /wp:image -->"""


@pytest.fixture
def live(make_wordpress):
    wordpress = make_wordpress(prefix="live_")
    shift_ids(wordpress)
    wordpress.php("$GLOBALS['wp_rewrite']->set_permalink_structure( '/%postname%/' ); flush_rewrite_rules();")
    visit(wordpress.url)  # the first view saves a navigation
    yield wordpress
    assert not re.search(r"PHP (Warning|Notice|Deprecated|Fatal)", wordpress.debug_log())


@pytest.fixture
def target(live):
    return live.connect()


def visit(url):
    return httpx.get(url, trust_env=False, follow_redirects=True)


def on_both(site, target, make):
    return make(Session(site)), make(Session(target))


def test_an_image_a_new_page_and_an_edit_reach_the_target_and_restore(wordpress, site, live, target, cli):
    about, live_about = on_both(site, target, lambda call: call.page("About", content="Old"))
    Session(target)("upload_media", file=PNG, filename="team.png", alt="Another picture of that name")
    picture = png(640, 480)
    session = Session(site)
    image = session("upload_media", file=base64.b64encode(picture).decode(), filename="team.png", alt="Us")
    medium = wordpress.php("return wp_get_attachment_image_url( $id, 'medium' );", id=image["id"])
    content = IMAGE.format(id=image["id"], src=medium) + f'<p><a href="{about["link"]}">{AWKWARD}</a></p>'
    team = session.page("Our team", content=content, post_parent=about["id"], featured_media=image["id"])
    link = session("update_page", id=about["id"], slug="who")["link"]
    session("update_page", id=team["id"], content=content.replace(about["link"], link))
    team = session("read_page", id=team["id"])
    session("update_page", id=about["id"], title="About us", content=f'<a href="{team["link"]}">Team</a>')
    before = state(live)

    words = ("promote", session.id, "--from", wordpress.spec("local"), "--to", live.spec("local"))
    preview = cli(*words, "--user", "admin", "--preview", expect=0).stdout
    assert "3 changes would be made" in preview
    assert state(live) == before
    run = json.loads(cli(*words, "--user", "admin", "--json", expect=0).stdout)

    assert f'href="{live.url}/who/our-team/"' in visit(f"{live.url}/who/").text
    page = visit(f"{live.url}/who/our-team/").text
    assert wordpress.url not in page
    assert f'href="{live.url}/who/">O' in page
    (copy,) = [one for one in Session(target)("list_media")["media"] if one["filename"] == "team-1.png"]
    assert visit(copy["url"]).content == picture
    src = re.search(rf'src="([^"]+)"[^>]*wp-image-{copy["id"]}\b', page)[1]
    assert src.endswith("/team-1-300x225.png")
    assert visit(src).status_code == 200
    (made,) = target.call("respira_list_pages", {"search": "Our team"}).result["pages"][:1]
    assert f'{{"id":{copy["id"]},"width":{image["id"]},' in made["content"]
    assert AWKWARD in made["content"]
    assert (made["post_parent"], made["featured_media"], copy["alt"]) == (live_about["id"], copy["id"], "Us")
    assert session.check(target).status == "nothing"

    assert target.restore(run["session_id"]).status == "restored"
    assert state(live) == before


def test_terms_menus_settings_and_older_images(wordpress, site, live, target):
    (home, _), (live_home, live_post) = on_both(
        site, target, lambda call: (call.page("Home"), call.page("News", type="post"))
    )
    post = Session(site)("list_posts", search="News")["posts"][0]
    on_both(site, target, lambda call: call("update_option", option="shop", value={"a": 1, "b": {"c": 2}}))
    Session(target)("update_option", option="shop", value={"a": "live only", "b": {"c": 2}})
    logo = Session(site)("upload_media", file=PNG, filename="logo.png")
    session = Session(site)
    parent = session("create_term", taxonomy="category", name="Tea & Cake")
    term = session("create_term", taxonomy="category", name="Green", parent=parent["id"])
    builder = [{"id": "a1", "settings": {"image": {"id": logo["id"], "url": logo["url"]}, "gap": logo["id"]}}]
    meta = {"_elementor_data": builder, "links": {"page_id": home["id"], "url": f"{wordpress.url}/x/"}}
    session("update_post", id=post["id"], categories=[term["id"]], sticky=True, format="aside", meta=meta)
    menu = session("create_menu", name="Main")["id"]
    top = session("create_menu_item", menu_id=menu, title="Home", object_type="page", object_id=home["id"])
    link = {"object_type": "category", "object_id": term["id"], "parent": top["id"]}
    session("create_menu_item", menu_id=menu, title="Green", **link)
    session("update_option", option="page_on_front", value=home["id"])
    session("update_option", option="shop", value={"a": 1, "b": {"c": 3, "logo_id": logo["id"]}})
    before = state(live)

    run = session.promote(target)

    found = live.php(
        """
        $logo = get_page_by_path( 'logo', OBJECT, 'attachment' )->ID;
        $terms = get_the_category( $id );
        return array(
            'logo' => array( 'id' => $logo, 'url' => wp_get_attachment_url( $logo ) ),
            'terms' => get_category_parents( $terms[0]->term_id ) . count( $terms ),
            'post' => array( is_sticky( $id ), get_post_format( $id ), get_post_meta( $id, 'links', true ) ),
            'builder' => json_decode( get_post_meta( $id, '_elementor_data', true ) )[0]->settings,
            'menu' => wp_nav_menu( array( 'menu' => 'main', 'echo' => false ) ),
            'options' => array( (int) get_option( 'page_on_front' ), get_option( 'shop' ) ),
        );""",
        id=live_post["id"],
    )
    assert found["terms"] == "Tea &amp; Cake/Green/1"
    assert found["post"] == [True, "aside", {"page_id": live_home["id"], "url": f"{live.url}/x/"}]
    assert found["builder"] == {"image": found["logo"], "gap": logo["id"]}
    assert re.search(
        r'/home/">Home</a>\s*<ul class="sub-menu">.*/category/tea-cake/green/', found["menu"], re.S
    )
    shop = {"a": "live only", "b": {"c": 3, "logo_id": found["logo"]["id"]}}
    assert found["options"] == [live_home["id"], shop]
    assert target.restore(run.session_id).status == "restored"
    assert state(live) == before


def test_conflicts_and_what_cannot_be_carried_are_named_and_nothing_is_written(site, live, target):
    pages = [on_both(site, target, lambda call, name=name: call.page(name, content="Old")) for name in "ABC"]
    (a, live_a), (b, live_b), (c, _) = pages
    only_here = Session(site).page("Only here")
    Session(target)("update_page", id=live_a["id"], content="Edited live")
    Session(target)("update_page", id=live_b["id"], title="Retitled live")
    Session(target).page("Taken", content="Theirs")
    session = Session(site)
    session("update_page", id=a["id"], content="New")
    session("update_page", id=b["id"], content="New")
    session("update_page", id=c["id"], content=f'<a href="{only_here["link"]}">Go</a>')
    session("update_page", id=only_here["id"], title="Renamed")
    session.page("Taken", content="Ours")
    session(
        "update_post", id=1, categories=[], tags=["x"], create_missing_terms=True, meta={"api_key": "s3cret"}
    )
    session("update_comment", id=1, content="Edited")
    before = state(live)

    check = session.check(target)

    assert check.status == "conflict"
    first, second = check.conflicts
    assert (first.field, first.later.before, first.later.after) == ("content", "Old", "Edited live")
    assert second.message == 'The target already has another page "taken".'
    assert sorted(one.message for one in check.refused) == [
        '"api_key" holds a secret, which is never carried to another site.',
        "Each site has its own comments.",
        'The target has no page "only-here".',
        'The target has no page "only-here". Its field "content" refers to that.',
    ]
    assert state(live) == before
    skip = [one.object for one in check.conflicts + check.refused]

    live.add_user("author", "author")
    assert "author may not edit page" in str(session.check(live.connect(user="author"), *skip).refused)
    with pytest.raises(RespiraError, match="made on this site"):
        session.check(site)
    # The target checks again as it writes.
    promotion = Promotion(site, target, session.id, skip)
    promotion.check()
    edit = Session(target)
    edit("update_page", id=live_b["id"], content="Meanwhile")
    assert promotion.run(promotion.arguments()).error.code == "respira_promotion_conflict"
    target.restore(edit.id)
    session.promote(target, *skip)
    page = Session(target)("read_page", id=live_b["id"])
    assert (page["title"], page["content"]) == ("Retitled live", "New")


def test_a_playbook_made_on_staging_finds_the_targets_own_objects(wordpress, site, live, target):
    def furnish(call):
        return call.page("About"), call("upload_media", file=PNG, filename="logo.png")

    (about, logo), (live_about, live_logo) = on_both(site, target, furnish)
    tea, _ = on_both(site, target, lambda call: call("create_term", taxonomy="category", name="Tea"))
    session = Session(site)
    content = IMAGE.format(id=logo["id"], src=logo["url"]) + f'<a href="{wordpress.url}/shop/">Shop</a>'
    session("update_page", id=about["id"], title="About us", slug="who", content=content)
    session("update_option", option="page_on_front", value=about["id"])
    menu = session("create_menu", name="Main")["id"]
    session("create_menu_item", menu_id=menu, title="Go", object_type="category", object_id=tea["id"])
    session("update_post", id=1, content="[form id=1]")

    original = session_original(site, session.id)
    definition, _ = original.playbook([])
    assert original.remarks[0].endswith("stops on a site where they mean something else: form.id 1.")

    assert wordpress.url not in json.dumps(definition)
    target.create(definition)
    assert target.run(definition["id"], {}).status == "succeeded"
    assert live.php("return wp_get_nav_menu_items( 'main' )[0]->url;") == f"{live.url}/category/tea/"
    page = Session(target)("read_page", id=live_about["id"])
    image = IMAGE.format(id=live_logo["id"], src=live_logo["url"])
    image = image.replace(f'"width":{live_logo["id"]}', f'"width":{logo["id"]}')
    assert (page["title"], page["content"]) == ("About us", f'{image}<a href="{live.url}/shop/">Shop</a>')
    assert Session(target)("read_page", id=about["id"])["title"].startswith("Terms")
    assert live.php("return (int) get_option( 'page_on_front' );") == live_about["id"]


def test_templates_navigation_and_a_reviewed_copy(wordpress, site, live, target):
    visit(wordpress.url)
    contact, live_contact = on_both(site, target, lambda call: call.page("Contact", content="Old"))
    copy = Session(site)("create_page_duplicate", id=contact["id"])["id"]
    Session(site)("update_page", id=copy, content="Ring us")
    session = Session(site)
    session("apply_duplicate", id=copy)
    logo = session("upload_media", file=PNG, filename="logo.png")
    footer = IMAGE.format(id=logo["id"], src=logo["url"])
    session("update_site_template", id="footer", kind="template_part", content=footer)
    session("upsert_navigation_item", label="Talk", page_id=contact["id"], replace_page_list=True)
    Session(target)("update_global_styles", styles={"color": {"text": "#123456"}})
    session("update_global_styles", styles={"color": {"background": "#fff8e7"}})
    session("update_additional_css", css=f".hero {{ background: url({logo['url']}) }}")
    session("delete_page", id=2)
    before = state(live)

    run = session.promote(target)

    page = visit(f"{live.url}/contact/").text
    assert all(text in page for text in ("Ring us", "#123456", "#fff8e7", f"url({live.url}"))
    assert visit(f"{live.url}/sample-page/").status_code == 404
    assert wordpress.url not in page
    assert re.search(rf'href="{live.url}/contact/"[^>]*><span[^>]*>Talk<', page)
    assert re.search(rf'<footer.*src="{live.url}[^"]+/logo.png"', page, re.S)
    (item,) = Session(target)("get_site_navigation")["items"]
    assert item["page_id"] == live_contact["id"]
    assert target.restore(run.session_id).status == "restored"
    assert state(live) == before


def test_the_manuals_examples_and_a_proposed_promotion(
    wordpress, site, live, target, cli, tmp_path, monkeypatch
):
    add_site(SavedSite("staging", str(wordpress.path)))
    add_site(SavedSite("live", str(live.path)))
    script = example("docs/copies.md", "respira_apply_duplicate")
    run_script(script, tmp_path, wordpress.env | {"RESPIRA_SITE": wordpress.url})
    Session(target)("update_page", id=2, content="New opening hours")
    assert "New opening hours" in visit(f"{wordpress.url}/?page_id=2").text
    session = Session(site)
    session("update_page", id=2, content="Closed on Sundays")
    run_script(
        example("docs/promotion.md", "--from staging"),
        tmp_path,
        os.environ | wordpress.env | {"SESSION": session.id},
    )
    assert "Closed on Sundays" in visit(f"{live.url}/?page_id=2").text

    session = Session(site)
    logo = session("upload_media", file=PNG, filename="logo.png")
    session("update_page", id=2, content=IMAGE.format(id=logo["id"], src=logo["url"]))
    words = ("promote", session.id, "--from", "staging", "--to", "live", "--propose", "--json")
    proposal = json.loads(cli(*words, expect=0).stdout)["proposal_id"]
    live.add_user("agent", "editor")
    proposals.set_review(target, "agent", required=True)
    add_site(SavedSite("gated", str(live.path), user="agent"))
    unasked = cli("promote", session.id, "--from", "staging", "--to", "gated", "--json", expect=0)
    assert unasked.json["status"] == "proposed"
    assert "logo.png" not in visit(f"{live.url}/?page_id=2").text
    cli("approve", proposal, "--site", "live", expect=0)
    assert re.search(rf'src="{live.url}[^"]+/logo.png"', visit(f"{live.url}/?page_id=2").text)

    session = Session(site)
    session("update_page", id=2, excerpt="Ours")
    carry = Promotion.arguments

    def carry_slowly(promotion):
        Session(target)("update_page", id=2, excerpt="Theirs")
        return carry(promotion)

    monkeypatch.setattr(Promotion, "arguments", carry_slowly)
    monkeypatch.setenv("PATH", live.env["PATH"])
    for options in ((), ("--propose",)):
        Session(target)("update_page", id=2, excerpt="")
        words = ("promote", session.id, "--from", "staging", "--to", "live", "--json", *options)
        late = CliRunner().invoke(root, words, obj=Invocation(json=True))
        assert late.exit_code == 3, (late.output, late.exception)
        assert live.php("return get_post( 2 )->post_excerpt;") == "Theirs"


def test_content_that_the_target_cannot_show_is_refused(wordpress, site, live, target):
    plugin = """add_shortcode( 'hours', fn() => 'Open late' );
        $map = array( 'render_callback' => fn() => 'A map' );
        add_action( 'init', fn() => register_block_type( 'acme/map', $map ) );"""
    wordpress.mu_plugin("acme", plugin)
    session = Session(site)
    session("update_post", id=1, content="[hours] [sic]")
    session("update_page", id=2, content="<!-- wp:acme/map /-->")

    shortcode, block = session.check(target).refused
    assert ('shortcode "hours"' in shortcode.message, 'block "acme/map"' in block.message) == (True, True)

    live.mu_plugin("acme", plugin)
    session.promote(live.connect())
    assert "Open late [sic]" in visit(f"{live.url}/hello-world/").text
