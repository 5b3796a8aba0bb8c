"""Draws the outline, and moves the selection through it."""

from collections import Counter
from itertools import takewhile
from typing import Protocol

from textual import events

from respira_tui.playbook.editing.inputs import kind_of
from respira_tui.playbook.editing.naming import summary
from respira_tui.playbook.editing.outline import DETAILS, Node, outline, owner_of
from respira_tui.playbook.format.pointers import Path, get, get_list, get_object, get_text
from respira_tui.playbook.format.templates import find_templates
from respira_tui.playbook.format.typed_secrets import masked
from respira_tui.ui.actions import bindings
from respira_tui.ui.base_app import BaseApp
from respira_tui.ui.editor.document import Document
from respira_tui.ui.editor.headings import outcome_mark
from respira_tui.ui.forms.line_view import LineView
from respira_tui.ui.forms.lines import Line, Piece, brief, fit, marked, spread, styled, width_of
from respira_tui.ui.text import value_text

# In a longer playbook, arguments would push the steps out of sight.
MOST_STEPS_OPEN = 8


class OutlineHost(Protocol):
    @property
    def edited_node(self) -> Node: ...

    def show_selection(self) -> None: ...

    def edit_selection(self, *, at_first_missing: bool = False) -> None: ...

    def say(self, message: str) -> None: ...


class OutlineView(LineView):
    BINDINGS = bindings("list")
    app: BaseApp

    def __init__(self, document: Document, host: OutlineHost) -> None:
        super().__init__(classes="pane")
        self.document = document
        self.host = host
        self.nodes = [DETAILS]
        self.index = 0
        self._open_at_first = len(get_list(document.definition, "steps")) <= MOST_STEPS_OPEN
        self._laid_out: object = None
        self._opened: dict[str | int, bool] = {}
        self._problem_counts: Counter[Path] = Counter()

    @property
    def node(self) -> Node:
        return self.nodes[self.index]

    def rebuild(self, select: Node | None = None) -> None:
        self._lay_out(select)
        self.repaint()

    def _lay_out(self, select: Node | None = None) -> None:
        # An input's node changes with its name, and only the form knows the new one.
        edited = self.host.edited_node
        wanted = select or (edited if edited.kind == "input" else self.node)
        definition = self._laid_out = self.document.definition
        self.nodes = list(outline(definition, self.is_open, self.document.outcomes.of))
        found = next((node for node in (wanted, wanted.owner) if node in self.nodes), None)
        self.index = self.nodes.index(found) if found else min(self.index, len(self.nodes) - 1)
        self._problem_counts = Counter()
        for path, _ in self.document.problems:
            owner = owner_of(definition, path)
            self._problem_counts.update(
                {owner.path, *(path[:depth] for depth in range(len(owner.path) + 1, 5) if path[1:])}
            )

    def is_open(self, step: int) -> bool:
        return self._opened.get(self._fold_key(step), self._open_at_first)

    def set_open(self, step: int, opened: bool) -> None:
        self._opened[self._fold_key(step)] = opened
        self.rebuild(Node("step", ("steps", step)))

    def move_to(self, index: int) -> None:
        self.index = max(0, min(index, len(self.nodes) - 1))
        self.repaint()
        self.host.show_selection()

    def action_up(self) -> None:
        self.move_to(self.index - 1)

    def action_down(self) -> None:
        self.move_to(self.index + 1)

    def action_page_up(self) -> None:
        self.move_to(self.index - self.size.height)

    def action_page_down(self) -> None:
        self.move_to(self.index + self.size.height)

    def action_first(self) -> None:
        self.move_to(0)

    def action_last(self) -> None:
        self.move_to(len(self.nodes))

    async def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and self.top + offset.y < len(self.nodes):
            self.move_to(self.top + offset.y)
            if self.node.kind == "step" and offset.x < 3:
                await self.run_action("fold")
            elif event.chain > 1 or (
                self.node.kind in ("inputs", "steps") and offset.x > self.size.width - 8
            ):
                await self.run_action("edit")

    def draw(self, width: int, height: int, follow: bool) -> list[Line]:
        if self._laid_out is not self.document.definition:
            self._lay_out()  # a key changed it, and the next check has not rebuilt it yet
        own = takewhile(
            lambda node: node.owner == self.node, self.nodes[self.index + 1 : self.index + height]
        )
        keep = self.index - 1, self.index + len(list(own)) + 2
        self.scroll_within(len(self.nodes), height, keep if follow else None)
        lines = []
        for index, node in enumerate(self.nodes[self.top : self.top + height], self.top):
            left, right = self._describe(node, width)
            if self._problem_counts[node.path]:
                right = [*right, (" ✗", "strong error")]
            here = index == self.index
            mark = ("▌" if here else " ", "accent" if self.has_focus else "faint")
            line = fit(spread([mark, *left], right, width - 1), width)
            lines.append(styled(line, "current" if self.has_focus else "resting") if here else line)
        return self.with_scrollbar(lines, len(self.nodes), width, height)

    def _describe(self, node: Node, width: int) -> tuple[list[Piece], list[Piece]]:
        definition = self.document.definition
        value, name = get(definition, node.path), brief(str(node.path[-1])) if node.path else ""
        match node.kind:
            case "inputs" | "steps":
                key = self.app.key_for("outline.add_input" if node.kind == "inputs" else "outline.add_step")
                return [(node.kind.capitalize(), "strong")], [(key, "accent"), (" add", "faint")]
            case "input":
                required = node.path[-1] in get_list(definition, "input_schema", "required")
                label = [(f"  {name}", ""), ("*" if required else "", "warning")]
                return label, [(" " + kind_of(get_object(value)), "muted")]
            case "step":
                return self._describe_step(int(node.path[1]), width)
            case "output" if outcome := self.document.outcomes.of(get(definition, node.path[:2])):
                mark, style = outcome_mark(outcome)
                return [(f"   {mark} ", style), (brief(outcome.words, width * 2), style)], []
            case "argument" | "returned":
                indent = "    " if node.kind == "argument" else "  "
                step = get(definition, node.path[:2])
                if node.kind == "argument" and node.path[2:3] == ("args",):
                    args = tool.args if (tool := self.document.tool_of(step)) else {}
                    value = get(masked(args, get(step, ("args",))), node.path[3:], value)
                text = brief(value_text(value), width * 2)
                marks = [(found.start, found.end, "template") for found in find_templates(text)]
                return [(f"{indent}{name} ", "faint"), *marked(text, marks, "muted")], []
        return [(node.kind.capitalize(), "strong")], []

    def _describe_step(self, index: int, width: int) -> tuple[list[Piece], list[Piece]]:
        step = get_object(self.document.definition, "steps", index)
        arrow = " " if not get_object(step, "args") else "▾" if self.is_open(index) else "▸"
        flags = (" ↻" if "for_each" in step else "") + (" ?" if "when" in step else "")
        tool = self.document.tools.get(get_text(step, "tool"))
        title = summary(step, tool).within(width - len(f"▌▾{index + 1} {flags} "))
        left = [(arrow, "faint"), (f"{index + 1} ", "accent"), (brief(title), "")]
        right = [(flags, "warning"), (f" {brief(get_text(step, 'capture'))}".rstrip(), "template")]
        # Drop the capture sooner than cut the title. The form shows it anyway.
        crowded = width_of(left) + width_of(right) > width - 2
        return left, right[:1] if crowded else right

    def _fold_key(self, step: int) -> str | int:
        return get_text(self.document.definition, "steps", step, "capture") or step
