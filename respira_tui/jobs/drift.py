"""Where playbooks differ between sites, and from the files that they should match."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from respira_tui.formats import count
from respira_tui.jobs.fleet import Member
from respira_tui.playbook.editing.differences import Difference, differences
from respira_tui.playbook.format.files import read_playbooks
from respira_tui.playbook.format.models import Definition
from respira_tui.playbook.format.typed_secrets import mask_paths, masked_at
from respira_tui.site.api import Site
from respira_tui.site.seen import fingerprint


@dataclass
class Variant:
    sites: list[str]
    definition: Definition
    differences: list[Difference] = field(default_factory=list)  # from the reference


@dataclass
class Drift:
    """One playbook. The reference is its file, or else the form that most sites have."""

    id: str
    reference: Variant
    in_files: bool | None  # None where no files were given
    variants: list[Variant]
    missing: list[str]

    @property
    def is_uniform(self) -> bool:
        return not (self.variants or self.missing or self.in_files is False)

    @property
    def reference_name(self) -> str:
        sites = self.reference.sites
        return (
            "the file"
            if self.in_files
            else sites[0] + (f" and {len(sites) - 1} more" if len(sites) > 1 else "")
        )

    @property
    def summary(self) -> str:
        same, differing = len(self.reference.sites), sum(len(variant.sites) for variant in self.variants)
        likeness = "as in the file" if self.in_files else "alike" if same > 1 else "found"
        parts = (
            "not in the folder" if self.in_files is False else "",
            f"{likeness} on {count(same, 'site')}" if same else "",
            f"differs on {differing}" if differing else "",
            f"missing from {len(self.missing)}" if self.missing else "",
        )
        return ", ".join(filter(None, parts))


@dataclass
class CompareJob:
    """A job that reads each site's playbooks: those with these ids, or all."""

    ids: Sequence[str] = ()
    found: dict[str, dict[str, Definition]] = field(default_factory=dict)  # by site, then id
    writes = False

    def __call__(self, site: Site, member: Member) -> None:
        self.read(member.name, site)
        member.end("succeeded", count(len(self.found[member.name]), "playbook"))

    def read(self, name: str, site: Site) -> None:
        self.found[name] = {playbook.id: playbook.definition for playbook in site.full_playbooks(self.ids)}

    def drifts(self, files: dict[str, Definition] | None = None) -> list[Drift]:
        ids = {name for playbooks in (files or {}, *self.found.values()) for name in playbooks}
        return [self._drift(name, files) for name in sorted(ids) if name in self.ids or not self.ids]

    def _drift(self, playbook_id: str, files: dict[str, Definition] | None) -> Drift:
        filed = (files or {}).get(playbook_id)
        # A secret that one site gives only as a mask cannot be said to differ.
        unread = [path for found in self.found.values() for path in mask_paths(found.get(playbook_id, {}))]
        forms = {} if filed is None else {fingerprint(masked_at(filed, unread)): Variant([], filed)}
        missing = []
        for name, playbooks in sorted(self.found.items()):
            if (definition := playbooks.get(playbook_id)) is None:
                missing.append(name)
            else:
                form = fingerprint(masked_at(definition, unread))
                forms.setdefault(form, Variant([], definition)).sites.append(name)
        reference, *variants = sorted(
            forms.values(), key=lambda v: (v.definition is not filed, -len(v.sites))
        )
        for variant in variants:
            # As in a fingerprint, the order of the top level does not count.
            before, after = (
                dict(sorted(masked_at(v.definition, unread).items())) for v in (reference, variant)
            )
            variant.differences = differences(before, after)
        return Drift(playbook_id, reference, None if files is None else filed is not None, variants, missing)


def read_folder(folder: Path) -> dict[str, Definition]:
    return {str(definition.get("id")): definition for definition in read_playbooks([folder]).values()}
