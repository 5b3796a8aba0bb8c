"""Other plugins' Abilities, and which of them agents and steps may invoke."""

from collections.abc import Iterator

from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content

from respira_tui.errors import RespiraError
from respira_tui.playbook.format.models import Schema
from respira_tui.playbook.format.pointers import get_list, get_object, get_text
from respira_tui.site.models import Ability
from respira_tui.ui.actions import bindings
from respira_tui.ui.dialogs import confirm
from respira_tui.ui.link import News
from respira_tui.ui.screen import BaseScreen
from respira_tui.ui.tasks import latest_task, task
from respira_tui.ui.text import MUTED, block, dotted, line
from respira_tui.ui.widgets.details import BLANK, Details, Entry
from respira_tui.ui.widgets.rows import Column, Rows

_EFFECTS = {
    "reads": "Only reads, its author says.",
    "adds": "Only adds, its author says.",
    "destructive": "May delete or overwrite.",
    "unmarked": "Its author does not say whether it deletes or overwrites.",
    "not registered": "No active plugin offers it now.",
}


class AbilitiesScreen(BaseScreen[None]):
    TITLE = "Abilities"
    BINDINGS = bindings("abilities")
    ADMIN_ACTIONS = ("enable", "disable")
    HELP = """
    Plugins offer Abilities for agents to call. Through respira-tui, one runs only while it is opted in (●),
    with its caller's rights, as a session that you can restore.

    Only those marked as reading or adding can be steps of a playbook. Playbooks need no opt-in.
    """
    DEFAULT_CSS = """
    AbilitiesScreen {
        Details { height: 10; }
        &.-wide {
            #body { layout: horizontal; }
            Rows { width: 5fr; }
            Details { width: 3fr; height: 1fr; }
        }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self._details = Details(classes="pane")
        self._rows: Rows[Ability] = Rows(
            Column("  Ability", _name, share=6),
            Column("Label", lambda ability: line(ability.label, MUTED), share=5),
            Column("Effect", _effect, width=14),
            key=lambda ability: ability.name,
            empty="Loading…",
            classes="pane",
        )
        self._rows.border_title = "Abilities"

    def compose_body(self) -> ComposeResult:
        yield Container(self._rows, self._details, id="body")

    def on_mount(self) -> None:
        self.action_reload()

    def site_changed(self, news: News) -> None:
        if news == "state" and self.link.state == "online":
            self.action_reload()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        ability = self._rows.current
        if action in ("enable", "disable"):
            applies = ability is not None and ability.enabled == (action == "disable")
            return None if applies and self.why_refused(action) else applies
        return ability is not None if action == "copy" else True

    def on_rows_moved(self) -> None:
        self.refresh_bindings()
        if ability := self._rows.current:
            self._details.show(_describe(ability), ability.label or ability.name)

    async def on_rows_chosen(self) -> None:
        await self.run_action("disable" if self._rows.current and self._rows.current.enabled else "enable")

    @latest_task
    async def action_reload(self) -> None:
        try:
            listed = await self.link.call(lambda site: site.abilities())
        except RespiraError as error:
            self._show([], f"{error.message} {error.hint}")
        else:
            self._show(listed)

    @task
    async def action_enable(self) -> None:
        if not (ability := self._rows.current):
            return
        message = f"{_EFFECTS[ability.effect]} A restore takes back its changes, but no mail or outside call."
        question = f"Let agents invoke {ability.name}?"
        if ability.may_be_step or await confirm(self, question, message, "Opt in", danger=True):
            self._show(await self.link.call(lambda site: site.set_abilities([ability.name], enabled=True)))

    @task
    async def action_disable(self) -> None:
        if ability := self._rows.current:
            self._show(await self.link.call(lambda site: site.set_abilities([ability.name], enabled=False)))

    def action_copy(self) -> None:
        if ability := self._rows.current:
            self.app.copy(ability.name, "its name")

    def _show(self, listed: list[Ability], fault: str = "") -> None:
        self._rows.empty = "Unavailable." if fault else "None."
        self._rows.show(listed)
        enabled = sum(ability.enabled for ability in listed)
        self._rows.border_subtitle = f"{enabled:,} of {len(listed):,} opted in" if listed else ""
        if not listed:
            self._details.show([block(fault or self.link.site.info.why_no_abilities, MUTED)], "Why")


def _name(ability: Ability) -> Content:
    return (line("● ", "$success") if ability.enabled else line("○ ", MUTED)) + line(ability.name)


def _effect(ability: Ability) -> Content:
    return line(ability.effect, MUTED if ability.may_be_step else "$warning")


def _describe(ability: Ability) -> Iterator[Entry]:
    if ability.description:
        yield from (block(ability.description[:2000]), BLANK)
    use = "for agents and steps" if ability.may_be_step else "for agents, never as a step"
    yield "Opted in", dotted(line("yes", "$success"), use) if ability.enabled else "no"
    yield "Effect", _EFFECTS[ability.effect]
    yield from _fields("Input", ability.input_schema)
    yield from _fields("Result", ability.output_schema | {"required": []})


def _fields(title: str, schema: Schema) -> Iterator[Entry]:
    for name, rule in get_object(schema, "properties").items():
        star = line("*" if name in get_list(schema, "required") else "", "$warning")
        yield title, line(name) + star + line(f" {get_text(rule, 'description')}", MUTED)
        title = ""
