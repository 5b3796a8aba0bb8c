"""Sheets of everyday jobs, 100 rows on the small site and 1,000 on the large one, and their restores."""

import json
from importlib.resources import files

from respira_tui.site.api import new_id
from tests.benchmarks import samples
from tests.benchmarks.measuring import seconds
from tests.support.checked import PNG
from tests.support.playbooks import new_post, playbook, run_rows, step

NAME, NUMBER, POST = "{{input.name}}", "{{input.number}}", "{{input.post}}"
STEPS = {
    "drafts": new_post(NAME, content=samples.BODY),
    "published posts": new_post(NAME, content=samples.BODY, status="publish"),
    "scheduled posts": new_post(NAME, status="future", date='{{"2040-01-01" | date_add: input.later}}'),
    "posts with a new tag": new_post(NAME, tags=[NAME], create_missing_terms=True, meta={"code": NAME}),
    "edits by id": step("update_post", id=POST, title=NAME),
    "new, matched by slug": step("upsert_post", type="post", title=NAME),
    "new, matched by meta": step(
        "upsert_post", type="post", title=NAME, meta={"sku": NAME}, match_meta_key="sku"
    ),
    "edits matched by meta": step(
        "upsert_post", type="post", title=NAME, meta={"sku": f"sku-{NUMBER}"}, match_meta_key="sku"
    ),
    "categories": step("create_term", taxonomy="category", name=NAME, parent=1),
    "comments": step("create_comment", post_id=POST, author="A", author_email="a@example.test", content=NAME),
    "images": step("upload_media", file=PNG, filename=f"{NAME}.png"),
}


def fill(table):
    for name, only_step in STEPS.items():
        kinds = {"name": "string", "number": "integer", "post": "integer", "later": "string"}
        _add(table, name, playbook(only_step, inputs={k: {"type": kind} for k, kind in kinds.items()}), _row)
    starter = json.loads((files("respira_tui.starters") / "fill-alt-text.json").read_text())
    _add(
        table,
        "alt texts by file name",
        starter,
        lambda n: {"image": f"scan-{10 * n + 1}.png", "alt_text": "A"},
    )


def _row(n):
    number = 10 * n + 2  # that of a post, not a page or an image
    return {"name": f"Row {n}", "number": number, "post": 1000 + number, "later": f"{n} hours"}


def _add(table, name, definition, row):
    restores = {}

    def run(grown):
        saved, session = grown.site.create(definition), new_id()
        took = seconds(_run, grown.site, saved, session, [row(n) for n in range(grown.scale * 100)])
        restores[grown] = seconds(_restore, grown.site, session)
        grown.site.delete(saved.id)
        return took

    table.grows(f"{name}: run", run)
    if restores:
        table.grows(f"{name}: restore", restores.get)


def _run(*batch):
    for ran in run_rows(*batch):
        assert ran.status == "succeeded", ran.error


def _restore(site, session):
    assert site.restore(session).status == "restored"
