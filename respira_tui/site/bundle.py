"""The bridge's files, ready to send to a site."""

from functools import cache

from respira_tui.paths import shipped

PLUGIN_FOLDER = "respira-tui-bridge"


@cache
def bridge_files() -> dict[str, str]:
    """The plugin's text files by relative path. carry.php, which loads them, is left out."""
    root = shipped("bridge")
    paths = (path for path in sorted(root.rglob("*.*")) if path.suffix in (".php", ".json", ".txt"))
    return {
        path.relative_to(root).as_posix(): path.read_text(encoding="utf-8")
        for path in paths
        if path.name != "carry.php"
    }


def carrier() -> bytes:
    return (shipped("bridge") / "carry.php").read_bytes().removeprefix(b"<?php")
