"""The user's own keys, and how keys are written on screen."""

import tomllib
from typing import Any, NamedTuple

from textual.binding import Binding
from textual.dom import DOMNode
from textual.keys import REPLACED_KEYS, Keys, format_key, key_to_character
from textual.screen import Screen

from respira_tui.paths import config_dir
from respira_tui.ui.actions import ACTIONS, find_action

_KEY_NAMES = {key.value.rpartition("+")[2] for key in Keys} | set(REPLACED_KEYS)
_MODIFIERS = {"ctrl", "alt", "shift"}
_SHORT_NAMES = {"enter": "enter", "escape": "esc", "delete": "del", "pageup": "pgup", "pagedown": "pgdn"}


class Offer(NamedTuple):
    """An action that is available now."""

    node: DOMNode
    binding: Binding
    keys: list[str]
    enabled: bool


def offers(screen: Screen[Any]) -> list[Offer]:
    """The screen's labelled actions, from the focused widget outwards, each with the keys that reach it."""
    found: dict[tuple[int, str], Offer] = {}
    for key, (node, binding, enabled, _) in screen.active_bindings.items():
        if binding.id or (binding.show and binding.description):
            offer = found.setdefault((id(node), binding.action), Offer(node, binding, [], enabled))
            offer.keys.append(key)
    return list(found.values())


def key_label(key: str) -> str:
    # Most terminals send Ctrl+/ as Ctrl+_.
    *modifiers, name = key.replace("ctrl+underscore", "ctrl+slash").split("+")
    name = _SHORT_NAMES.get(name) or (name.upper() if name[1:].isdigit() else format_key(name))
    return "".join("^" if modifier == "ctrl" else f"{modifier}+" for modifier in modifiers) + name


def read_keymap() -> tuple[dict[str, str], list[str]]:
    """The keys in `keys.toml` by action id, and what is wrong with the entries that were left out."""
    path = config_dir() / "keys.toml"
    try:
        groups = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}, []
    except (OSError, ValueError) as error:
        return {}, [f"{path.name}: {error}"]
    entries: dict[str, Any] = {}
    for group, value in groups.items():
        entries |= (
            {f"{group}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {group: value}
        )
    keymap, faults = {}, []
    for action_id, value in entries.items():
        listed = value if isinstance(value, list) else [value] if value == "," else str(value).split(",")
        keys = [_plain(str(key)) for key in listed]
        if not find_action(action_id):
            faults.append(f"{path.name}: there is no action {action_id}.")
        elif not keys or not all(map(_is_key, keys)):
            faults.append(f"{path.name}: {action_id} has a key that does not exist: {value}.")
        else:
            keymap[action_id] = ",".join(keys)
    return keymap, faults + [f"{path.name}: {clash}" for clash in _clashes(keymap)]


def _plain(key: str) -> str:
    key = key.strip()
    if len(key) != 1:
        return key.lower()
    # Textual's name for the character, such as `slash`.
    return "comma" if key == "," else next(iter(Binding.make_bindings([(key, "")]))).key


def _is_key(key: str) -> bool:
    *modifiers, name = key.split("+")
    return (
        set(modifiers) <= _MODIFIERS and bool(name) and (name in _KEY_NAMES or bool(key_to_character(name)))
    )


def _clashes(keymap: dict[str, str]) -> list[str]:
    clashes = []
    for action_id, keys in keymap.items():
        group = action_id.partition(".")[0]
        for name, action in ACTIONS[group].items():
            if f"{group}.{name}" not in keymap and set(action.keys.split(",")) <= set(keys.split(",")):
                clashes.append(f"{action_id} takes the key of {group}.{name}, which now has none.")
    return clashes
