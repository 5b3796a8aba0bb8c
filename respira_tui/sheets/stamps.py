"""The cell in which each exported row carries what was exported, so that any machine can tell the edits.

It is base64, which no spreadsheet reads as anything else and a replace-all rarely matches, with a checksum.
A value that a spreadsheet may respell is kept whole. Of any other, only checksums are.
"""

import re
import struct
from base64 import b64decode, urlsafe_b64encode
from collections.abc import Iterable
from functools import cache
from itertools import repeat
from typing import NamedTuple
from zlib import crc32

from respira_tui.sheets.cell_text import ALWAYS_FITS, comparable, is_too_long
from respira_tui.sheets.respelling import is_fragile

HEADING = "_exported"

_PREFIX = "r1"  # the format
_ORIGIN = struct.Struct(">II?B")  # site, export, whether formulas are guarded, and the length of the type
_ID, _SUM = struct.Struct(">Q"), struct.Struct(">I")
# A cell's tag is the length of its text, or else _SUMMED with the other flags.
_SUMMED, JSON, _WIDE, _LONG, CUT = 0x80, 1, 2, 4, 8
_TAGS = [bytes([tag]) for tag in range(256)]
_PLAIN = struct.Struct(">BI")
_HEAD = 32_000  # what is left of a long text in any spreadsheet
_QUESTION_MARKS = re.compile(rb"\?+")


class Origin(NamedTuple):
    site: int
    export: int  # random
    is_guarded: bool
    type: str


class Exported(NamedTuple):
    """What a stamp knows of one cell."""

    version: str = ""  # the site's
    text: str | None = ""  # None where only its checksums are known
    whole: int = 0
    narrow: int | None = None  # as Windows-1252 would leave it, if that loses characters
    head: int | None = None  # of its start, if it is too long for Excel
    is_json: bool = False
    is_cut: bool = False  # the file got only its start

    def equals(self, text: str) -> bool:
        text = comparable(text)
        return text == self.text if self.text is not None else _sum(text) == self.whole

    def was_narrowed_to(self, text: str) -> bool:
        return "?" in text and is_narrow(text) and _narrow_sum(comparable(text)) == self.narrow

    def was_shortened_to(self, text: str) -> bool:
        return not is_too_long(text) and _sum(comparable(text)[:_HEAD]) == self.head


class Stamp(NamedTuple):
    origin: Origin
    id: int
    cells: dict[bytes, Exported]  # by `field_key`


def site_key(url: str) -> int:
    return crc32(url.partition("//")[2].rstrip("/").lower().encode())


@cache
def field_key(name: str) -> bytes:
    return _SUM.pack(crc32(name.encode(errors="replace")))[:3]


def is_narrow(text: str) -> bool:
    return text.isascii() or text.encode("cp1252", "replace").count(b"?") == text.count("?")


def pack_origin(origin: Origin) -> bytes:
    name = origin.type.encode()
    return _ORIGIN.pack(*origin[:3], len(name)) + name


def pack_cell(text: str, flags: int) -> bytes:
    """It follows the field's key and the site's version. `flags` may hold JSON and CUT."""
    text = comparable(text)
    if not text or is_fragile(text):
        return _TAGS[len(kept := text.encode())] + kept
    if text.isascii() and len(text) <= ALWAYS_FITS and not flags:
        return _PLAIN.pack(_SUMMED, crc32(text.encode()))
    tag, sums = _SUMMED | flags, _SUM.pack(_sum(text))
    if not is_narrow(text):
        tag, sums = tag | _WIDE, sums + _SUM.pack(_narrow_sum(text))
    if is_too_long(text):
        tag, sums = tag | _LONG, sums + _SUM.pack(_sum(text[:_HEAD]))
    return _TAGS[tag] + sums


def pack(origin: bytes, ids: Iterable[int], parts: Iterable[Iterable[bytes]]) -> list[str]:
    """A stamp for each id. Each of `parts` gives one piece for each stamp."""
    rows = map(b"".join, zip(repeat(origin), map(_ID.pack, ids), *parts, strict=False))
    return [_PREFIX + urlsafe_b64encode(_SUM.pack(crc32(data)) + data).decode().rstrip("=") for data in rows]


def unpack(text: str) -> Stamp | None:
    """None for one that has been changed."""
    try:
        data = b64decode(text.strip().removeprefix(_PREFIX) + "==", altchars="-_")
        if not text.strip().startswith(_PREFIX) or _SUM.unpack_from(data)[0] != crc32(data[4:]):
            return None
        return _read(data[4:])
    except (ValueError, IndexError, struct.error):
        return None


def _read(data: bytes) -> Stamp:
    site, export, is_guarded, length = _ORIGIN.unpack_from(data)
    at = _ORIGIN.size + length
    origin = Origin(site, export, is_guarded, data[at - length : at].decode())
    stamp = Stamp(origin, _ID.unpack_from(data, at)[0], {})
    at += _ID.size
    while at < len(data):
        key, version, tag = data[at : at + 3], data[at + 3 : at + 7].hex(), data[at + 7]
        at += 8
        if tag < _SUMMED:
            stamp.cells[key] = Exported(version, data[at : at + tag].decode())
            at += tag
            continue
        sums = {}
        for flag in (_SUMMED, _WIDE, _LONG):
            if tag & flag:
                sums[flag] = _SUM.unpack_from(data, at)[0]
                at += _SUM.size
        stamp.cells[key] = Exported(
            version,
            None,
            sums[_SUMMED],
            sums.get(_WIDE),
            sums.get(_LONG),
            bool(tag & JSON),
            bool(tag & CUT),
        )
    return stamp


def _sum(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def _narrow_sum(text: str) -> int:
    """An emoji becomes one question mark or two."""
    return crc32(_QUESTION_MARKS.sub(b"?", text.encode("cp1252", "replace")))
