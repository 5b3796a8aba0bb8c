"""What people see of a session: its diff, its audit trail, its expiry. And what they must never see."""

import json
from datetime import timedelta

import pytest

from respira_tui.errors import RespiraError
from tests.support.playbooks import attempt, new_post, playbook, restore, run, step


@pytest.fixture
def wp(wordpress):
    return wordpress


def summary(changes):
    return {
        change.label: (change.action, {f.name: (f.before, f.after) for f in change.fields})
        for change in changes
    }


WORK = (
    step("update_post", id=1, title="About", tags=["News"], create_missing_terms=True, meta={"price": 5}),
    step("update_option", option="blogname", value="Renamed"),
    new_post("Fresh", type="page"),
)


def test_diff_speaks_of_objects_and_fields(site):
    assert summary(site.all_changes(run(site, *WORK).session_id)) == {
        'Post 1 "About"': (
            "updated",
            {"title": ("Hello world!", "About"), "meta price": (None, "5"), "tags": (None, "News")},
        ),
        'Tag 2 "News"': ("created", {"name": (None, "News"), "slug": (None, "news")}),
        "Option blogname": ("updated", {"value": ("Test Site", "Renamed")}),
        'Page 5 "Fresh"': ("created", {"title": (None, "Fresh"), "status": (None, "draft")}),
    }


def test_diff_tells_when_a_new_post_is_due(site):
    (change,) = site.all_changes(run(site, new_post(status="future", date="2040-03-13")).session_id)
    assert {field.name: field.after for field in change.fields}["date"] == "2040-03-13 00:00:00"


def test_preview_shows_the_same_and_writes_nothing(wp, site):
    wp.mu_plugin(
        "chatty",
        """add_filter( 'post_link', function ( $link ) {
            update_option( 'seen', microtime() ); wp_mail( 'a@example.test', 'Seen', '' ); return $link;
        } );""",
    )
    later = step("update_post", id="{{post.id}}", title="Again")
    saved = site.create(playbook(*WORK, new_post(capture="post", tags=["News"]), later))
    wp.sql("DELETE FROM wp_options WHERE option_name = 'seen'")

    def everything():
        return {name: rows for name, rows in wp.db.tables().items() if name != "wp_usermeta"}

    before = everything()
    preview = site.preview(saved.id, {})
    assert (everything(), wp.mail()) == (before, [])
    assert preview.status == "succeeded"
    shown = summary(preview.changes)
    assert shown['Post 1 "Hello world!"'][1]["title"] == ("Hello world!", "About")
    assert shown["Option blogname"] == ("updated", {"value": ("Test Site", "Renamed")})
    assert shown['New page "Fresh"'][0] == shown['New tag "News"'][0] == "created"
    assert preview.steps[-1].args["id"] == "‹known after the run›"


def test_preview_fails_where_the_run_would(site):
    preview = site.preview(playbook(new_post(), step("update_post", id=999, title="x")), {})
    assert (preview.status, preview.error.code) == ("failed", "respira_post_not_found")


def test_the_audit_trail(wp):
    site = wp.connect("ssh", client="cli")
    definition = playbook(new_post("{{input.name}}"), inputs={"name": {"type": "string"}})
    site.create(definition)
    site.update(definition["id"], {"label": "Second"})
    session = site.session(site.run(definition["id"], {"name": "Ada"}).session_id[:6])
    assert (session.user, session.door, session.client, session.label) == ("admin", "ssh", "cli", "Second")
    (only,) = session.runs
    assert (only.playbook, only.version, only.inputs) == (definition["id"], 2, {"name": "Ada"})
    assert [(one.tool, one.status, one.ms > 0) for one in only.steps] == [
        ("respira_create_custom_post", "succeeded", True)
    ]


@pytest.mark.parametrize("schema", [{"writeOnly": True}, {"format": "password"}])
def test_secrets_appear_nowhere(wp, site, on_save, schema):
    secret, stored_key = "s3cr&t <Value>", "sk_live_1234567"
    wp.php(
        "update_option( 'shop', array( 'mode' => 'test', 'api_key' => $key ) ); update_option( 'crm_token', $key );",
        key=stored_key,
    )
    on_save("wp_set_password( 'another', 1 ); wp_mail( 'a@example.test', get_post( $id )->post_title, '' );")
    steps = (
        new_post("Code {{input.code}}", content="<p>{{input.code | upper}}</p>"),
        step("update_option", option="plain", value="{{input.code}}"),
        step("update_option", option="shop", value={"mode": "live", "api_key": stored_key + "8"}),
        step("get_option", "token", option="crm_token"),
        step("update_option", option="crm_token", value="{{token.value}}9"),
    )
    options = {"inputs": {"code": {"type": "string"} | schema}, "returns": {}}
    args, events = {"code": secret}, []
    saved = site.create(playbook(*steps, **options))
    shown = [site.preview(saved.id, args), good := site.run(saved.id, args, on_progress=events.append)]
    shown.append(attempt(site, step("update_post", id=1, tags=["{{input.code}}"]), args=args, **options))
    shown.append(attempt(site, new_post(content="{{input.code}}"), args=args, **options))
    shown.append(restore(site, good.session_id))
    for session in site.sessions(all=True):
        shown += [site.session(session.id), site.changes(session.id)]

    text = json.dumps([one.model_dump(mode="json") for one in shown + events]).lower()
    assert "live" in text
    for leak in ("s3cr", "<value>", stored_key, "$wp$", "$2y$"):
        assert leak not in text


def test_sessions_expire_unless_pinned(wp, site):
    old, pinned = (run(site, new_post()).session_id for _ in range(2))
    session = site.session(old)
    assert session.expires_at - session.ended_at == timedelta(days=30)
    assert site.pin(pinned).expires_at is None
    wp.sql("UPDATE wp_respira_tui_sessions SET active_at = active_at - 31 * 86400")

    new = run(site, new_post()).session_id
    assert [session.id for session in site.sessions()] == [new, pinned]
    assert len(wp.sql("SELECT DISTINCT session FROM wp_respira_tui_log")) == 2
    with pytest.raises(RespiraError, match="no session") as refusal:
        site.restore(old)
    assert "30 days" in refusal.value.hint
    restore(site, pinned)


def test_sessions_page_newest_first(site):
    ids = [site.call("respira_update_post", {"id": 1, "title": title}).session_id for title in "abc"]
    assert [session.id for session in site.sessions(limit=2)] == ids[:0:-1]
    assert [session.id for session in site.sessions(before=ids[1])] == ids[:1]
    assert site.call("respira_read_post", {"id": 1}).session_id is None


def test_deactivating_loses_nothing(wp, site):
    before = wp.dump()
    session_id = run(site, new_post()).session_id
    wp.wp("plugin", "deactivate", "respira-tui-bridge")
    assert [len(wp.connect("local").playbooks()), wp.connect("local").sessions()[0].id] == [1, session_id]
    wp.wp("plugin", "activate", "respira-tui-bridge")
    restore(site, session_id)
    assert wp.dump()["wp_posts"] == before["wp_posts"]


def test_an_older_bridge_reads_but_does_not_write(wp, site):
    outcome = run(site, new_post())
    wp.php("update_option( 'respira_tui_schema', 99 );")
    assert len(site.sessions()) == 1
    for write in (
        lambda: site.run(outcome.playbook, {}),
        lambda: site.restore(outcome.session_id),
        lambda: site.create(playbook(new_post())),
    ):
        with pytest.raises(RespiraError, match="schema 99"):
            write()
