"""Who may do what, on every door."""

import json
import subprocess

import httpx
import pytest

from respira_tui.errors import RespiraError
from tests.support.playbooks import attempt, new_post, playbook, restore, run, step

ROLES = ("subscriber", "author", "editor", "administrator")
DRAFT = playbook(new_post()) | {"id": "draft"}
FOREIGN = playbook(step("update_post", id=1, excerpt="{{now}}")) | {"id": "foreign"}
SETTING = playbook(step("update_option", option="blogname", value="{{now}}")) | {"id": "setting"}


@pytest.fixture
def wp(wordpress):
    for role in ROLES:
        wordpress.add_user(role, role)
    for definition in (DRAFT, FOREIGN, SETTING):
        wordpress.connect().create(definition)
    return wordpress


def succeeds(outcome):
    if outcome.error:
        raise RespiraError(outcome.error.code, outcome.error.message)
    return outcome


def own(site):
    return site.run("draft", {}).session_id


# Each operation, and the least role that may do it. `theirs` is another administrator's session.
OPERATIONS = {
    "list": ("author", lambda site, theirs: site.playbooks()),
    "get": ("author", lambda site, theirs: site.playbook("draft")),
    "catalogue": ("author", lambda site, theirs: site.catalogue),
    "validate": ("author", lambda site, theirs: site.validate(DRAFT)),
    "create": ("administrator", lambda site, theirs: site.create(playbook(new_post()))),
    "update": ("administrator", lambda site, theirs: site.update("draft", {"label": "Mine"})),
    "run": ("author", lambda site, theirs: succeeds(site.run("draft", {}))),
    "edit another's post": ("editor", lambda site, theirs: succeeds(site.run("foreign", {}))),
    "preview that": ("editor", lambda site, theirs: succeeds(site.preview("foreign", {}))),
    "write an option": ("administrator", lambda site, theirs: succeeds(site.run("setting", {}))),
    "read an option": (
        "administrator",
        lambda site, theirs: site.call("respira_get_option", {"option": "home"}),
    ),
    "read own session": ("author", lambda site, theirs: site.changes(own(site))),
    "restore own session": ("author", lambda site, theirs: restore(site, own(site))),
    "force": ("administrator", lambda site, theirs: site.restore(own(site), force=True)),
    "undo a restore": (
        "administrator",
        lambda site, theirs: site.restore(site.restore(own(site)).session_id),
    ),
    "read another's session": ("administrator", lambda site, theirs: site.session(theirs)),
    "diff it": ("administrator", lambda site, theirs: site.changes(theirs)),
    "follow it": ("administrator", lambda site, theirs: site.request("GET", f"/runs/{theirs}/progress")),
    "repeat its id": ("administrator", lambda site, theirs: site.run("draft", {}, run_id=theirs)),
    "cancel it": ("administrator", lambda site, theirs: site.cancel(theirs)),
    "pin it": ("administrator", lambda site, theirs: site.pin(theirs)),
    "restore it": ("administrator", lambda site, theirs: site.restore(theirs)),
    "delete": ("administrator", lambda site, theirs: site.delete("setting")),
}


def from_role(least):
    return list(ROLES[ROLES.index(least) :])


def test_roles_by_operations(wp, kind):
    theirs = own(wp.connect())
    allowed = {name: [] for name in OPERATIONS}
    for role in ROLES:
        site = wp.connect(kind, user=role)
        for name, (_, operation) in OPERATIONS.items():
            try:
                operation(site, theirs)
                allowed[name].append(role)
            except RespiraError as refusal:
                allowed[name] += [] if refusal.code == "respira_insufficient_permissions" else [refusal.code]
    assert allowed == {name: from_role(least) for name, (least, _) in OPERATIONS.items()}


def test_roles_on_the_wp_command(wp, tmp_path):
    (tmp_path / "label.json").write_text('{"label": "Mine"}')
    theirs = own(wp.connect())
    commands = {
        ("list",): "author",
        ("run", "foreign"): "editor",
        ("update", "draft", str(tmp_path / "label.json")): "administrator",
        ("restore", theirs): "administrator",
    }
    for command, least in commands.items():
        results = {
            role: subprocess.run(
                [wp.wp_command, f"--path={wp.path}", f"--user={role}", "respira", *command],
                capture_output=True,
            )
            for role in ROLES
        }
        assert [role for role, result in results.items() if result.returncode == 0] == from_role(least)
        assert all(b"may not" in result.stderr for result in results.values() if result.returncode)


def test_roles_on_the_ability(wp):
    for playbook_id, least in {"draft": "author", "foreign": "editor", "setting": "administrator"}.items():
        route = {"rest_route": f"/wp-abilities/v1/abilities/respira-playbooks/{playbook_id}/run"}
        logins = {"anonymous": None} | {role: (role, wp.password(role)) for role in ROLES}
        replies = {
            role: httpx.post(wp.url, params=route, json={"input": {}}, auth=auth)
            for role, auth in logins.items()
        }
        assert [role for role, reply in replies.items() if reply.is_success] == from_role(least)


def test_nothing_is_open_to_anonymous_callers(wp):
    before = wp.dump()
    for method, path in (("GET", "/playbooks"), ("POST", "/runs"), ("GET", "/sessions"), ("GET", "/site")):
        request = {"method": method, "path": path, "body": {"playbook": "draft"}}
        reply = httpx.post(
            wp.url, params={"rest_route": "/respira-tui/v1/call", "call": "0" * 32}, json=request
        )
        assert reply.status_code == 401
    assert wp.dump() == before


def test_people_list_only_their_own_sessions(wp):
    own(wp.connect())
    author = wp.connect(user="author")
    assert [own(author)] == [session.id for session in author.sessions()]


def set_role(wp, login, role):
    wp.php("get_user_by( 'login', $login )->set_role( $role );", login=login, role=role)


@pytest.mark.parametrize(
    ("role", "playbook_id", "demoted"),
    [("editor", "foreign", "author"), ("administrator", "setting", "editor")],
)
def test_an_owner_who_lost_the_right_loses_the_session(wp, role, playbook_id, demoted):
    site = wp.connect("local", user=role)
    session_id = succeeds(site.run(playbook_id, {})).session_id
    set_role(wp, role, demoted)
    for operation in (site.changes, site.restore):
        with pytest.raises(RespiraError, match="may not"):
            operation(session_id)


def test_an_owners_restore_rechecks_publishing_and_html(wp):
    content = "<iframe src='https://example.test'></iframe>"
    post_id = wp.php(
        """return wp_insert_post( array( 'post_title' => 'T', 'post_status' => 'publish', 'post_content' => $content,
            'post_author' => get_user_by( 'login', 'author' )->ID ) );""",
        content=content,
    )
    site = wp.connect(user="author")
    rewritten = site.call("respira_update_post", {"id": post_id, "content": "Plain"}).session_id
    unpublished = site.call("respira_update_post", {"id": post_id, "status": "draft"}).session_id
    with pytest.raises(RespiraError, match="unfiltered_html"):
        site.restore(rewritten)
    set_role(wp, "author", "contributor")
    with pytest.raises(RespiraError, match="publish_posts"):
        site.restore(unpublished)


def test_an_owner_sees_no_values_of_options(wp, on_save):
    on_save("update_option( 'licence_holder', 'Private Ltd' );")
    site = wp.connect(user="author")
    changes = site.changes(own(site))
    assert "Option licence_holder" in [change.label for change in changes.changes]
    assert "Private" not in json.dumps(changes.model_dump())


@pytest.mark.parametrize(
    "option",
    ["siteurl", "HOME", "active_plugins", "wp_user_roles", "default_role", "users_can_register", "respira_tui_schema", "sïteurl", "home "],
)  # fmt: skip
def test_no_step_writes_a_locked_option(wordpress, option):
    site, before = wordpress.connect(), wordpress.dump()
    through_input = step("update_option", option="{{input.name}}", value="1")
    outcome = attempt(site, through_input, inputs={"name": {"type": "string"}}, args={"name": option})
    assert outcome.error.code in ("respira_option_locked", "respira_invalid_args")
    assert wordpress.dump() == before


def test_no_flag_puts_a_structure_where_wordpress_needs_text(wordpress):
    args = {"option": "date_format", "value": ["x"], "allow_type_change": True}
    assert wordpress.connect().call("respira_update_option", args).error.code == "respira_option_type_change"


def test_a_locked_option_is_refused_at_save(wordpress):
    with pytest.raises(RespiraError, match="lock people out"):
        run(wordpress.connect(), step("update_option", option="siteurl", value="x"))
