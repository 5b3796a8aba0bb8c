"""The tools that run something: each of the site's own, and each playbook."""

from collections.abc import Callable
from functools import partial
from typing import Any

from respira_tui.jobs.groups import saved_values, saved_values_for
from respira_tui.mcp import outcomes, schemas
from respira_tui.mcp.rights import Rights
from respira_tui.mcp.tool import AgentTool, Call, Outcome
from respira_tui.playbook.format.callees import PLAYBOOKS, callee_of
from respira_tui.playbook.format.models import Playbook, Schema, Tool
from respira_tui.playbook.format.pointers import get_object, get_text
from respira_tui.playbook.format.typed_secrets import input_schema
from respira_tui.site.models import Run
from respira_tui.site.proposals import propose
from respira_tui.site.uploads import with_inline_files

_EXTERNAL_TOOLS = (
    "respira_invoke_ability",
    "respira_run_playbook",
    "respira_sideload_image",
    "respira_purge_cache",
)


def content_tool(tool: Tool, rights: Rights) -> AgentTool:
    fields = ", ".join(tool.result.get("properties", {}))
    args = schemas.tool_schema(tool.args)
    if _is_brief_unless_asked(tool, rights):
        args["properties"]["brief"] |= {"default": True}
    return AgentTool(
        tool.name,
        tool.label,
        f"{tool.description} Its result has: {fields}." if fields else tool.description,
        args,
        partial(_call, tool),
        group=tool.group,
        is_external=tool.name in _EXTERNAL_TOOLS,
        is_allowed=tool.allowed,
        site_checks_args=True,
        **_as_a_write(rights, writes=tool.writes, overwrites=tool.overwrites),
    )


def playbook_tool(playbook: Playbook, name: str, catalogue: dict[str, Tool], rights: Rights) -> AgentTool:
    used = {step.get("tool") for step in playbook.definition.get("steps", [])}
    output = schemas.outcome_schema(playbook.output_schema)
    overwrites = any(n not in catalogue or catalogue[n].overwrites for n in used)
    return AgentTool(
        name,
        playbook.label,
        playbook.description or playbook.label,
        schemas.input_schema(input_schema(playbook)),
        partial(_run, playbook, output),
        output,
        group="Playbooks",
        is_external=not used.isdisjoint(_EXTERNAL_TOOLS),
        site_checks_args=True,
        is_result_chosen="returns" in playbook.definition,
        **_as_a_write(rights, writes=playbook.writes, overwrites=overwrites),
    )


def _as_a_write(rights: Rights, *, writes: bool, overwrites: bool) -> dict[str, Any]:
    if not writes:
        return {}
    is_proposed = rights.mode == "propose"
    names_session = rights.is_shared and rights.mode == "live" and not rights.only_playbooks
    return {
        "writes": True,
        "overwrites": overwrites and not is_proposed,
        "closed": rights.unless("propose", "live"),
        "controls": ("dry_run", *["reason"] * is_proposed, *["session_id"] * names_session),
    }


def _is_brief_unless_asked(tool: Tool, rights: Rights) -> bool:
    is_flag = get_text(get_object(tool.args, "properties", "brief"), "type") == "boolean"
    return is_flag and not (tool.writes or rights.full_replies)


def _call(tool: Tool, call: Call) -> Outcome:
    site, args = call.site, with_inline_files(call.site, tool.args, call.args)
    callee, given = callee_of({"tool": tool.name, "args": args}), args.get("args", {})
    if callee.startswith(PLAYBOOKS) and isinstance(given, dict):
        saved = saved_values_for(site, callee.removeprefix(PLAYBOOKS))
        args = args | {"args": saved | given} if saved else args
    if not tool.writes:
        brief = {"brief": True} if _is_brief_unless_asked(tool, call.rights) else {}
        return outcomes.of_run(call, site.call(tool.name, brief | args))
    if call.dry_run:
        return outcomes.of_dry_run(call, site.preview_call(tool.name, args))
    if call.rights.mode == "propose":
        return outcomes.of_run(call, _propose(call, tool=tool.name, args=args))
    return outcomes.of_run(call, _in_session(call, partial(site.call, tool.name, args)))


def _run(playbook: Playbook, output: Schema, call: Call) -> Outcome:
    """In every mode the site decides whether it writes, since it may have been edited since it was listed."""
    site, args = call.site, with_inline_files(call.site, playbook.definition.get("input_schema"), call.args)
    args = saved_values(site.name, lambda: input_schema(playbook)) | args
    if call.dry_run:
        return outcomes.of_dry_run(call, site.preview(playbook.id, args))
    if call.rights.mode == "read-only":
        run = site.read(playbook.id, args)
    elif call.rights.mode == "propose":
        run = _propose(call, playbook=playbook.id, args=args)
    else:
        run = _in_session(call, partial(site.run, playbook.id, args, on_progress=call.on_progress))
    return outcomes.of_run(call, run, output)


def _propose(call: Call, **job: Any) -> Run:
    return propose(call.site, reason=call.reason, agent=call.agent.name, **job)


def _in_session(call: Call, start: Callable[..., Run]) -> Run:
    """Run in the agent's open session, or else in a new one. Only the latter can be cancelled."""
    if (session_id := call.open_session()) is None:
        return call.cancellable.run(lambda run_id: start(run_id=run_id))
    run = start(session_id=session_id)
    if run.session_id and session_id in call.agent.open_sessions:
        call.agent.open_sessions[session_id] = True
    return run
