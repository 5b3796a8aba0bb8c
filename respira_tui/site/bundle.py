"""The bridge's files, ready to send to a site."""

import re
from functools import cache

from respira_tui.paths import shipped

PLUGIN_FOLDER = "respira-tui-bridge"

_INDENT_AND_COMMENT = re.compile(r"\n\t+(?://.*)?")
_DOC_COMMENT = re.compile(r"\n/\*\*.*?\*/", re.DOTALL)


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


@cache
def bare_files() -> dict[str, str]:
    """The same to run, not to keep: without comments and indents, but with each line in its place.

    sshd takes 2 MB while WordPress starts. Whatever is beyond that waits for a round trip.
    """
    return {name: _bare(text) if name.endswith(".php") else text for name, text in bridge_files().items()}


def _bare(php: str) -> str:
    return _DOC_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), _INDENT_AND_COMMENT.sub("\n", php))


def carrier() -> bytes:
    return (shipped("bridge") / "carry.php").read_bytes().removeprefix(b"<?php")
