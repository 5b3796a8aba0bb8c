"""The bridge's files, ready to send to a site."""

import re
from collections.abc import Iterator
from functools import cache

from respira_tui.paths import shipped
from respira_tui.site import framing

PLUGIN_FOLDER = "respira-tui-bridge"

_INDENT_AND_COMMENT = re.compile(r"\n\t+(?://.*)?")
_DOC_COMMENT = re.compile(r"\n/\*\*.*?\*/", re.DOTALL)


def bridge_files() -> Iterator[tuple[str, str]]:
    """The plugin's text files, each with its relative path. carry.php, which loads them, is left out."""
    root = shipped("bridge")
    for path in sorted(root.rglob("*.*")):
        if path.suffix in (".php", ".json", ".txt") and path.name != "carry.php":
            yield path.relative_to(root).as_posix(), path.read_text(encoding="utf-8")


@cache
def cargo(task: str) -> bytes:
    """The JSON that carry.php reads.

    Unless they are to be installed, the files go without comments and indents, but with each line in its
    place: sshd takes 2 MB while WordPress starts, and whatever is beyond that waits for a round trip.
    """
    # One file at a time. As one text, a single wide character would double or quadruple its memory.
    files = b",".join(
        framing.encode({name: text if task == "install" or not name.endswith(".php") else _bare(text)})[1:-1]
        for name, text in bridge_files()
    )
    return b'{"protocol":%d,"task":"%s","files":{%s}}' % (framing.PROTOCOL, task.encode(), files)


def _bare(php: str) -> str:
    return _DOC_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), _INDENT_AND_COMMENT.sub("\n", php))


def carrier() -> bytes:
    return (shipped("bridge") / "carry.php").read_bytes().removeprefix(b"<?php")
