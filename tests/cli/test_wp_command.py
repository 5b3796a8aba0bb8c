"""`wp respira …`, for those who have only WP-CLI."""

import json

ID = "case-study-create"


def test_a_playbooks_whole_life(any_wordpress, case_study, save):
    def respira(*args, stdin=""):
        return json.loads(any_wordpress.wp("respira", *map(str, args), stdin=stdin))

    before = any_wordpress.dump()
    respira("create", save(case_study))
    assert respira("update", ID, stdin='{"label": "Newer"}')["version"] == 2
    assert respira("get", ID)["definition"] == case_study | {"label": "Newer"}

    run = respira("run", ID, '--args={"client_name": "AcmeBank", "industry": "fintech"}')
    content = any_wordpress.php("return get_post( $id )->post_content;", id=run["result"]["post_id"])
    assert content == "How AcmeBank works in fintech."
    assert [entry["invocation_count"] for entry in respira("list")] == [1]

    respira("delete", ID)
    assert [(entry["id"], entry["door"]) for entry in respira("sessions")] == [(run["session_id"], "wp-cli")]
    assert respira("restore", run["session_id"])["status"] == "restored"
    assert any_wordpress.dump() == before


def test_a_refusal_exits_1_and_a_conflict_3(wordpress, site, case_study):
    site.create(case_study)
    refused = wordpress.run_wp("respira", "run", ID)
    assert refused.returncode == 1
    assert "client_name" in refused.stderr

    run = site.run(ID, {"client_name": "AcmeBank"})
    wordpress.php("wp_update_post( array( 'ID' => $id, 'post_title' => 'Kept' ) );", id=run.result["post_id"])
    assert wordpress.run_wp("respira", "restore", run.session_id).returncode == 3
    assert wordpress.run_wp("respira", "restore", run.session_id, "--force").returncode == 0
