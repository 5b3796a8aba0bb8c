"""Small things that the tests of connections and of hosts share."""

import json
import time

import pytest

from respira_tui.errors import RespiraError
from respira_tui.paths import shipped

CASE_STUDY = json.loads((shipped("starters") / "case-study-create.json").read_text())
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


def refusal(action, *args, **options):
    with pytest.raises(RespiraError) as caught:
        action(*args, **options)
    return caught.value


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text if text.startswith("#!") else f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)


class Person:
    """Answers what connecting asks."""

    def __init__(self, *secrets, trusts=False):
        self.secrets, self.trusts, self.asked = list(secrets), trusts, []

    def trust_host_key(self, host, key_type, fingerprint):
        self.asked.append(f"{host} {key_type} {fingerprint}")
        return self.trusts

    def secret(self, question):
        self.asked.append(question)
        return self.secrets.pop(0) if self.secrets else None
