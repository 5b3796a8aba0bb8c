"""Each way round the gate, for each role, on each transport."""

import json
import subprocess

import httpx
import pytest

from respira_tui.site import proposals, schedules
from respira_tui.site.proposals import approve, propose
from tests.support.playbooks import new_post, playbook, step
from tests.support.refusals import refusal
from tests.ui.scenes import retitle

ROLES = ("author", "editor", "administrator")
BOUND, BARRED = "respira_review_required", "respira_insufficient_permissions"
NEW = {"type": "post", "title": "New"}


@pytest.fixture
def gate(wordpress, site):
    """A user of each role under review, a session that each made before, and a playbook."""
    site.create(playbook(new_post(), id="add"))
    site.create(playbook(step("list_posts", "found"), id="look"))
    site.create(playbook(new_post(), id="gone"))
    site.create(playbook(step("run_playbook", playbook="gone"), id="caller"))
    site.delete("gone")
    sessions = {}
    for role in ROLES:
        wordpress.add_user(role, role)
        sessions[role] = wordpress.connect(user=role, client="mcp").run("add", {}).session_id
        proposals.set_review(site, role, required=True)
    return sessions


def test_our_own_connections(wordpress, site, gate, kind):
    theirs = propose(site, playbook="add", args={}).id
    daily = schedules.add(site, playbook="add", cron="@daily").id
    schedules.pause(site, daily)
    before, booked = wordpress.dump(), schedules.listed(site).schedules
    for role in ROLES:
        user = wordpress.connect(kind, user=role)
        assert user.info.user.under_review
        written = [
            user.run("add", {}),
            user.call("respira_create_custom_post", NEW, session_id=gate[role]),
            user.call("respira_run_playbook", {"playbook": "add"}),
            user.call("respira_invoke_ability", {"ability": "respira-playbooks/add"}),
        ]
        assert {run.status for run in written} == {"proposed"}, role
        assert user.run("look", {}).result["found"]["total"] > 0
        assert "<p>Hi</p>" in user.request("POST", "/markdown", text="Hi")["content"]
        managing = BOUND if role == "administrator" else BARRED
        for expected, method, path, body in [
            (BOUND, "POST", f"/proposals/{written[0].id}/approve", {}),
            (BOUND, "POST", f"/proposals/{theirs}/approve", {}),
            (BOUND, "POST", f"/proposals/{theirs}/reject", {}),
            (BOUND, "PUT", "/review", {"user": role, "required": False}),
            (BOUND, "POST", f"/sessions/{gate[role]}/restore", {}),
            (BOUND, "POST", f"/sessions/{gate[role]}/cancel", {}),
            (
                BOUND,
                "POST",
                "/batches",
                {"playbook": "add", "session": "a-session", "rows": [{"id": "a-row-id"}]},
            ),
            (BOUND, "POST", "/schedules", {"playbook": "add", "at": "+1 minute"}),
            (BOUND, "POST", "/schedules", {"playbook": "add", "cron": "@hourly", "user": "admin"}),
            (BOUND, "POST", "/schedules", {"session": gate[role], "until": "+1 minute"}),
            (BOUND, "POST", f"/schedules/{daily}/resume", {}),
            (BOUND, "DELETE", f"/schedules/{daily}", {}),
            (BOUND, "PUT", "/abilities", {"names": ["core/get-site-info"], "enabled": True}),
            (managing, "PATCH", "/playbooks/add", {"changes": {"label": "Mine"}}),
            (managing, "PUT", "/playbooks/add", {"definition": playbook(new_post(), id="add")}),
            (managing, "POST", "/playbooks", {"definition": playbook(new_post(), id="gone")}),
            (managing, "DELETE", "/playbooks/add", {}),
        ]:
            assert refusal(user.request, method, path, **body).code == expected, (role, path)
    inside = {"method": "POST", "path": f"/proposals/{theirs}/approve", "body": {}}
    assert user.request("GET", "/site", also=inside)["also"]["body"]["code"] == BOUND
    assert user.save_all([{"replaces": "add", "definition": playbook(new_post(), id="add")}])[0].code == BOUND
    assert user.create(playbook(new_post(), id="unused")).version == 1
    lifted = user.call("respira_update_option", {"option": "respira_tui_review", "value": ""})
    assert lifted.error.code == "respira_option_locked"
    assert (wordpress.dump(), len(site.sessions(all=True))) == (before, len(ROLES))
    assert schedules.listed(site).schedules == booked


def test_abilities_respiras_routes_and_wp_cli(wordpress, site, gate):
    def send(role, method, route, body=None):
        auth = (role, wordpress.password(role))
        options = {"params": {"rest_route": route}, "json": body, "auth": auth, "timeout": 60}
        headers = {"X-Respira-Agent-Client": "cursor"}
        return httpx.request(method, wordpress.url, trust_env=False, headers=headers, **options).json()

    def wp(role, *args):
        command = [wordpress.wp_command, f"--path={wordpress.path}", f"--user={role}", "--allow-root"]
        return subprocess.run([*command, "respira", *args], capture_output=True, text=True)

    before, ability = wordpress.dump(), "/wp-abilities/v1/abilities/respira-playbooks/{}/run".format
    for role in ROLES:
        answers = [
            send(role, "POST", ability("add"), {"input": {}}),
            send(role, "POST", "/respira/v1/abilities/invoke", {"ability": "respira-playbooks/add"}),
            send(role, "POST", "/respira/v1/post-types/post/posts", {"title": "New"}),
            json.loads(wp(role, "run", "add").stdout),
        ]
        assert [(one["status"], bool(one["proposal_id"])) for one in answers] == [("proposed", True)] * 4
        assert proposals.get(site, answers[2]["proposal_id"]).author == f"{role} (cursor)"
        assert "found" in send(role, "POST", ability("look"), {"input": {}})
        restoring = {"session_id": gate[role]}
        assert send(role, "POST", "/respira/v2/snapshots/restore-session", restoring)["code"] == BOUND
    assert send(role, "PUT", "/respira/v1/playbooks/add", {"label": "Mine"})["code"] == BOUND
    assert BOUND in wp(role, "restore", gate[role]).stderr
    assert wordpress.dump() == before


def test_nobody_approves_what_they_could_not_run(wordpress, site, kind):
    for role in ("contributor", *ROLES):
        wordpress.add_user(role, role)
    users = {role: wordpress.connect(kind, user=role) for role in ("contributor", *ROLES)}
    # As on a network, where editors lack it.
    wordpress.php("get_role( 'editor' )->remove_cap( 'unfiltered_html' );")
    page = propose(site, tool="respira_update_post", args={"id": 1, "title": "New"}).id
    option = propose(site, tool="respira_update_option", args={"option": "blogname", "value": "New"}).id
    script = propose(site, tool="respira_update_page", args={"id": 2, "content": "<script>1</script>"}).id
    draft = propose(users["contributor"], tool="respira_create_custom_post", args=NEW).id
    retitle(wordpress, "Since")
    before = wordpress.dump()
    for role, proposal, expected in [
        ("contributor", page, BARRED),
        ("author", page, BARRED),
        ("author", draft, BARRED),
        ("editor", option, BARRED),
        ("editor", script, BARRED),
        ("editor", page, "respira_proposal_stale"),
        ("administrator", page, "respira_proposal_stale"),
    ]:
        assert refusal(approve, users[role], proposal).code == expected, (role, proposal)
    assert refusal(approve, wordpress.connect(client="mcp"), option).code == BOUND
    assert refusal(proposals.get, users["editor"], option).code == BARRED
    assert refusal(proposals.set_review, users["editor"], "author", required=True).code == BARRED
    assert refusal(proposals.set_review, site, "admin", required=True).code == "respira_review_of_self"
    seen = {role: len(proposals.listed(user)) for role, user in users.items()}
    assert (seen, wordpress.dump()) == (
        {"contributor": 1, "author": 0, "editor": 3, "administrator": 4},
        before,
    )
    assert users["editor"].restore(approve(users["editor"], draft).session_id).status == "restored"
    assert approve(users["administrator"], script).status == "succeeded"
