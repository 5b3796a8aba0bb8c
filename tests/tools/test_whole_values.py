"""Values that WordPress would bend as it saves them."""

import httpx

from tests.support.checked import PNG
from tests.support.playbooks import new_post, run

COTTON = "%100 Pamuk"


def test_a_percent_sign_is_no_escape(wordpress, site):
    wordpress.php("update_option( 'permalink_structure', '/%postname%/' ); delete_option( 'rewrite_rules' );")
    made = run(
        site,
        new_post(COTTON, "titled", status="publish"),
        new_post("Two", "slugged", status="publish", slug='{{"%80 indirim %c4%b1" | slug}}'),
    ).result
    image = site.call("respira_upload_media", {"file": PNG, "filename": "a.png", "alt": COTTON}).result
    menus = [site.call("respira_upsert_menu", {"name": COTTON}).result for _ in range(2)]

    assert [post["slug"] for post in made.values()] == ["100-pamuk", "80-indirim-%c4%b1"]
    assert COTTON in httpx.get(made["titled"]["link"], trust_env=False).text
    assert f'alt="{COTTON}"' in wordpress.php("return wp_get_attachment_image( $id );", id=image["id"])
    assert [menu["created"] for menu in menus] == [True, False]
    assert wordpress.php("return array_column( wp_get_nav_menus(), 'name' );") == [COTTON]


def test_a_live_post_keeps_its_address_beside_a_draft_with_its_slug(wordpress, site):
    run(site, new_post(slug="hello-world"))

    site.call("respira_update_post", {"id": 1, "title": "Hi", "status": "publish"})

    assert wordpress.php("return array( get_the_title( 1 ), get_post( 1 )->post_name );") == [
        "Hi",
        "hello-world",
    ]


def test_a_menu_is_not_taken_for_another_nor_a_word_for_a_host(any_tools):
    menu = any_tools("upsert_menu", name="Menü")["id"]

    other = any_tools.site.call("respira_upsert_menu", {"name": "Menu"})

    # Whether the two can both exist depends on the database.
    if other.error:
        assert 'for the menu "Menü"' in other.error.message
    else:
        assert other.result["id"] != menu
        any_tools.site.restore(other.session_id)
    assert "/about" in any_tools.refused("create_menu_item", menu_id=menu, title="About", url="about").hint


def test_a_setting_means_what_was_typed(tools, wordpress):
    wordpress.php("update_option( 'comment_moderation', 1 ); update_option( 'blog_public', 0 );")
    for name, value in {"comment_moderation": "false", "blog_public": "yes"}.items():
        tools("update_option", option=name, value=value)

    code = """
        $is_moderated = (bool) get_option( 'comment_moderation' );
        return array( $is_moderated, wp_robots_noindex( array() ) );"""
    assert wordpress.php(code) == [False, []]
    for name, value in {"posts_per_page": "ten", "show_on_front": "pgae", "start_of_week": "Monday"}.items():
        assert f'"{name}"' in tools.refused("update_option", option=name, value=value).message
    assert (
        "no page" in tools.refused("update_option", option="page_on_front", value=99, foreseen=False).message
    )


def test_json_on_the_command_line_keeps_an_option_an_array(wordpress, cli):
    wordpress.php("update_option( 'mine', array( 'a' => 0 ) );")

    cli(
        "call",
        "respira_update_option",
        "--arg",
        "option=mine",
        "--arg",
        'value={"a":1}',
        on=wordpress,
        expect=0,
    )

    assert wordpress.php("return get_option( 'mine' );") == {"a": 1}
