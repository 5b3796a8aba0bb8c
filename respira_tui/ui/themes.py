"""Themes are files: the shipped ones, then the user's."""

import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from textual.color import Color, ColorParseError
from textual.theme import Theme

from respira_tui.paths import config_dir, shipped, state_dir
from respira_tui.private_file import write_private

DEFAULT_THEME = "dark"
COLOURLESS_THEME = "ansi"  # marks the cursor by reverse video, so it survives NO_COLOR

_ROLES = ("primary", "secondary", "accent", "success", "warning", "error")


def theme_files() -> dict[str, Path]:
    folders = (shipped("themes"), config_dir() / "themes")
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.toml"))}


def read_theme(path: Path) -> tuple[Theme, str]:
    """A theme and its description. What it leaves out comes from the shipped theme of its kind.

    Raises ValueError with a message that names the file.
    """
    try:
        own = _read(path)
        kind = "ansi" if own.get("ansi") else "dark" if own.get("dark", True) else "light"
        base = _read(shipped("themes") / f"{kind}.toml")
        fields = base | own
        del fields["description"]
        # Textual would tint these for text; a theme's colours are chosen to be readable as they are.
        derived = {f"text-{role}": fields[role] for role in _ROLES} | _quiet_scrollbars(fields, base)
        fields["variables"] = derived | base["variables"] | own.get("variables", {})
        for name, value in fields["variables"].items():
            if not name.endswith("style"):
                Color.parse(value)
        theme = Theme(name=path.stem, **fields)
        theme.to_color_system().generate()
    except (OSError, ValueError, TypeError, AttributeError, ColorParseError) as error:
        raise ValueError(f"The theme {path.name} cannot be used: {error}") from error
    return theme, str(own.get("description", ""))


def chosen_theme(few_colours: bool) -> str:
    with suppress(OSError, ValueError):
        return _choice_file(few_colours).read_text(encoding="utf-8").strip()
    return COLOURLESS_THEME if few_colours else DEFAULT_THEME


def remember_theme(name: str, few_colours: bool) -> None:
    # With a read-only home the choice lasts for this start only.
    with suppress(OSError):
        write_private(_choice_file(few_colours), name)


def _choice_file(few_colours: bool) -> Path:
    """A theme that was chosen in a better terminal would be grey on grey in 16 colours."""
    return state_dir() / ("theme-16" if few_colours else "theme")


def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8-sig"))


def _quiet_scrollbars(fields: dict[str, Any], base: dict[str, Any]) -> dict[str, str]:
    return {"scrollbar": base["variables"]["border-blurred"], "scrollbar-background": fields["background"]}
