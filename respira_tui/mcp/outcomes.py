"""Runs and refusals as an agent reads them."""

from typing import Any

from respira_tui.errors import RespiraError
from respira_tui.mcp.tool import Outcome
from respira_tui.playbook.format.models import Model, Schema
from respira_tui.playbook.format.schema import check_value
from respira_tui.site.models import Run


def plain(model: Model) -> dict[str, Any]:
    return model.model_dump(mode="json")


def of_run(run: Run, promised: Schema | None = None) -> Outcome:
    outcome: Outcome = {"status": run.status, "session_id": run.session_id}
    if run.error:
        outcome["error"] = describe_error(plain(run.error))
    else:
        outcome["result"] = run.result
    if promised and check_value(promised, outcome):
        # A client would report the run as failed, and the agent would run it again.
        outcome["untyped_result"] = outcome.pop("result")
    if notes := list(dict.fromkeys(note for step in run.steps for note in step.notes)):
        outcome["notes"] = notes
    if run.effects:
        outcome["irreversible"] = [plain(effect) for effect in run.effects]
    return outcome


def of_error(error: RespiraError) -> Outcome:
    return {"status": "failed", "session_id": None, "error": describe_error(error.as_json())}


def describe_error(error: dict[str, Any]) -> dict[str, Any]:
    """One flat object: code, message, hint, pointer, and each problem with the patch that fixes it."""
    words = {key: error[key] for key in ("code", "message", "hint")}
    return words | {key: value for key, value in error["data"].items() if key not in words}
