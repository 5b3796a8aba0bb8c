"""Names the rows of a batch that write different values to one object."""

import re
from typing import Any

from respira_tui.sheets.rows import Rows
from respira_tui.site.models import Claim, Failure, Preview

# How the bridge names another row: by its run's id, which holds the row's digest.
_ROW = re.compile(r"the row [a-z\d-]+-([\da-f]{24})-(\d+)-\d+")
_HINT = (
    "Tell them apart, as by id, title or slug, or remove one. "
    "To let the last one win, set overwrite_newer on the step."
)


class PreviewedClaims:
    """A run keeps its rows' claims on the site. A preview writes nothing there, so they are kept here."""

    def __init__(self) -> None:
        self._values: dict[tuple[str, str], tuple[int, dict[str, str]]] = {}

    def judge(self, line: int, preview: Preview) -> Preview:
        """The preview as the run would end, after the rows judged so far."""
        for claim in preview.claims:
            if message := self._collision(claim):
                error = Failure(code="respira_rows_collide", message=message, hint=_HINT)
                return Preview(status="failed", error=error, values=preview.values)
        for claim in preview.claims:
            _, earlier = self._values.get((claim.step, claim.object), (0, {}))
            self._values[claim.step, claim.object] = line, earlier | claim.values
        return preview

    def _collision(self, claim: Claim) -> str:
        line, earlier = self._values.get((claim.step, claim.object), (0, {}))
        names = ", ".join(
            name for name, digest in claim.values.items() if earlier.get(name, digest) != digest
        )
        return names and f"This and line {line} both write to {claim.label}, and differ in {names}."


def with_lines(outcome: dict[str, Any], rows: Rows) -> dict[str, Any]:
    """A row's outcome, in which other rows are named by their lines."""

    def name(found: re.Match[str]) -> str:
        row = rows.find(found[1], int(found[2]))
        return f"line {row.line}" if row else "a row that has left the file"

    error = outcome["error"]
    return outcome | {"error": error and error | {"message": _ROW.sub(name, error["message"])}}
