"""The tools with which an agent learns what became of its proposals. None approves."""

from respira_tui.mcp import diffs, schemas
from respira_tui.mcp.outcomes import describe_error, plain
from respira_tui.mcp.tool import AgentTool, Call, Outcome
from respira_tui.site import proposals

GET_PROPOSAL = "respira_get_proposal"
_LISTED = 50
_BRIEF = {"id", "status", "label", "user", "agent", "first_change", "created_at", "decision_reason"}


def tools() -> list[AgentTool]:
    asked = {
        "proposal_id": {"type": "string"},
        "diff": {"type": "boolean", "description": "Also its changes."},
    }
    return [
        AgentTool(
            GET_PROPOSAL,
            "Ask about a proposal",
            "Says whether it is waiting, approved (with its result), failed, rejected (and why) or expired.",
            schemas.record(asked, "proposal_id"),
            _get,
            group="Proposals",
        ),
        AgentTool(
            "respira_list_proposals",
            "List proposals",
            "Lists the newest proposals, with what became of each.",
            schemas.record({}),
            _list,
            group="Proposals",
        ),
    ]


def _get(call: Call) -> Outcome:
    proposal = proposals.get(call.site, call.args["proposal_id"])
    facts = proposal.model_dump(mode="json", exclude={"changes", "inputs", "error"}, exclude_defaults=True)
    # Not as `error`, which would say that this call has failed.
    failure = {"run_error": describe_error(plain(proposal.error))} if proposal.error else {}
    changes = {"changes": diffs.changes(call, proposal.changes)} if call.args.get("diff") else {}
    return failure | facts | changes


def _list(call: Call) -> Outcome:
    found = proposals.listed(call.site, all=True, limit=_LISTED)
    return {
        "proposals": [one.model_dump(mode="json", include=_BRIEF, exclude_defaults=True) for one in found]
    }
