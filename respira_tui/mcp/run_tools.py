"""The tools that run something: each of the site's own, and each playbook."""

from collections.abc import Callable
from functools import partial

from respira_tui.jobs.groups import saved_values, saved_values_for
from respira_tui.mcp import outcomes, schemas
from respira_tui.mcp.tool import AgentTool, Call, Outcome
from respira_tui.playbook.format.callees import PLAYBOOKS, callee_of
from respira_tui.playbook.format.models import Playbook, Schema, Tool
from respira_tui.playbook.format.typed_secrets import input_schema
from respira_tui.site.models import Run
from respira_tui.site.uploads import with_inline_files

_EXTERNAL_TOOLS = (
    "respira_invoke_ability",
    "respira_run_playbook",
    "respira_sideload_image",
    "respira_purge_cache",
)


def content_tool(tool: Tool) -> AgentTool:
    fields = ", ".join(tool.result.get("properties", {}))
    return AgentTool(
        tool.name,
        tool.label,
        f"{tool.description} Its result has: {fields}." if fields else tool.description,
        schemas.input_schema(tool.args),
        partial(_call, tool),
        writes=tool.writes,
        overwrites=tool.overwrites,
        is_external=tool.name in _EXTERNAL_TOOLS,
        for_managers=tool.capability == "manage_options",
        site_checks_args=True,
    )


def playbook_tool(playbook: Playbook, name: str, catalogue: dict[str, Tool]) -> AgentTool:
    used = {step.get("tool") for step in playbook.definition.get("steps", [])}
    output = schemas.outcome_schema(playbook.output_schema)
    return AgentTool(
        name,
        playbook.label,
        playbook.description or playbook.label,
        schemas.input_schema(input_schema(playbook)),
        partial(_run, playbook, output),
        output,
        writes=playbook.writes,
        overwrites=playbook.writes and any(n not in catalogue or catalogue[n].overwrites for n in used),
        is_external=not used.isdisjoint(_EXTERNAL_TOOLS),
        site_checks_args=True,
    )


def _call(tool: Tool, call: Call) -> Outcome:
    args = with_inline_files(call.site, tool.args, call.args)
    callee, given = callee_of({"tool": tool.name, "args": args}), args.get("args", {})
    if callee.startswith(PLAYBOOKS) and isinstance(given, dict):
        saved = saved_values_for(call.site, callee.removeprefix(PLAYBOOKS))
        args = args | {"args": saved | given} if saved else args
    start = partial(call.site.call, tool.name, args)
    return outcomes.of_run(_in_session(call, start) if tool.writes else start())


def _run(playbook: Playbook, output: Schema, call: Call) -> Outcome:
    args = with_inline_files(call.site, playbook.definition.get("input_schema"), call.args)
    args = saved_values(call.site.name, lambda: input_schema(playbook)) | args
    start = partial(call.site.run, playbook.id, args, on_progress=call.on_progress)
    return outcomes.of_run(_in_session(call, start), output)


def _in_session(call: Call, start: Callable[..., Run]) -> Run:
    """Run in the agent's open session, or else in a new one. Only the latter can be cancelled."""
    if (session_id := call.agent.session_id) is None:
        return call.cancellable.run(lambda run_id: start(run_id=run_id))
    run = start(session_id=session_id)
    call.agent.has_written = True
    return run
