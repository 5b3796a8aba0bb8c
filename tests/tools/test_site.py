from tests.support.checked import AWKWARD

FORBIDDEN = "respira_insufficient_permissions"


def test_options_keep_their_values(any_tools):
    for name, value in {"blogname": AWKWARD, "mine": {"list": [AWKWARD, 1, True]}}.items():
        assert any_tools("update_option", option=name, value=value)["updated"]
        assert any_tools("get_option", option_name=name)["value"] == value
        assert not any_tools("update_option", key=name, value=value)["updated"]
    any_tools("update_option", option="mine_api_key", value="hunter22")

    assert [entry["value"] for entry in any_tools("list_options", search="mine_")["options"]] == ["••••••"]
    assert any_tools.refused("update_option", option="mine", value="x").code == "respira_option_type_change"
    assert any_tools("update_option", option="mine", value="x", allow_type_change=True)["value"] == "x"
    assert any_tools.refused("update_option", option="SiteURL", value="x").code == "respira_option_locked"
    assert (
        any_tools.refused("update_option", option="timezone_string", value="Mars").code
        == "respira_write_failed"
    )


def test_the_site_and_its_users(tools, wordpress, as_role):
    editor = as_role("editor")

    context = tools("get_site_context", detail="full")
    assert (context["site_name"], context["home_url"]) == ("Test Site", wordpress.url)
    assert [plugin["slug"] for plugin in context["active_plugins"]] == ["respira-tui-bridge"]
    assert tools("get_site_context", site=editor)["active_plugins"] == []
    (user,) = tools("list_users", role="editor", search="edit")["users"]
    assert (user["username"], user["email"]) == ("editor", "editor@example.test")
    assert tools("get_user", id=user["id"]) == user
    assert tools("list_users", per_page=1, page=2)["users"] == [user]
    for tool in ("list_users", "list_options", "list_plugins", "list_themes", "list_updates", "purge_cache"):
        assert tools.refused(tool, site=editor).code == FORBIDDEN


def test_pending_updates_are_those_that_wordpress_has_heard_of(tools, wordpress):
    (theme,) = tools("list_themes", status="active")["themes"]
    (plugin,) = tools("list_plugins", status="active")["plugins"]
    offers = """
        $offer = fn ( $to ) => (object) array( 'last_checked' => 86400, 'response' => $to );
        $newer = (object) array( 'new_version' => '99', 'current' => '98' );
        set_site_transient( 'update_plugins', $offer( array( $plugin => $newer ) ) );
        set_site_transient( 'update_themes', $offer( array( $theme => array( 'new_version' => '0.1' ) ) ) );
        set_site_transient( 'update_core', (object) array( 'updates' => array( $newer ) ) );"""
    wordpress.php(offers, plugin=plugin["file"], theme=theme["slug"])

    found = tools("list_updates")

    assert [(update["kind"], update["new_version"]) for update in found["updates"]] == [
        ("core", "98"),
        ("plugin", "99"),
    ]
    assert found["checked_at"] == "1970-01-02T00:00:00"


def test_a_purge_reaches_the_page_cache_but_not_in_a_preview(tools, wordpress):
    log = wordpress.content / "purges.txt"
    cache = f"""
        function rocket_clean_post( $id ) {{ file_put_contents( '{log}', "$id ", FILE_APPEND ); }}
        function rocket_clean_domain() {{ rocket_clean_post( 'all' ); }}"""
    wordpress.mu_plugin("cache", cache)

    assert tools("purge_cache", post_id=2)["purged"] == ["rocket_clean_post"]
    assert tools("purge_cache")["scope"] == "site"
    assert log.read_text() == "2 all "
    assert "needs a" in tools.refused("purge_cache", scope="post").message
