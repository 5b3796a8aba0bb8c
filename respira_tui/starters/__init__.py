"""Ready playbooks."""

import json
from pathlib import Path
from typing import Any

from respira_tui.playbook.format.files import playbook_files

_FOLDER = Path(__file__).parent


def starters(*, plugins: bool = False) -> dict[str, dict[str, Any]]:
    """The starters that any site can take, by id. With `plugins`, also those that need a plugin's tools."""
    folders = [_FOLDER, _FOLDER / "plugins"] if plugins else [_FOLDER]
    return {path.stem: json.loads(path.read_bytes()) for path in playbook_files(folders)}
