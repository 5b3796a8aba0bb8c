"""Ready playbooks."""

import json
from pathlib import Path
from typing import Any

from respira_tui.playbook.format.files import playbook_files

_FOLDER = Path(__file__).parent


def starter_files(*, plugins: bool = False) -> dict[str, Path]:
    """The starters that any site can take, by id. With `plugins`, also those that need a plugin's tools."""
    folders = [_FOLDER, _FOLDER / "plugins"] if plugins else [_FOLDER]
    return {path.stem: path for path in playbook_files(folders)}


def starters(*, plugins: bool = False) -> dict[str, dict[str, Any]]:
    return {name: json.loads(path.read_bytes()) for name, path in starter_files(plugins=plugins).items()}
