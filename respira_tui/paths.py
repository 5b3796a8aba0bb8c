"""The locations of shipped files and of the user's files."""

from pathlib import Path

import platformdirs

_NAME = "respira-tui"


def shipped(folder: str) -> Path:
    """`bridge` or `themes`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def config_dir() -> Path:
    return platformdirs.user_config_path(_NAME)


def state_dir() -> Path:
    return platformdirs.user_state_path(_NAME)


def cache_dir() -> Path:
    return platformdirs.user_cache_path(_NAME)
