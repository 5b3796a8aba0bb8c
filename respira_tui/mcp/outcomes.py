"""Runs, previews and refusals as an agent reads them."""

from typing import Any

from respira_tui.errors import RespiraError
from respira_tui.mcp import diffs
from respira_tui.mcp.tool import Call, Outcome
from respira_tui.playbook.format.models import Model, Schema
from respira_tui.playbook.format.schema import check_value
from respira_tui.site.models import Failure, Preview, Run

_WAITS = "Nothing is written until a person approves it. Tell them, and do not send it again."


def plain(model: Model) -> dict[str, Any]:
    return model.model_dump(mode="json")


def of_run(call: Call, run: Run, promised: Schema | None = None) -> Outcome:
    outcome: Outcome = {"status": run.status, "session_id": run.session_id}
    notes = list(dict.fromkeys([*run.notes, *(note for step in run.steps for note in step.notes)]))
    if run.error:
        outcome = with_error(outcome, run.error)
    elif run.proposal_id:
        outcome |= {"proposal_id": run.proposal_id, "changes": diffs.changes(call, run.changes)}
        notes.insert(0, _WAITS)
    else:
        outcome["result"] = run.result
        if run.session_id and not run.restorable:
            notes.append("It changed nothing, so there is nothing to restore.")
    outcome = _typed(outcome, promised)
    if notes:
        outcome["notes"] = notes
    if run.effects:
        outcome["irreversible"] = [plain(effect) for effect in run.effects]
    return outcome


def of_preview(call: Call, preview: Preview, *, full: bool = False) -> Outcome:
    outcome: Outcome = {"status": preview.status, "changes": diffs.changes(call, preview.changes, full=full)}
    return with_error(outcome | ({"notes": preview.notes} if preview.notes else {}), preview.error)


def of_dry_run(call: Call, preview: Preview) -> Outcome:
    """Its status is never `succeeded`, which says that the site has changed."""
    return of_preview(call, preview) | {
        "status": "failed" if preview.error else "previewed",
        "session_id": None,
    }


def of_error(error: RespiraError) -> Outcome:
    return {"error": describe_error(error.as_json()), "status": "failed", "session_id": None}


def with_error(outcome: Outcome, error: Failure | None) -> Outcome:
    """The error comes first, since clients cut a long reply at its end."""
    return {"error": describe_error(plain(error))} | outcome if error else outcome


def describe_error(error: dict[str, Any]) -> dict[str, Any]:
    """One flat object: code, message, hint, pointer, and each problem with the patch that fixes it."""
    words = {key: error[key] for key in ("code", "message", "hint")}
    return words | {key: value for key, value in error["data"].items() if key not in words}


def _typed(outcome: Outcome, promised: Schema | None) -> Outcome:
    if promised and check_value(promised, outcome):
        # A client would report the run as failed, and the agent would run it again.
        outcome["untyped_result"] = outcome.pop("result")
    return outcome
