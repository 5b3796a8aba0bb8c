"""Making one site's session on another. The source exports it, and the target applies it as one call."""

import base64
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from respira_tui.errors import RespiraError
from respira_tui.playbook.format.models import Model
from respira_tui.site.api import Args, Site, route
from respira_tui.site.models import Change, Conflict, Run
from respira_tui.site.replies import parse
from respira_tui.site.uploads import file_value

TOOL = "respira_apply_promotion"
CONFLICT = "respira_promotion_conflict"
# The last two are for an edit that arrives while the promotion writes.
CONFLICTS = (CONFLICT, "respira_promotion_stale", "respira_stale_write")
NOT_PORTABLE = "respira_not_portable"


class Check(Model):
    """What a promotion would do. Only a `ready` one can run."""

    status: Literal["ready", "nothing", "conflict", "refused"]
    changes: list[Change] = []
    conflicts: list[Conflict] = []  # where the target differs from what the session found
    refused: list[Conflict] = []  # what cannot be carried over
    unclear: list[str] = []  # the names of numbers that are refused until they are kept or translated
    notes: list[str] = []

    @property
    def blocked(self) -> list[str]:
        """The objects to skip, so that the rest can be promoted."""
        return list(dict.fromkeys(one.object for one in self.conflicts + self.refused))


class _Export(Model):
    promotion: dict[str, Any]
    refused: list[Conflict]
    notes: list[str]


class Promotion:
    def __init__(
        self,
        source: Site,
        target: Site,
        session_id: str,
        skip: Sequence[str] = (),
        *,
        keep: Sequence[str] = (),
        translate: Sequence[str] = (),
    ) -> None:
        source.require("promotion")
        target.require("promotion")
        self._source = source
        self._target = target
        path = route("sessions", session_id, "export")
        self._export = parse(_Export, source.request("GET", path, skip=skip, keep=keep, translate=translate))
        self._lacking: list[int] | None = None  # the files that the last check asked for

    def check(self) -> Check:
        """Writes nothing. It names everything that stands in the way, on both sites."""
        export = self._export
        self._lacking = None
        preview = self._target.preview_call(TOOL, {"promotion": export.promotion})
        error = preview.error
        if error and error.code not in (CONFLICT, NOT_PORTABLE):
            raise RespiraError(error.code, _cause(error.message), hint=error.hint, data=error.data)
        conflicts = parse(list[Conflict], error.data["conflicts"]) if error else []
        refused = export.refused + (parse(list[Conflict], error.data["refused"]) if error else [])
        notes = export.notes + self._news(preview.notes)
        if conflicts or refused:
            status: Literal["conflict", "refused"] = "conflict" if conflicts else "refused"
            unclear = error.data.get("unclear", []) if error else []
            return Check(status=status, conflicts=conflicts, refused=refused, unclear=unclear, notes=notes)
        self._lacking = preview.result["files"]
        return Check(status="ready" if preview.changes else "nothing", changes=preview.changes, notes=notes)

    def arguments(self) -> Args:
        """Sends the files that the target lacks, and gives the call's arguments. They serve one run."""
        if self._lacking is None:
            raise RespiraError(NOT_PORTABLE, "The promotion has not passed its check.")
        files = [{"reference": position, "file": self._carry(position)} for position in self._lacking]
        return {"promotion": self._export.promotion, "files": files}

    def run(self, arguments: Args, run_id: str | None = None) -> Run:
        """The target checks it all again under its lock."""
        run = self._target.call(TOOL, arguments, run_id=run_id)
        run.notes = self._export.notes + self._news(run.notes)
        return run

    def _news(self, notes: list[str]) -> list[str]:
        """Without the note that tells the target's own record where the promotion is from."""
        return [note for note in notes if self._export.promotion["session"] not in note]

    def _carry(self, position: int) -> str:
        """Through this machine, since a staging site is seldom open to the live one."""
        reference = self._export.promotion["references"][position]
        with TemporaryDirectory(prefix="respira-") as folder:
            # The target takes the file's name from the reference, so no site's name is used on this disk.
            path = Path(folder, "file")
            with path.open("wb") as file:
                while file.tell() < reference["file"]["size"]:
                    reply = self._source.request(
                        "GET", route("media", str(reference["id"])), offset=file.tell()
                    )
                    if not file.write(base64.b64decode(reply["data"])):
                        message = f"The file of {reference['label']} changed while it was read."
                        raise RespiraError("respira_invalid_file", message)
            return file_value(self._target, path)


def _cause(message: str) -> str:
    return message.removeprefix(f"Step 1 ({TOOL}) failed: ")
