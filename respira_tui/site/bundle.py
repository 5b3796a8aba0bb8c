"""The bridge's files, ready to send to a site."""

import os
import re
from collections.abc import Iterator
from functools import cache

from respira_tui.paths import shipped
from respira_tui.site import framing

PLUGIN_FOLDER = "respira-tui-bridge"

_INDENT_AND_COMMENT = re.compile(rb"\n\t+(?://.*)?")
_DOC_COMMENT = re.compile(rb"\n/\*\*.*?\*/", re.DOTALL)


def bridge_files() -> Iterator[tuple[str, bytes]]:
    """The plugin's files, each with its relative path. carry.php, which loads them, is left out."""
    root = str(shipped("bridge"))
    # pathlib would take twice as long, in every command.
    for folder, _, names in sorted(os.walk(root)):
        for name in sorted(names):
            if name.endswith((".php", ".json", ".txt")) and name != "carry.php":
                with open(path := f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                    yield path.removeprefix(f"{root}/"), file.read()


@cache
def cargo(task: str) -> bytes:
    """What carry.php reads. It is in PHP's serialized form, which unlike JSON has nothing to escape.

    Unless they are to be installed, the files go without comments and indents, but with each line in its
    place: sshd takes 2 MB while WordPress starts, and whatever is beyond that waits for a round trip.
    """
    files = {
        name: _php_string(code if task == "install" or not name.endswith(".php") else _bare(code))
        for name, code in bridge_files()
    }
    return _php_array(
        {
            "protocol": b"i:%d;" % framing.PROTOCOL,
            "task": _php_string(task.encode()),
            "files": _php_array(files),
        }
    )


def _php_string(value: bytes) -> bytes:
    return b's:%d:"%s";' % (len(value), value)


def _php_array(serialized: dict[str, bytes]) -> bytes:
    entries = (part for key, value in serialized.items() for part in (_php_string(key.encode()), value))
    return b"".join([b"a:%d:{" % len(serialized), *entries, b"}"])


def _bare(php: bytes) -> bytes:
    return _DOC_COMMENT.sub(lambda found: b"\n" * found[0].count(b"\n"), _INDENT_AND_COMMENT.sub(b"\n", php))


def carrier() -> bytes:
    return (shipped("bridge") / "carry.php").read_bytes().removeprefix(b"<?php")
