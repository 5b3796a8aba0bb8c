"""The tools with which an agent writes playbooks."""

from respira_tui.errors import RespiraError
from respira_tui.jobs.callers import callers_of, callers_warning
from respira_tui.jobs.groups import saved_values_for
from respira_tui.mcp import schemas
from respira_tui.mcp.outcomes import describe_error, plain
from respira_tui.mcp.tool import AgentTool, Call, Outcome
from respira_tui.playbook.format.models import Catalogue, Playbook
from respira_tui.playbook.format.schema import playbook_schema

_ID = {"type": "string", "description": "The playbook's id."}
_HOW_TO_WRITE = (
    "Saves a playbook: tool calls that run on the site in order, as one call and one restorable session. "
    "It then is a tool of its own. A step names one of the site's content tools, with that tool's arguments; "
    "no step deletes. Strings in `args` and `returns` take templates: {{input.name}}, {{<capture>.id}}, "
    "{{found.posts.0.title}}, {{site.url}}, {{now}}. A lone template keeps its value's type. "
    "A refusal lists every problem with its JSON pointer and a hint."
)


def tools(catalogue: Catalogue) -> list[AgentTool]:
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
            lambda call: _saved(call.site.create(call.args)),
            writes=True,
            for_managers=True,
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
            for_managers=True,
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
            for_managers=True,
            changes_tools=True,
        ),
        AgentTool(
            "respira_preview_playbook",
            "Preview a playbook",
            "Shows what a run would change, old beside new, and writes nothing.",
            schemas.record({"id": _ID, "args": {"type": "object", "description": "Its inputs."}}, "id"),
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
    """Without the definition, which the agent has just sent."""
    return playbook.model_dump(mode="json", exclude={"definition"})


def _update(call: Call) -> Outcome:
    changes = dict(call.args)
    playbook_id, version = changes.pop("id", None), changes.pop("expected_version", None)
    if not isinstance(playbook_id, str):
        message = '"id" must name the playbook to update.'
        raise RespiraError("respira_invalid_args", message, data={"pointer": "/id"})
    return _saved(call.site.update(playbook_id, changes, expected_version=version))


def _delete(call: Call) -> Outcome:
    callers = callers_of(call.site, call.args["id"])
    call.site.delete(call.args["id"])
    warning = {"callers": callers, "notes": [callers_warning(callers)]} if callers else {}
    return {"id": call.args["id"], "deleted": True} | warning


def _preview(call: Call) -> Outcome:
    site, playbook_id = call.site, call.args["id"]
    preview = site.preview(playbook_id, saved_values_for(site, playbook_id) | call.args.get("args", {}))
    outcome = preview.model_dump(mode="json", include={"status", "changes", "result"})
    if preview.notes:
        outcome["notes"] = preview.notes
    return outcome | ({"error": describe_error(plain(preview.error))} if preview.error else {})
