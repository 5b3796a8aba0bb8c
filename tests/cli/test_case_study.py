"""The main job, end to end: through each connection and each door, on both databases."""

import json

import httpx
import pytest

from tests.support.wordpress import KINDS

ID = "case-study-create"
ARGS = {"client_name": "AcmeBank", "industry": "fintech"}
DRAFT = ["AcmeBank case study", "How AcmeBank works in fintech.", "draft"]


def post(wordpress, post_id):
    code = (
        "$post = get_post( $id ); return array( $post->post_title, $post->post_content, $post->post_status );"
    )
    return wordpress.php(code, id=post_id)


def test_one_connection_runs_it_and_another_restores_it(cli, any_wordpress, kind, case_study):
    wordpress, other = any_wordpress, KINDS[KINDS.index(kind) - 1]
    wordpress.connect().create(case_study)
    before = wordpress.dump()

    args = ["--arg", "client_name=AcmeBank", "--arg", "industry=fintech"]
    done = cli("run", ID, *args, "--json", on=wordpress, kind=kind, expect=0)

    run, post_id = done.json, done.json["result"]["post_id"]
    assert (run["status"], run["error"], type(post_id)) == ("succeeded", None, int)
    assert run["result"]["url"] == f"{wordpress.url}/?p={post_id}"
    assert post(wordpress, post_id) == DRAFT
    assert "Acting as admin" in done.stderr

    cli("restore", run["session_id"], on=wordpress, kind=other, expect=0)
    assert wordpress.dump() == before


def test_industry_is_optional_and_the_client_name_is_not(cli, any_wordpress, kind, case_study):
    site = any_wordpress.connect(kind)
    site.create(case_study)
    before = any_wordpress.dump()

    refused = cli(
        "run", ID, "--arg", "industry=fintech", "--json", on=any_wordpress, kind=kind, expect=1
    ).json

    assert (refused["status"], refused["session_id"], refused["result"]) == ("failed", None, None)
    assert "client_name" in refused["error"]["message"]
    assert any_wordpress.dump() == before
    assert site.sessions() == []

    post_id = site.run(ID, {"client_name": "AcmeBank"}).result["post_id"]
    assert post(any_wordpress, post_id)[1] == "How AcmeBank works in ."


@pytest.mark.parametrize("kind", ["ssh", "local"])
def test_nothing_needs_to_be_installed_on_the_site(cli, make_wordpress, kind, case_study, save):
    wordpress = make_wordpress(plugin=False)
    before = wordpress.dump()
    cli("push", save(case_study), on=wordpress, kind=kind, expect=0)
    run = cli("run", ID, "--args", json.dumps(ARGS), "--json", on=wordpress, kind=kind, expect=0).json
    assert post(wordpress, run["result"]["post_id"]) == DRAFT
    cli("restore", run["session_id"], on=wordpress, kind=kind, expect=0)
    assert wordpress.dump() == before


def test_in_the_sites_folder_no_option_is_needed(cli, wordpress, site, case_study):
    site.create(case_study)
    assert [entry["id"] for entry in cli("list", "--json", cwd=wordpress.content, expect=0).json] == [ID]


def test_wordpress_runs_it_as_an_ability_with_a_session(any_wordpress, case_study):
    site = any_wordpress.connect()
    site.create(case_study)
    before = any_wordpress.dump()
    route = f"{any_wordpress.url}/wp-json/wp-abilities/v1/abilities/respira-playbooks/{ID}/run"

    assert httpx.post(route, json={"input": ARGS}).status_code == 401
    reply = httpx.post(route, json={"input": ARGS}, auth=("admin", any_wordpress.password()))

    assert reply.status_code == 200, reply.text
    assert post(any_wordpress, reply.json()["post_id"]) == DRAFT
    (session,) = site.sessions()
    assert (session.door, session.playbook, session.status) == ("ability", ID, "succeeded")
    site.restore(session.id)
    assert any_wordpress.dump() == before
