"""Creating, updating and offboarding users, judged by signing in."""

import json

import httpx
import pytest

from tests.support.checked import AWKWARD, playbook
from tests.support.refusals import refusal

PASSWORD = "it's a \\ long & secret one"


def sign_in(wordpress, login, password):
    form = {"log": login, "pwd": password}
    cookies = httpx.post(f"{wordpress.url}/wp-login.php", data=form).cookies
    return {cookie.name: cookie.value for cookie in cookies.jar}


def may_write(wordpress, cookies):
    return httpx.get(f"{wordpress.url}/wp-admin/edit.php", cookies=cookies).status_code == 200


def test_users_are_written_but_never_made_administrators(wordpress, tools):
    wordpress.php("add_role( 'boss', 'Boss', array( 'install_plugins' => true ) );")
    other = wordpress.add_user("other", "administrator")

    user = tools(
        "create_user", username="ann", email="ann@example.test", password=PASSWORD, display_name=AWKWARD
    )

    assert (user["role"], user["name"], wordpress.mail()) == ("subscriber", AWKWARD, [])
    tools("update_user", id=user["id"], role="editor", password=f"new {PASSWORD}")
    session = tools.site.session(tools.last.session_id)
    seen = json.dumps([one.model_dump(mode="json") for one in (tools.preview, session, *tools.changes)])
    assert ("secret one" in seen, "$2y$" in seen) == (False, False)
    tools("update_user", id=user["id"], role="editor", password=f"new {PASSWORD}", name=AWKWARD)
    assert tools.changes == []
    for code, args in (
        ("respira_role_refused", {"id": user["id"], "role": "administrator"}),
        ("respira_role_refused", {"id": user["id"], "role": "boss"}),
        ("respira_role_refused", {"id": other, "email": "me@example.test"}),
        ("respira_role_refused", {"id": 1, "role": "editor"}),
        ("respira_user_exists", {"id": user["id"], "email": "other@example.test"}),
    ):
        assert tools.refused("update_user", **args).code == code
    step = ("update_user", {"id": 2, "role": "administrator"})
    assert "can administer" in refusal(tools.site.create, playbook("raise", step)).message


def test_a_manager_of_users_stays_within_their_own_rights(wordpress, as_role):
    code = """
        $more = array_fill_keys( array( 'list_users', 'edit_users', 'promote_users' ), true );
        add_role( 'manager', 'Manager', get_role( 'author' )->capabilities + $more );"""
    wordpress.php(code)
    manager, user = as_role("manager"), wordpress.add_user("sam", "subscriber")

    for tool, args in (("update", {"id": user, "role": "editor"}), ("offboard", {"id": 1})):
        assert manager.call(f"respira_{tool}_user", args).error.code == "respira_insufficient_permissions"
    run = manager.call("respira_update_user", {"id": user, "role": "author"})
    assert (run.result["role"], manager.restore(run.session_id).status) == ("author", "restored")


def test_a_restored_offboarding_gives_back_the_role_but_no_old_session(wordpress, site):
    details = {"username": "ann", "email": "ann@example.test", "password": PASSWORD, "role": "editor"}
    user = site.call("respira_create_user", details).result["id"]
    cookies, key = sign_in(wordpress, "ann", PASSWORD), wordpress.password("ann")
    assert may_write(wordpress, cookies)

    run = site.call("respira_offboard_user", {"id": user})

    assert (run.result["roles"], len(run.effects)) == ([], 2)
    assert not may_write(wordpress, sign_in(wordpress, "ann", PASSWORD))
    assert site.restore(run.session_id).status == "restored"
    assert not may_write(wordpress, cookies)
    assert httpx.get(f"{wordpress.url}/?rest_route=/wp/v2/users/me", auth=("ann", key)).status_code == 401
    assert may_write(wordpress, sign_in(wordpress, "ann", PASSWORD))


@pytest.mark.parametrize("first", [("offboard_user", {}), ("update_user", {"password": "another long one"})])
def test_a_run_that_fails_signs_nobody_out(wordpress, site, first):
    details = {"username": "ann", "email": "ann@example.test", "password": PASSWORD, "role": "editor"}
    user = site.call("respira_create_user", details).result["id"]
    cookies, key = sign_in(wordpress, "ann", PASSWORD), wordpress.password("ann")
    steps = (first[0], {"id": user} | first[1]), ("update_post", {"id": 999, "title": "None"})

    run = site.run(site.create(playbook("leaves", *steps)).id, {})

    assert (run.status, [effect for effect in run.effects if effect.kind == "access"]) == ("failed", [])
    assert may_write(wordpress, cookies)
    assert httpx.get(f"{wordpress.url}/?rest_route=/wp/v2/users/me", auth=("ann", key)).status_code == 200
