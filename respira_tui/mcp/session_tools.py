"""The tools with which an agent groups, inspects and restores its work."""

from dataclasses import replace

from respira_tui.errors import RespiraError
from respira_tui.mcp import diffs, schemas
from respira_tui.mcp.outcomes import plain
from respira_tui.mcp.rights import Rights
from respira_tui.mcp.tool import AgentTool, Call, Outcome
from respira_tui.playbook.format.models import Schema
from respira_tui.site.api import new_id

_SESSION = {"session_id": {"type": "string", "description": "As a run or a write gave it."}}
_PAGE = 20
_NAME_IT = (
    "Give the session's id as session_id to each write, and to respira_end_session. "
    "A write without it is a session of its own."
)
_ASK_A_PERSON = "Leave that work alone with skip_conflicts, or ask a person to restore the session."


def tools(rights: Rights) -> list[AgentTool]:
    return [replace(tool, group="Sessions") for tool in _tools(rights)]


def _tools(rights: Rights) -> list[AgentTool]:
    closed, whose = rights.unless("live"), "a session" if rights.restore_any else "an agent's session"
    options: Schema = {
        "only": {"type": "array", "items": {"type": "string"}, "description": "Just these, such as post:12."},
        "skip_conflicts": {"type": "boolean", "description": "Leave objects that have later work alone."},
        "dry_run": {"type": "boolean", "description": "Only check."},
    }
    if rights.force:
        options["force"] = {"type": "boolean", "description": "Overwrite later work. Ask the person first."}
    listing: Schema = {
        "limit": {"type": "integer", "minimum": 1, "maximum": 200, "default": _PAGE},
        "before": {"type": "string", "description": "The last id of the page above."},
        "playbook": {"type": "string", "description": "Only this playbook's sessions."},
        "all": {"type": "boolean", "description": "Also calls that failed or changed nothing."},
    }
    offset: Schema = {
        "type": "integer",
        "minimum": 0,
        "description": f"Skip this many changes; a page has {_PAGE}.",
    }
    full: Schema = {"type": "boolean", "description": "Long texts whole, and derived rows too."}
    which = "every write and run " + ("that is given its session_id" if rights.is_shared else "from now on")
    return [
        AgentTool(
            "respira_begin_session",
            "Begin a session",
            f"Puts {which} into one session, so that one restore undoes them all.",
            schemas.record({}),
            _begin,
            closed=closed,
        ),
        AgentTool(
            "respira_end_session",
            "End the session",
            "Ends the open session. Each write is then a session of its own again.",
            schemas.record({}),
            _end,
            closed=closed,
            controls=("session_id",) if rights.is_shared else (),
        ),
        AgentTool(
            "respira_list_sessions",
            "List sessions",
            "Lists sessions, newest first.",
            schemas.record(listing),
            _list,
        ),
        AgentTool(
            "respira_get_session",
            "Read a session",
            "Gives a session's state and what it changed, old beside new.",
            schemas.record(_SESSION | {"offset": offset, "full": full}, "session_id"),
            _get,
        ),
        AgentTool(
            "respira_restore_session",
            "Restore a session",
            f"Takes back what {whose} changed. If someone has changed the same things since, nothing is "
            "written, and the conflicts are listed.",
            # Open, so that `force` reaches the refusal that says who can allow it.
            schemas.record(_SESSION | options, "session_id") | {"additionalProperties": True},
            _restore,
            closed=closed,
            writes=True,
            overwrites=True,
        ),
    ]


def _begin(call: Call) -> Outcome:
    agent = call.agent
    agent.open_sessions.pop(agent.session_id or "", None)
    agent.session_id = new_id()
    agent.open_sessions[agent.session_id] = False
    return {"session_id": agent.session_id} | ({} if agent.is_connected else {"notes": [_NAME_IT]})


def _end(call: Call) -> Outcome:
    session_id = call.open_session()
    if not (session_id or call.agent.is_connected):
        message = "This client keeps no connection, so it must say which session to end."
        raise RespiraError("respira_invalid_args", message, hint=_NAME_IT, data={"pointer": "/session_id"})
    has_written = call.agent.open_sessions.pop(session_id or "", False)
    return {"session_id": session_id if has_written else None, "ended": session_id is not None}


def _list(call: Call) -> Outcome:
    sessions = call.site.sessions(**call.args | {"limit": call.args.get("limit", _PAGE)})
    return {"sessions": [plain(session) for session in sessions]}


def _get(call: Call) -> Outcome:
    session = call.site.session(call.args["session_id"], limit=0)
    offset, full = call.args.get("offset", 0), call.args.get("full", False)
    page = call.site.changes(session.id, offset=offset, limit=_PAGE, full=full)
    end = offset + len(page.changes)
    changes = diffs.changes(call, page.changes, full=full)
    more = {"next_offset": end} if end < page.total else {}
    return session.model_dump(mode="json", exclude={"runs"}) | more | {"changes": changes}


def _restore(call: Call) -> Outcome:
    options = dict(call.args)
    session_id = options.pop("session_id")
    if unknown := options.keys() - {"only", "skip_conflicts", "dry_run", "force"}:
        raise RespiraError("respira_invalid_args", f"There is no argument {', '.join(sorted(unknown))}.")
    if options.get("force") and not call.rights.force:
        message = "This server was started without --allow-force, so it overwrites nobody's later work."
        raise RespiraError("respira_force_not_allowed", message, hint=_ASK_A_PERSON)
    if call.agent.open_sessions.get(session_id) is False:
        nothing = {"status": "nothing", "session_id": None, "count": 0}
        return nothing | ({} if call.agent.is_connected else {"notes": [_NAME_IT]})
    restore = call.site.restore(session_id, agents_only=not call.rights.restore_any, **options)
    outcome = plain(restore)
    for shown, conflict in zip(outcome["conflicts"], restore.conflicts, strict=True):
        shown["later"] = conflict.later and diffs.field(call, conflict.later)
    if outcome["status"] == "conflict":
        message = "Nothing was restored, because it would overwrite later work."
        return {
            "error": {"code": "respira_restore_conflict", "message": message, "hint": _ASK_A_PERSON}
        } | outcome
    if outcome["status"] == "restored" and not options.get("only"):
        call.agent.open_sessions.pop(session_id, None)
    return outcome
