"""The bridge's files, ready to send to a site."""

import os
import re
import threading
from collections.abc import Iterator
from weakref import WeakValueDictionary

from respira_tui.paths import shipped
from respira_tui.site import framing

PLUGIN_FOLDER = "respira-tui-bridge"

_INDENT_AND_COMMENT = re.compile(rb"\n\t+(?://.*)?")
_DOC_COMMENT = re.compile(rb"\n/\*\*.*?\*/", re.DOTALL)


class Cargo(bytearray):
    """Unlike bytes, it can be referred to weakly."""


# Processes that start together share one. Kept any longer, it would cost the UI 2 MB.
_being_sent: WeakValueDictionary[str, Cargo] = WeakValueDictionary()
_packing = threading.Lock()


def bridge_files() -> Iterator[tuple[str, bytes]]:
    """The plugin's files, each with its relative path. carry.php, which loads them, is left out."""
    root = str(shipped("bridge"))
    # pathlib would take twice as long, in every command.
    for folder, _, names in sorted(os.walk(root)):
        for name in sorted(names):
            if name.endswith((".php", ".json", ".txt")) and name != "carry.php":
                with open(path := f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                    yield path.removeprefix(f"{root}/"), file.read()


def cargo(task: str) -> Cargo:
    """What carry.php reads. It is in PHP's serialized form, which unlike JSON has nothing to escape."""
    with _packing:
        packed = _being_sent[task] = _being_sent.get(task) or _pack(task)
    return packed


def _pack(task: str) -> Cargo:
    """Unless they are to be installed, the files go without comments and indents, but with each line in its
    place: sshd takes 2 MB while WordPress starts, and whatever is beyond that waits for a round trip.
    """
    packed, count = Cargo(), 0
    for name, code in bridge_files():
        packed += _php_string(name.encode())
        packed += _php_string(code if task == "install" or not name.endswith(".php") else _bare(code))
        count += 1
    head = b'a:3:{s:8:"protocol";i:%d;s:4:"task";%ss:5:"files";a:%d:{'
    packed[:0] = head % (framing.PROTOCOL, _php_string(task.encode()), count)
    packed += b"}}"
    return packed


def _php_string(value: bytes) -> bytes:
    return b's:%d:"%s";' % (len(value), value)


def _bare(php: bytes) -> bytes:
    return _DOC_COMMENT.sub(lambda found: b"\n" * found[0].count(b"\n"), _INDENT_AND_COMMENT.sub(b"\n", php))


def carrier() -> bytes:
    return (shipped("bridge") / "carry.php").read_bytes().removeprefix(b"<?php")
