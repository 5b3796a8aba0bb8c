"""Ready playbooks."""

import json
from pathlib import Path
from typing import Any

from respira_tui.playbook.format.files import playbook_files


def starters() -> dict[str, dict[str, Any]]:
    """Every starter's definition, by id."""
    return {path.stem: json.loads(path.read_bytes()) for path in playbook_files([Path(__file__).parent])}
