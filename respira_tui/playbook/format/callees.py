"""Steps that call another playbook or an Ability, and so take its inputs as their `args`."""

from collections.abc import Mapping
from typing import Any

from respira_tui.playbook.format.models import Schema, Tool
from respira_tui.playbook.format.pointers import get_text, put

PLAYBOOKS = "respira-playbooks/"


def callee_of(step: Any) -> str:
    """Named as an Ability. Empty where the step calls none, or names it with a template."""
    tool, name = get_text(step, "tool"), ""
    if tool == "respira_invoke_ability":
        name = get_text(step, "args", "ability")
    elif tool == "respira_run_playbook" and (playbook := get_text(step, "args", "playbook")):
        name = PLAYBOOKS + playbook
    return "" if "{{" in name else name


def tool_of(step: Any, tools: Mapping[str, Tool], callees: Mapping[str, Schema]) -> Tool | None:
    """`callees` holds input schemas, under the names that `callee_of` gives."""
    tool, inputs = tools.get(get_text(step, "tool")), callees.get(callee_of(step))
    if not (tool and inputs and inputs.get("properties")):
        return tool
    args = put(tool.args, ("properties", "args"), inputs | {"type": "object", "description": "Its inputs."})
    if inputs.get("required"):
        args["required"] = [*args.get("required", []), "args"]
    return tool.model_copy(update={"args": args})
