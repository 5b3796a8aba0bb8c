"""Steps that call another playbook or an Ability, and so take its inputs as their `args`."""

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from respira_tui.playbook.format.models import Definition, Schema, Tool
from respira_tui.playbook.format.pointers import get_list, get_text, put

PLAYBOOKS = "respira-playbooks/"


def callee_of(step: Any) -> str:
    """Named as an Ability. Empty where the step calls none, or names it with a template."""
    tool, name = get_text(step, "tool"), ""
    if tool == "respira_invoke_ability":
        name = get_text(step, "args", "ability")
    elif tool == "respira_run_playbook" and (playbook := _playbook_arg(step)):
        name = PLAYBOOKS + playbook
    return "" if "{{" in name else name


def _playbook_arg(step: Any) -> str:
    return next(filter(None, (get_text(step, "args", key) for key in ("playbook", "playbook_id", "id"))), "")


def called_playbooks(definition: Definition) -> list[str]:
    names = (callee_of(step) for step in get_list(definition, "steps"))
    return [name.removeprefix(PLAYBOOKS) for name in names if name.startswith(PLAYBOOKS)]


def callees_first(definitions: Sequence[Definition]) -> list[int]:
    """Their positions, each after those that it calls. Playbooks that call each other come in any order."""
    places = {get_text(definition, "id"): place for place, definition in enumerate(definitions)}
    calls = {
        place: [places[name] for name in called_playbooks(definition) if name in places]
        for place, definition in enumerate(definitions)
    }
    while True:
        try:
            return list(TopologicalSorter(calls).static_order())
        except CycleError as cycle:
            callee, caller = cycle.args[1][:2]
            calls[caller].remove(callee)


def tool_of(step: Any, tools: Mapping[str, Tool], callees: Mapping[str, Schema]) -> Tool | None:
    """`callees` holds input schemas, under the names that `callee_of` gives."""
    tool, inputs = tools.get(get_text(step, "tool")), callees.get(callee_of(step))
    if not (tool and inputs and inputs.get("properties")):
        return tool
    args = put(tool.args, ("properties", "args"), inputs | {"type": "object", "description": "Its inputs."})
    if inputs.get("required"):
        args["required"] = [*args.get("required", []), "args"]
    return tool.model_copy(update={"args": args})
