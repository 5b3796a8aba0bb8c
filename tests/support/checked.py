"""Calls tools and playbooks, and holds each call to what all of them promise."""

import base64
import re
import struct
import zlib

import jsonschema

from respira_tui.errors import RespiraError

# Ordinary words that break careless slashing, escaping or encoding.
AWKWARD = 'O\'Brien & "Söhne" C:\\new\\table 100% 日本語 🎉'


def png(width=8, height=8):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = b"".join(b"\0" + bytes((40, 90, 255 * y // height)) * width for y in range(height))
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(rows))
        + chunk(b"IEND", b"")
    )


PNG = base64.b64encode(png()).decode()


class Checked:
    """Each write is previewed first, and `finish` restores them all and compares the site with its start.

    So a test sets the site up before its first write.
    """

    def __init__(self, wordpress, kind="rest"):
        self.wordpress = wordpress
        self.site = wordpress.connect(kind)
        self.last = self.preview = self.changes = None
        self._start = None
        self._sessions = []

    def __call__(self, tool, /, *, site=None, **args):
        """The result of a call that succeeds."""
        site, tool = site or self.site, f"respira_{tool}"
        described = next(known for known in self.site.catalogue.callable_tools if known.name == tool)
        if described.writes:
            result = self._write(lambda: site.preview_call(tool, args), lambda: site.call(tool, args))
        else:
            self.last = site.call(tool, args)
            assert self.last.status == "succeeded", self.last.error
            result = self.last.result
        jsonschema.validate(result, described.result)
        if not args.get("brief"):
            assert result.keys() >= described.result.get("properties", {}).keys()
        return result

    def run(self, playbook, args=None, *, previewed_with=None, site=None):
        """The result of a playbook, given by id or as a definition."""
        site, args = site or self.site, args or {}
        if not isinstance(playbook, str):
            playbook = self.site.create(playbook).id
        return self._write(
            lambda: site.preview(playbook, previewed_with or args), lambda: site.run(playbook, args)
        )

    def refused(self, tool, /, *, site=None, foreseen=True, **args):
        """The error of a call that fails, leaves nothing behind, and fails in a preview too."""
        site, tool, before = site or self.site, f"respira_{tool}", self.state()
        error = _failure(lambda: site.call(tool, args))
        if foreseen:
            assert _failure(lambda: site.preview_call(tool, args)).code == error.code
        assert self.state() == before
        return error

    @property
    def notes(self):
        return [note for step in self.last.steps for note in step.notes]

    def state(self):
        uploads = self.wordpress.content / "uploads"
        files = {str(file): file.stat().st_size for file in uploads.rglob("*") if file.is_file()}
        return self.wordpress.dump(), files

    def finish(self):
        while self._sessions:
            outcome = self.site.restore(self._sessions.pop())
            assert outcome.status in ("restored", "nothing"), outcome
        if self._start:
            assert self.state() == self._start
        self._start = None
        assert not re.search(r"PHP (Warning|Notice|Deprecated|Fatal)", self.wordpress.debug_log())

    def _write(self, preview, run):
        before = self.state()
        self._start = self._start or before
        self.preview = preview()
        assert self.preview.status == "succeeded", self.preview.error
        assert self.state() == before, "The preview wrote."
        self.last = run()
        assert self.last.status == "succeeded", self.last.error
        self._sessions.append(self.last.session_id)
        self.changes = list(self.site.all_changes(self.last.session_id))
        if not self.preview.changes:
            assert self.state() == before, "The preview promised no change."
        foreseen = {change.object for change in self.preview.changes if ":new" not in change.object}
        assert foreseen <= {change.object for change in self.changes}
        return self.last.result


def playbook(playbook_id, *steps, inputs=None, **more):
    """Each step is (tool, args) or (tool, args, other keys)."""
    return {
        "id": playbook_id,
        "label": playbook_id,
        "input_schema": {"type": "object", "properties": inputs or {}},
        "steps": [{"tool": f"respira_{tool}", "args": args, **dict(*rest)} for tool, args, *rest in steps],
        **more,
    }


def _failure(attempt):
    try:
        outcome = attempt()
    except RespiraError as error:
        return error
    assert outcome.status == "failed", outcome.result
    return outcome.error
