"""Proposing, approving and rejecting, judged by the site's rows."""

import base64
import time

import httpx

from respira_tui.site import proposals
from respira_tui.site.proposals import approve, propose
from respira_tui.site.uploads import file_value
from tests.support.checked import AWKWARD, png
from tests.support.playbooks import new_post, playbook, restore, step
from tests.support.refusals import refusal
from tests.support.waiting import wait_until
from tests.ui.scenes import retitle, titles

STALE = "respira_proposal_stale"


def call(site, tool, /, **args):
    run = propose(site, tool=f"respira_{tool}", args=args)
    assert (run.status, run.session_id) == ("proposed", None), run.error
    return run.proposal_id


def steps(site, *steps, author=None, args=None, **more):
    saved = site.create(playbook(*steps, **more))
    run = propose(author or site, playbook=saved.id, args=args or {})
    assert run.status == "proposed", run.error
    return run.proposal_id


def stored(wordpress):
    """All that the bridge's tables say about proposals, decoded."""
    tables = wordpress.db.tables()
    parts = [base64.b64decode(row["data"]) for row in tables["wp_respira_tui_proposal_parts"]]
    return str(tables["wp_respira_tui_proposals"]).encode() + b"".join(parts)


def test_from_proposal_to_restore(any_wordpress):
    wordpress, site = any_wordpress, any_wordpress.connect()
    kim_id = wordpress.add_user("kim", "author")
    kim, before = wordpress.connect(user="kim"), wordpress.dump()
    content = "<p>At {{now}}</p><script>alert(1)</script>"
    saved = site.create(playbook(new_post("New", "post", content=content), returns={"id": "{{post.id}}"}))
    run = propose(kim, playbook=saved.id, args={}, reason=AWKWARD, agent="Claude")
    assert (wordpress.dump(), site.sessions()) == (before, [])

    (listed,) = proposals.listed(site)
    assert (listed.id, listed.author, listed.reason) == (run.proposal_id, "kim (Claude)", AWKWARD)
    # Into the next second, so that a `now` that went on would show.
    wait_until(lambda: time.time() > listed.created_at.timestamp() + 1)
    (shown,) = [f.after for f in proposals.get(site, listed.id[:6]).changes[0].fields if f.name == "content"]
    ran = approve(site, listed.id)
    post = wordpress.php("return get_post( $id );", id=ran.result["id"])
    assert (post["post_content"], int(post["post_author"])) == (shown, kim_id)
    assert "<script" not in shown

    (session,) = site.sessions()
    assert (session.user, session.proposed_by, session.agent) == ("admin", "kim", "Claude")
    answer = proposals.get(kim, listed.id)
    assert (answer.status, answer.session_id, answer.result) == ("approved", session.id, ran.result)
    assert refusal(approve, site, listed.id).code == "respira_proposal_decided"
    assert proposals.listed(site) == []
    restore(site, session.id)
    assert wordpress.dump() == before


def test_a_stale_proposal_shows_its_new_diff_and_runs_only_as_that(wordpress, site):
    proposal = call(site, "update_post", id=1, title="Proposed")
    site.call("respira_update_post", {"id": 1, "excerpt": "Another field"})
    retitle(wordpress, "A person's")
    fresh = proposals.new_diff(refusal(approve, site, proposal))
    assert (fresh.revision, fresh.changes[0].fields[0].before) == (2, "A person's")
    assert refusal(approve, site, proposal).code == STALE
    assert titles(wordpress) == ["A person's"]
    site.call("respira_update_post", {"id": 1, "excerpt": "Once more"})
    assert approve(site, proposal, 2).status == "succeeded"
    assert titles(wordpress) == ["Proposed"]

    site.create(playbook(new_post(), id="inner"))
    outer = steps(site, step("run_playbook", playbook="inner"))
    site.update("inner", {"description": "Edited"})
    assert "playbook has been edited" in refusal(approve, site, outer).message
    site.delete("inner")
    assert "would now fail" in refusal(approve, site, outer, 2).message

    site.call("respira_update_option", {"option": "mail", "value": {"host": "a", "password": "first-one"}})
    hidden = call(site, "update_option", option="mail", value={"host": "b", "password": "first-one"})
    site.call("respira_update_option", {"option": "mail", "value": {"host": "a", "password": "second-one"}})
    assert refusal(approve, site, hidden).code == STALE

    many = "<p>A teapot stands here, and a good many words stand after it in this paragraph.</p>" * 30
    site.call("respira_update_post", {"id": 1, "content": many})
    replacing = call(site, "find_replace", find="teapot", replace="kettle")
    site.call("respira_update_post", {"id": 1, "content": many + "<p>One more teapot.</p>"})
    fresh = proposals.new_diff(refusal(approve, site, replacing))
    assert fresh.changes[0].fields[0].after.endswith("… and 11 more")


def test_a_run_is_held_to_its_preview(wordpress, site):
    """A preview's reads do not see its writes, so each of these would do what nobody was shown."""
    site.call("respira_update_option", {"option": "switch", "value": "0"})
    before = wordpress.dump()
    flip = step("update_option", option="switch", value="2"), step("get_option", "read", option="switch")
    made = new_post("Harmless", "post", meta={"target": "2"})
    for hidden in [
        (*flip, step("update_page", id=2, title="Hidden") | {"when": "{{read.value}}"}),
        (*flip, step("update_page", id=2, title="Shown as {{read.value}}")),
        (made, step("update_page", id="{{post.meta.target}}", title="Hidden")),
    ]:
        proposal = steps(site, *hidden)
        assert approve(site, proposal).error.code == "respira_not_as_approved"
        assert (proposals.get(site, proposal).status, wordpress.dump()) == ("failed", before)

    unknown = steps(site, made, step("update_page", id=2, content="{{post.meta.target}}"))
    assert "post:2" in [change.object for change in proposals.get(site, unknown).changes]
    honest = steps(
        site,
        step("create_custom_post", "page", type="page", title="Start"),
        step("update_page", id="{{page.id}}", status="publish", content="See {{page.link}}."),
        step("update_option", option="page_on_front", value="{{page.id}}"),
        step("update_page", id=2, title="One"),
        step("update_page", id=2, title="Two", post_parent="{{page.id}}"),
    )
    assert approve(site, honest).error is None


def test_a_save_between_the_check_and_the_write_is_kept(wordpress, site):
    proposal = steps(site, new_post(), step("update_post", id=1, title="Proposed"))
    wordpress.mu_plugin(
        "person",
        """add_action( 'wp_after_insert_post', function () {
            RespiraTui\\Storage\\Db::run( "UPDATE wp_posts SET post_title = 'Theirs' WHERE ID = 1" );
        } );""",
    )
    assert approve(site, proposal).error.code == "respira_not_as_approved"
    assert titles(wordpress) == ["Theirs"]


def test_secrets_stay_masked_and_go_with_the_answer(wordpress, site):
    secret = "correct-horse-battery"
    saved = site.create(
        playbook(
            step("update_option", "saved", option="mailer", value="{{input.word}}"),
            inputs={"word": {"type": "string", "writeOnly": True}},
        )
    )
    run = propose(site, playbook=saved.id, args={"word": secret}, reason=f"Use {secret}.")
    assert secret not in str(run) + str(proposals.get(site, run.proposal_id))
    assert secret.encode() not in stored(wordpress)
    assert secret not in str(approve(site, run.proposal_id)) + str(proposals.get(site, run.proposal_id))
    assert wordpress.php("return get_option( 'mailer' );") == secret
    assert wordpress.sql("SELECT * FROM wp_respira_tui_proposal_parts WHERE name = 'request'") == []


def test_rejecting_expiring_and_what_is_not_stored(wordpress, site):
    before = wordpress.dump()
    rejected, late = (call(site, "update_post", id=1, title=title) for title in ("A", "B"))
    proposals.reject(site, rejected, "Not now")
    assert proposals.get(site, rejected).decision_reason == "Not now"
    assert refusal(approve, site, rejected).code == "respira_proposal_decided"
    stamp = site.pulse().proposals
    wordpress.sql("UPDATE wp_respira_tui_proposals SET expires_at = expires_at - 7 * 86400")
    assert refusal(approve, site, late).code == "respira_proposal_expired"
    assert (proposals.listed(site), site.pulse().proposals != stamp) == ([], True)

    assert propose(site, tool="respira_update_post", args={"id": 99, "title": "A"}).status == "failed"
    assert propose(site, tool="respira_read_post", args={"id": 1}).result["id"] == 1
    dry = propose(site, tool="respira_update_post", args={"id": 1, "title": "A", "dry_run": True})
    assert (dry.status, len(dry.changes)) == ("previewed", 1)
    assert [one.status for one in proposals.listed(site, all=True)] == ["expired", "rejected"]
    assert wordpress.dump() == before


def test_a_file_waits_with_its_proposal_and_cannot_be_swapped(wordpress, site, tmp_path):
    (tmp_path / "dot.png").write_bytes(png())
    value = file_value(site, tmp_path / "dot.png")
    proposal = call(site, "upload_media", file=value)
    wordpress.sql("UPDATE wp_respira_tui_uploads SET sent_at = sent_at - 3 * 86400")
    other = base64.b64encode(png()[::-1]).decode()
    site.request("PUT", f"/uploads/{value[7:].split('/')[0]}", offset=0, data=other)
    assert approve(site, proposal).error is None
    assert next((wordpress.content / "uploads").rglob("dot.png")).read_bytes() == png()
    assert wordpress.sql("SELECT id FROM wp_respira_tui_uploads WHERE id LIKE 'held%'") == []


def test_rows_are_one_proposal(wordpress, site):
    saved = site.create(playbook(new_post("{{input.name}}"), inputs={"name": {"type": "string"}}))
    run = propose(site, playbook=saved.id, rows=[{"name": "A & B"}, {"name": "{{now}}"}])
    assert len(run.changes) == 2
    assert approve(site, run.proposal_id).error is None
    assert sorted(titles(wordpress)) == ["A &amp; B", "Hello world!", "{{now}}"]


def test_a_page_view_asks_nothing_about_proposals(wordpress, site):
    wordpress.mu_plugin("count", "add_action( 'shutdown', fn () => print( 'Q' . get_num_queries() . 'Q' ) );")

    def queries():
        pages = [
            httpx.get(f"{wordpress.url}/?p=1", trust_env=False, timeout=60, follow_redirects=True).text
            for _ in range(2)
        ]
        return int(pages[1].rsplit("Q", 2)[1])

    wordpress.add_user("kim", "editor")
    without = queries()
    proposals.set_review(site, "kim", required=True)
    call(site, "update_post", id=1, title="A")
    assert queries() == without


def test_dry_run_and_an_uncluttered_history(wordpress, site):
    saved, before = site.create(playbook(new_post())), wordpress.dump()
    retitled = {"id": 1, "title": "New"}
    assert site.call("respira_update_post", retitled | {"dry_run": "true"}).changes[0].object == "post:1"
    assert site.run(saved.id, {"dry_run": True}).status == "previewed"
    assert (
        refusal(site.call, "respira_update_post", retitled | {"dry_run": "?"}).code == "respira_invalid_args"
    )
    assert refusal(site.read, saved.id, {}).code == "respira_read_only"
    assert wordpress.dump() == before

    changed = site.call("respira_update_post", retitled | {"dry_run": False})
    same = site.call("respira_update_post", retitled)
    failed = site.call("respira_update_post", {"id": 99, "title": "New"})
    assert [one.id for one in site.sessions()] == [changed.id]
    assert [one.id for one in site.sessions(all=True)] == [failed.id, same.id, changed.id]
    assert site.session(failed.id).runs[0].error.code == "respira_post_not_found"
