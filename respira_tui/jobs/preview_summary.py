"""What all of a batch's previewed rows add up to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from respira_tui.formats import count
from respira_tui.site.models import Change

_MOST_FIELDS = 12


@dataclass
class PreviewSummary:
    fields: Counter[str] = field(default_factory=Counter)  # how many objects would change in each
    created: Counter[str] = field(default_factory=Counter)  # by noun
    deleted: int = 0
    unchanged: int = 0  # rows
    _new_terms: set[str] = field(default_factory=set)

    def add(self, changes: Sequence[Change]) -> None:
        self.unchanged += not changes
        for change in changes:
            if change.action == "updated":
                self.fields.update([one.name for one in change.fields] or ["other"])
            elif change.action == "deleted":
                self.deleted += 1
            elif change.object not in self._new_terms:
                self.created[change.label.partition(' "')[0].removeprefix("New ").lower()] += 1
                # Each row that names a missing term would make it, but only the first does.
                if (
                    change.object.startswith("term:new-")
                    and not change.object.removeprefix("term:new-").isdecimal()
                ):
                    self._new_terms.add(change.object)

    def parts(self) -> list[str]:
        parts = [f"{number:,} × {name}" for name, number in self.fields.most_common(_MOST_FIELDS)]
        if (more := len(self.fields) - _MOST_FIELDS) > 0:
            parts.append(count(more, "other field"))
        parts += [f"{number:,} × new {noun}" for noun, number in self.created.most_common()]
        parts += [f"{self.deleted:,} deleted"] * bool(self.deleted)
        return parts + [f"{count(self.unchanged, 'row')} with no change"] * bool(self.unchanged)

    def as_json(self) -> dict[str, Any]:
        return {
            "fields": self.fields,
            "created": self.created,
            "deleted": self.deleted,
            "unchanged": self.unchanged,
        }
