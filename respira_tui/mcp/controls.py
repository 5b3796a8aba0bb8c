"""The arguments that the server adds to a write, and takes off again before the site sees the others."""

from dataclasses import replace

from respira_tui.errors import RespiraError
from respira_tui.mcp.names import with_own_keys, with_plain_keys
from respira_tui.mcp.tool import AgentTool, Call
from respira_tui.playbook.format.models import Schema

_SCHEMAS = {
    "dry_run": {"type": "boolean", "description": "Only preview."},
    "reason": {"type": "string", "description": "Why, for the person who reviews it."},
    "session_id": {"type": "string", "description": "From respira_begin_session."},
}


def offered_schema(tool: AgentTool) -> Schema:
    schema: Schema = with_plain_keys(tool.args)
    added = {_key(schema, name): _SCHEMAS[name] for name in tool.controls}
    return schema | {"properties": schema.get("properties", {}) | added}


def prepared(tool: AgentTool, call: Call) -> Call:
    """The call with only the tool's own arguments, under their own names."""
    args, schema = dict(call.args), with_plain_keys(tool.args)
    given = {name: args.pop(_key(schema, name), None) for name in tool.controls}
    dry_run, reason = given.get("dry_run"), given.get("reason")
    if dry_run not in (None, True, False, "true", "false"):
        raise RespiraError(
            "respira_invalid_args", '"dry_run" must be true or false.', data={"pointer": "/dry_run"}
        )
    args = with_own_keys(tool.args, args)
    session = str(given.get("session_id") or "") or None
    return replace(
        call, args=args, dry_run=dry_run in (True, "true"), reason=str(reason or ""), named_session=session
    )


def _key(schema: Schema, name: str) -> str:
    """An argument of the tool's own keeps its name."""
    return f"respira_{name}" if name in schema.get("properties", {}) else name
