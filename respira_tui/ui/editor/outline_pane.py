"""What the outline's keys do to a playbook."""

from collections.abc import Callable

from textual import events

from respira_tui.errors import RespiraError
from respira_tui.formats import count
from respira_tui.playbook.editing import edits, inputs
from respira_tui.playbook.editing.references import Reference, broken_by
from respira_tui.playbook.format.files import format_playbook, parse_playbook
from respira_tui.playbook.format.models import Definition
from respira_tui.playbook.format.pointers import MISSING, Path, get_list, get_object, put
from respira_tui.ui.actions import bindings
from respira_tui.ui.dialogs import Option, confirm
from respira_tui.ui.dialogs.picker import PickDialog
from respira_tui.ui.editor.outline_view import OutlineView
from respira_tui.ui.sessions.links import follow_link
from respira_tui.ui.tasks import task

_STEP_ACTIONS = ("duplicate", "copy", "cut", "change_tool", "fold", "open_link", "copy_link")


class OutlinePane(OutlineView):
    HELP = """
    The playbook from top to bottom: its details, the inputs that a run asks for, the steps, and what it
    returns. The name at the right of a step is its capture, by which later steps use its result. ↻ marks
    a loop, ? a condition and ✗ a problem. After a run or a preview, the row under a step shows what it gave.

    Nothing reaches the site until you save. Until then your work is kept as a draft on this machine.
    """
    BINDINGS = bindings("outline")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        # None keeps the key in the help, greyed.
        return None if action in _STEP_ACTIONS and self.node.step is None else True

    async def action_edit(self) -> None:
        if self.node.kind == "inputs":
            self.action_add_input()
        elif self.node.kind == "steps":
            await self.action_add_step()
        else:
            self.host.edit_selection()

    def action_fold(self) -> None:
        if (step := self.node.step) is not None:
            self.set_open(step, not self.is_open(step))

    def action_collapse(self) -> None:
        if (step := self.node.step) is not None:
            self.set_open(step, False)

    def action_expand(self) -> None:
        if (step := self.node.step) is not None and not self.is_open(step):
            self.set_open(step, True)
        elif self.node.kind not in ("inputs", "steps"):
            self.host.edit_selection()

    async def action_add_step(self) -> None:
        index = self._next_index()

        def add(tool: str) -> None:
            self.document.edit(
                edits.add_step(self.document.definition, index, tool), "adding a step", ("steps", index)
            )
            self.host.edit_selection(at_first_missing=True)

        await self._pick_tool(f"Add step {index + 1}", add)

    async def action_change_tool(self) -> None:
        place = self.node.owner.path

        def change(tool: str) -> None:
            self.document.edit(
                put(self.document.definition, (*place, "tool"), tool), "changing a tool", place
            )

        await self._pick_tool("Change the tool", change)

    def action_add_input(self) -> None:
        definition, name = inputs.add_input(self.document.definition, "name")
        self.document.edit(definition, "adding an input", (*inputs.INPUTS, name))
        self.host.edit_selection()

    def action_move_up(self) -> None:
        self._move(-1)

    def action_move_down(self) -> None:
        self._move(1)

    def action_duplicate(self) -> None:
        definition, index = self.document.definition, self._next_index()
        copied = edits.insert_step(definition, index, get_list(definition, "steps")[index - 1])
        self.document.edit(copied, "duplicating a step", ("steps", index))

    def action_copy(self) -> None:
        if (step := self.node.step) is not None:
            self.app.copy(
                format_playbook(edits.copy_step(self.document.definition, step)), f"step {step + 1}"
            )

    def action_cut(self) -> None:
        if (step := self.node.step) is not None:
            self.app.copy_to_clipboard(format_playbook(edits.copy_step(self.document.definition, step)))
            self._apply(edits.delete_step(self.document.definition, step), "cutting a step", ("steps", step))

    def action_open_link(self) -> None:
        self._follow_link(copy=False)

    def action_copy_link(self) -> None:
        self._follow_link(copy=True)

    @task
    async def _follow_link(self, *, copy: bool) -> None:
        outcome = self.document.outcomes.of(get_object(self.document.definition, *self.node.owner.path))
        await follow_link(self.app, outcome and outcome.results, copy=copy)

    def action_paste(self) -> None:
        self._paste(self.app.clipboard)

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self._paste(event.text)

    @task
    async def action_delete(self) -> None:
        node, definition = self.node, self.document.definition
        if node.kind == "step":
            what, after = f"step {int(node.path[1]) + 1}", edits.delete_step(definition, int(node.path[1]))
        elif node.kind == "input":
            what, after = f"the input {node.path[-1]}", inputs.delete_input(definition, str(node.path[-1]))
        elif node.kind in ("argument", "returned"):
            what, after = str(node.path[-1]), put(definition, node.path, MISSING)
        else:
            return
        broken = broken_by(definition, after) if node.kind in ("step", "input") else []
        if not broken or await confirm(
            self, f"Delete {what}?", _describe_broken(broken, 8), "Delete", danger=True
        ):
            self.document.edit(after, f"deleting {what}", node.path)
            self.host.say(f"Deleted {what}. {self.app.key_for('editor.undo')} brings it back.")

    def _move(self, by: int) -> None:
        node, definition = self.node, self.document.definition
        if node.step is not None and 0 <= node.step + by < len(get_list(definition, "steps")):
            self._apply(
                edits.move_step(definition, node.step, node.step + by),
                "moving a step",
                ("steps", node.step + by),
            )
        elif node.kind == "input":
            names, name = list(get_object(definition, *inputs.INPUTS)), str(node.path[-1])
            if 0 <= names.index(name) + by < len(names):
                self.document.edit(inputs.move_input(definition, name, by), "moving an input", node.path)

    def _apply(self, after: Definition, label: str, place: Path) -> None:
        broken = broken_by(self.document.definition, after)
        self.document.edit(after, label, place)
        self.app.clear_notifications()
        if broken:
            self.notify(_describe_broken(broken, 4), severity="warning", timeout=8)

    def _paste(self, text: str) -> None:
        try:
            fragment = parse_playbook(text.encode(errors="replace"), "The clipboard")
        except RespiraError:
            fragment = {}
        if not edits.steps_in(fragment):
            self.host.say(f"No step is copied. {self.app.key_for('outline.copy')} copies one.")
            return
        index = self._next_index()
        self.document.edit(
            edits.paste_steps(self.document.definition, index, fragment), "pasting", ("steps", index)
        )

    def _next_index(self) -> int:
        """After the selected step, or else last."""
        if self.node.step is not None:
            return self.node.step + 1
        return len(get_list(self.document.definition, "steps"))

    async def _pick_tool(self, title: str, then: Callable[[str], None]) -> None:
        catalogue = self.document.catalogue
        if not catalogue.tools:
            self.host.say("The site has not sent its tools yet.")
            return
        options = [
            Option(
                tool.name,
                tool.label,
                note=_short(tool.name),
                detail=f"Writes. {tool.description}" if tool.writes else tool.description,
                group=tool.group,
            )
            for tool in catalogue.tools
        ] + [
            Option(
                t.name,
                _short(t.name).replace("_", " ").capitalize(),
                note=_short(t.name),
                refusal=t.reason,
                group="Never steps",
            )
            for t in catalogue.refused
        ]
        await self.app.push_screen(PickDialog(title, options), lambda tool: then(tool) if tool else None)


def _short(tool: str) -> str:
    return tool.removeprefix("respira_")


def _describe_broken(broken: list[Reference], most: int) -> str:
    listed = [f"  {reference.describe()}" for reference in broken[:most]]
    rest = [f"  and {len(broken) - most} more"] if broken[most:] else []
    return "\n".join([f"This breaks {count(len(broken), 'reference')}:", *listed, *rest])
