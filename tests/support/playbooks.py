"""Short ways to write a playbook and run it."""

import secrets
from itertools import islice


def step(tool, capture=None, /, **args):
    return {"tool": f"respira_{tool}", "args": args} | ({"capture": capture} if capture else {})


def new_post(title="New", capture=None, **args):
    return step("create_custom_post", capture, **{"type": "post", "title": title} | args)


def playbook(*steps, inputs=None, **more):
    """`inputs` maps each name to a schema."""
    schema = {"type": "object", "properties": inputs or {}}
    return {"id": secrets.token_hex(4), "label": "Test", "input_schema": schema, "steps": list(steps)} | more


def attempt(site, *steps, args=None, **more):
    """Saves the steps as a playbook and runs it."""
    return site.run(site.create(playbook(*steps, **more)).id, args or {})


def run(site, *steps, **more):
    outcome = attempt(site, *steps, **more)
    assert outcome.status == "succeeded", outcome.error
    return outcome


def run_rows(site, saved, session_id, rows):
    """Runs a saved playbook for each row, in as many requests as that takes, and returns the runs."""
    waiting, runs = {secrets.token_hex(8): row for row in rows}, []
    while waiting:
        sent = dict(islice(waiting.items(), 500))
        for ran in site.run_rows(saved.id, session_id, sent, version=saved.version).runs:
            runs.append(ran)
            del waiting[ran.id]
    return runs


def restore(site, session_id, **options):
    outcome = site.restore(session_id, **options)
    assert outcome.status == "restored", outcome
    return outcome
