"""Every action, declared once. The footer, the help, the palette and the user's keymap all read this table.

A screen or widget takes its group with `BINDINGS = bindings("playbooks")`, and `playbooks.run` then calls its
`action_run`. Default keys are ones that SSH and tmux pass on: no ctrl+b, no ctrl+shift, no modified Enter.
"""

from typing import NamedTuple

from textual.binding import Binding, BindingType


class Action(NamedTuple):
    keys: str  # comma-separated; the first one that the focused widget lets through is shown
    label: str  # a word or two
    help: str  # a sentence without its full stop, for the help and the palette
    footer: bool = False  # the footer takes these in order, as far as they fit
    priority: bool = False  # wins over the focused widget's own use of the key
    palette: bool = True


ACTIONS: dict[str, dict[str, Action]] = {
    "app": {
        "help": Action("question_mark,f1", "Help", "Explain this pane and list its keys"),
        "palette": Action("ctrl+p", "Commands", "Search everything you can do here", palette=False),
        "theme": Action("f9", "Theme", "Choose the colours"),
        "quit": Action("ctrl+q,ctrl+c", "Quit", "Leave respira-tui"),
    },
    "screen": {
        "back": Action("escape", "Back", "Go back", footer=True),
    },
    "dialog": {
        "close": Action("escape", "Close", "Close the dialog", palette=False),
    },
    "list": {
        "up": Action("up,k", "Up", "Previous row", palette=False),
        "down": Action("down,j", "Down", "Next row", palette=False),
        "page_up": Action("pageup", "Page up", "Previous page", palette=False),
        "page_down": Action("pagedown", "Page down", "Next page", palette=False),
        "first": Action("home,g", "First", "First row", palette=False),
        "last": Action("end,G", "Last", "Last row", palette=False),
    },
}


def bindings(group: str, *, only: tuple[str, ...] = (), on: str = "") -> list[BindingType]:
    return [
        Binding(
            action.keys,
            on + name,
            action.label,
            show=action.footer,
            priority=action.priority,
            tooltip=action.help,
            id=f"{group}.{name}",
        )
        for name, action in ACTIONS[group].items()
        if name in only or not only
    ]


def find_action(action_id: str | None) -> Action | None:
    group, _, name = (action_id or "").partition(".")
    return ACTIONS.get(group, {}).get(name)
