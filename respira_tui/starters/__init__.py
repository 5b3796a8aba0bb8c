"""Ready playbooks."""

import json
from pathlib import Path
from typing import Any


def starters() -> dict[str, dict[str, Any]]:
    """Every starter's definition, by id."""
    return {path.stem: json.loads(path.read_bytes()) for path in sorted(Path(__file__).parent.glob("*.json"))}
