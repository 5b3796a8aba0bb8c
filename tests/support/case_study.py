"""The job that the tests of connections and of hosts run."""

from respira_tui.starters import starters

CASE_STUDY = starters()["case-study-create"]
THREE_POSTS = {
    "id": "three",
    "label": "Three",
    "description": "Three posts.",
    "input_schema": {"type": "object"},
    "steps": [{"tool": "respira_create_custom_post", "args": {"type": "post", "title": "A case study"}}] * 3,
}


def run_case_study(site, client="AcmeBank", **options):
    if CASE_STUDY["id"] not in [playbook.id for playbook in site.playbooks()]:
        site.create(CASE_STUDY)
    return site.run(CASE_STUDY["id"], {"client_name": client}, **options)


def case_studies(wordpress):
    rows = wordpress.sql(
        f"SELECT post_title FROM {wordpress.prefix}posts WHERE post_title LIKE '%case study'"
    )
    return [row["post_title"] for row in rows]


def assert_runs_and_restores(wordpress, site):
    before = wordpress.dump()
    run = run_case_study(site)
    assert run.status == "succeeded", run.error
    assert wordpress.dump() != before
    assert site.restore(run.session_id).status == "restored"
    assert wordpress.dump() == before
