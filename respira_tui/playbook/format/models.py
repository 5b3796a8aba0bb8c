"""What the bridge knows about playbooks and tools."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict

from respira_tui.errors import RespiraError

# A definition stays plain JSON: the editor must hold broken ones and keep keys that it does not know.
Definition = dict[str, Any]
Schema = dict[str, Any]


class Model(BaseModel):
    # A command uses few of the models; building them all costs tens of milliseconds.
    model_config = ConfigDict(defer_build=True)


class Fix(Model):
    """One JSON Patch operation that repairs a problem."""

    label: str
    op: str  # add, replace, remove or move
    path: str
    value: Any = None
    source: str | None = None  # for move


class Problem(Model):
    code: str
    pointer: str
    message: str
    hint: str = ""
    span: tuple[int, int] | None = None  # the characters at fault, in a string with templates
    fixes: list[Fix] = []
    row: int | None = None  # the position among checked rows


class StepScope(Model):
    """What one step binds, as positions in `Analysis.schemas`."""

    result: int  # in scope under the step's capture, for later steps and `returns`
    item: int | None = None  # with `for_each`: in scope beside `index`, in the step's `args` and `when`


class Analysis(Model):
    problems: list[Problem] = []
    globals: dict[str, Schema] = {}  # input, site and now
    schemas: list[Schema] = []  # each once, however many steps share it
    steps: list[StepScope] = []
    extensions: list[Problem] = []  # where the playbook goes beyond plain Respira
    secret_values: list[str] = []  # pointers to the secrets that are written into it


class PlaybookSummary(Model):
    id: str
    ability_id: str = ""
    label: str = ""
    description: str = ""
    step_count: int = 0
    invocation_count: int = 0
    last_invoked_at: datetime | None = None
    version: int = 0


class Playbook(PlaybookSummary):
    definition: Definition
    output_schema: Schema = {}
    writes: bool = True
    secret_inputs: list[str] | None = None  # pointers to their schemas; None from Respira's plugin
    secret_values: list[str] = []  # pointers; only an administrator reads more than a mask there
    created_by: str = ""
    created_at: datetime | None = None
    updated_by: str = ""
    updated_at: datetime | None = None
    from_file: bool = False  # this version was pushed, so it is not only on the site


class Version(Model):
    version: int
    saved_by: str
    saved_at: datetime
    definition: Definition


class Tool(Model):
    name: str
    label: str
    group: str
    description: str
    args: Schema
    result: Schema
    writes: bool
    overwrites: bool = False  # it can replace what is there, not only add
    capability: str
    allowed: bool = True  # whether the acting user has that capability
    plain: bool = True  # whether plain Respira has it
    aliases: dict[str, str] = {}  # other names for its arguments


class RefusedTool(Model):
    name: str
    reason: str


class Filter(Model):
    name: str
    usage: str  # as typed after the bar, such as `truncate: 80`
    description: str
    takes: list[str]  # JSON types; empty for any
    gives: str | None  # a JSON type; None where it depends on the value


class Catalogue(Model):
    tools: list[Tool]
    direct: list[Tool] = []  # those that delete, which are called directly and are never steps
    refused: list[RefusedTool] = []
    filters: list[Filter] = []

    @property
    def callable_tools(self) -> list[Tool]:
        return [*self.tools, *self.direct]

    def find(self, name: str) -> Tool:
        from difflib import get_close_matches

        known = {tool.name: tool for tool in self.tools}
        if tool := known.get(name) or known.get(f"respira_{name}"):
            return tool
        for refused in self.refused:
            if refused.name == name:
                raise RespiraError("respira_tool_refused", f"{name} cannot be a step.", hint=refused.reason)
        hint = "".join(f"Did you mean {near}?" for near in get_close_matches(name, known, 1))
        raise RespiraError("respira_tool_not_found", f"The site has no tool {name}.", hint=hint)
