"""The tools with which an agent writes playbooks."""

from dataclasses import replace

from respira_tui.errors import RespiraError
from respira_tui.jobs.callers import callers_of, callers_warning
from respira_tui.jobs.groups import saved_values_for
from respira_tui.mcp import diffs, outcomes, schemas
from respira_tui.mcp.outcomes import plain
from respira_tui.mcp.rights import Rights
from respira_tui.mcp.tool import AgentTool, Call, Outcome
from respira_tui.playbook.format.models import Catalogue, Definition, Playbook
from respira_tui.playbook.format.pointers import get_text
from respira_tui.playbook.format.schema import playbook_schema

_ID = {"type": "string", "description": "The playbook's id."}
_HOW_TO_WRITE = (
    "Saves a playbook: tool calls that run on the site in order, as one call and one restorable session. "
    "It then is a tool of its own. A step names one of the site's content tools, with that tool's arguments; "
    "no step deletes. Strings in `args` and `returns` take templates: {{input.name}}, {{<capture>.id}}, "
    "{{found.posts.0.title}}, {{site.url}}, {{now}}. A lone template keeps its value's type. "
    "A refusal lists every problem with its JSON pointer and a hint."
)


def tools(catalogue: Catalogue, rights: Rights, *, can_manage: bool) -> list[AgentTool]:
    def as_offered(tool: AgentTool) -> AgentTool:
        if not tool.writes:
            return replace(tool, group="Playbooks")
        # A new playbook does nothing until it is run. An edit would be run by people who have not seen it.
        closed = rights.unless("live") if tool.overwrites else rights.unless("propose", "live")
        return replace(tool, group="Playbooks", is_allowed=can_manage, closed=closed, controls=("dry_run",))

    return [as_offered(tool) for tool in _tools(catalogue)]


def _tools(catalogue: Catalogue) -> list[AgentTool]:
    definition = schemas.input_schema(playbook_schema())
    filters = "; ".join(entry.usage for entry in catalogue.filters)
    version = {"type": "integer", "description": "Refuse unless the site still has this version."}
    return [
        AgentTool(
            "respira_create_playbook",
            "Create a playbook",
            _HOW_TO_WRITE
            + (f" Filters follow a bar, as in {{{{input.city | slug}}}}: {filters}." if filters else ""),
            definition,
            _create,
            writes=True,
            site_checks_args=True,
            changes_tools=True,
        ),
        AgentTool(
            "respira_list_playbooks",
            "List playbooks",
            "Lists the site's playbooks, with how often and when each was last run.",
            schemas.record({}),
            lambda call: {"playbooks": [plain(playbook) for playbook in call.site.playbooks()]},
        ),
        AgentTool(
            "respira_get_playbook",
            "Read a playbook",
            "Gives a playbook's definition, and who made and changed it.",
            schemas.record({"id": _ID}, "id"),
            lambda call: plain(call.site.playbook(call.args["id"])),
        ),
        AgentTool(
            "respira_update_playbook",
            "Update a playbook",
            "Replaces the given top-level fields of a playbook, and checks the whole again. The id stays.",
            {
                "type": "object",
                "properties": definition["properties"] | {"id": _ID, "expected_version": version},
                "required": ["id"],
            },
            _update,
            writes=True,
            overwrites=True,
            site_checks_args=True,
            changes_tools=True,
        ),
        AgentTool(
            "respira_delete_playbook",
            "Delete a playbook",
            "Deletes a playbook. What its runs made stays, and so do their sessions.",
            schemas.record({"id": _ID}, "id"),
            _delete,
            writes=True,
            overwrites=True,
            changes_tools=True,
        ),
        AgentTool(
            "respira_preview_playbook",
            "Preview a playbook",
            "Shows what a run would change, old beside new, and writes nothing.",
            schemas.record(
                {"id": _ID, "args": {"type": "object", "description": "Its inputs."}} | diffs.FULL, "id"
            ),
            _preview,
        ),
        AgentTool(
            "respira_list_abilities",
            "List Abilities",
            "Lists other plugins' Abilities with their schemas. Only `enabled` ones can be invoked.",
            schemas.record({}),
            lambda call: {"abilities": [plain(ability) for ability in call.site.abilities()]},
        ),
    ]


def _saved(playbook: Playbook) -> Outcome:
    """Without the definition, which the agent has just sent, or the output schema, which its tool has."""
    return playbook.model_dump(mode="json", exclude={"definition", "output_schema"})


def _checked(call: Call, definition: Definition) -> Outcome:
    """A save's dry run."""
    call.site.require("validate")
    if problems := call.site.validate(definition).problems:
        data = {"pointer": problems[0].pointer, "problems": [plain(problem) for problem in problems]}
        raise RespiraError("respira_playbook_invalid", problems[0].message, hint=problems[0].hint, data=data)
    return {"status": "previewed", "id": definition.get("id")}


def _create(call: Call) -> Outcome:
    # Taking the id of a deleted playbook would edit those that still call it.
    if call.rights.mode == "propose" and (callers := callers_of(call.site, get_text(call.args, "id"))):
        message = f"{', '.join(callers)} would call this playbook unreviewed."
        raise RespiraError("respira_not_in_this_mode", message, hint="Give it another id.")
    if not call.dry_run:
        return _saved(call.site.create(call.args))
    if call.args.get("id") in [one.id for one in call.site.playbooks()]:
        raise RespiraError("respira_playbook_exists", f'The playbook "{call.args["id"]}" already exists.')
    return _checked(call, call.args)


def _update(call: Call) -> Outcome:
    changes = dict(call.args)
    playbook_id, version = changes.pop("id", None), changes.pop("expected_version", None)
    if not isinstance(playbook_id, str):
        message = '"id" must name the playbook to update.'
        raise RespiraError("respira_invalid_args", message, data={"pointer": "/id"})
    if call.dry_run:
        merged = call.site.playbook(playbook_id, brief=True).definition | changes
        return _checked(call, {key: value for key, value in merged.items() if value is not None})
    return _saved(call.site.update(playbook_id, changes, expected_version=version))


def _delete(call: Call) -> Outcome:
    callers = callers_of(call.site, call.args["id"])
    if call.dry_run:
        return {
            "status": "previewed",
            "id": call.site.playbook(call.args["id"], brief=True).id,
            "deleted": False,
        }
    call.site.delete(call.args["id"])
    warning = {"callers": callers, "notes": [callers_warning(callers)]} if callers else {}
    return {"id": call.args["id"], "deleted": True} | warning


def _preview(call: Call) -> Outcome:
    site, playbook_id = call.site, call.args["id"]
    preview = site.preview(playbook_id, saved_values_for(site, playbook_id) | call.args.get("args", {}))
    return outcomes.of_preview(call, preview, full=call.args.get("full", False)) | {"result": preview.result}
