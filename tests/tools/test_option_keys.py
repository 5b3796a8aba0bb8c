"""One key of an option that holds many."""


def test_one_key_changes_and_keeps_its_type_and_its_neighbours(wordpress, tools):
    code = (
        "update_option( 'shop', array( 'on' => true, 'a.b' => array( 'n' => 1 ), 'o' => (object) array() ) );"
    )
    wordpress.php(code)

    tools("update_option", option="shop", path="on", value="false")
    tools("update_option", option="shop", path="a\\.b.n", value="25")
    tools("update_option", option="shop", path="smtp.password", value="hunter2-secret")

    assert "had no smtp.password" in tools.notes[0]
    seen = [tools.preview, tools.site.session(tools.last.session_id), *tools.changes]
    assert [one for one in seen if "hunter2" in one.model_dump_json()] == []
    expected = {"on": False, "a.b": {"n": 25}, "o": {}, "smtp": {"password": "hunter2-secret"}}
    assert wordpress.php("return get_option( 'shop' );") == expected
    assert tools("get_option", option="shop", path="a\\.b.n")["value"] == 25
    assert not tools("update_option", option="shop", path="on", value=False)["updated"]
    assert tools("update_option", option="shop", path="a\\.b", value='{"n": 3}')["value"] == {"n": 3}
    assert "smtp" in tools.refused("get_option", option="shop", path="smpt").hint
    for option, path in (
        ("shop", "o.x"),
        ("shop", "on.x.y."),
        ("shop", "smtp"),
        ("blogname", "x"),
        ("cron", "x"),
    ):
        assert tools.refused("update_option", option=option, path=path, value=1)


def test_a_restore_keeps_a_later_change_to_another_key(wordpress, site):
    wordpress.php("update_option( 'shop', array( 'a' => 1, 'b' => 1 ) );")
    run = site.call("respira_update_option", {"option": "shop", "path": "a", "value": "2"})
    site.call("respira_update_option", {"option": "shop", "value": '{"a": 2, "b": 3}'})

    assert site.restore(run.session_id).status == "restored"

    assert wordpress.php("return get_option( 'shop' );") == {"a": 1, "b": 3}
