"""`compare`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from respira_tui.cli.bulk_options import bulk_options, group_option
from respira_tui.cli.completers import playbook_ids
from respira_tui.cli.invocation import Command, Invocation
from respira_tui.cli.render.output import bold, dim, good, plain, print_json, say, value_text, warn
from respira_tui.cli.render.report import say_field_changes
from respira_tui.errors import RespiraError

if TYPE_CHECKING:
    from collections.abc import Sequence

    from respira_tui.jobs.drift import Drift
    from respira_tui.playbook.editing.differences import Difference


@click.command(cls=Command)
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=playbook_ids)
@click.option(
    "--dir",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Compare with the playbook files in this folder.",
)
@group_option
@click.pass_obj
def compare(invocation: Invocation, ids: Sequence[str], folder: Path | None) -> None:
    """Show where playbooks differ between a group's sites, or from a folder. Exits with 1 if any do."""
    from respira_tui.cli.fleet import exit_code, members_of, report_site_errors, run_group_job
    from respira_tui.jobs.drift import CompareJob, read_folder

    bulk, comparison, fleet = bulk_options(), CompareJob(ids), None
    if not (bulk.group or folder):
        raise click.UsageError("Say what to compare: --group, --dir, or both.")
    files = read_folder(folder) if folder else None
    if bulk.group:
        fleet = run_group_job(invocation, members_of(invocation, bulk), bulk, comparison)
    else:
        site = invocation.connect()
        comparison.read(site.name, site)
    drifts = comparison.drifts(files)
    if comparison.found and (unknown := set(ids) - {drift.id for drift in drifts}):
        raise RespiraError(
            "respira_playbook_not_found", f"Nothing has a playbook {', '.join(sorted(unknown))}."
        )
    if invocation.json:
        unread = [member.as_json() for member in (fleet.members if fleet else ()) if member.error]
        print_json({"playbooks": [_as_json(drift) for drift in drifts], "unread": unread})
    else:
        for drift in drifts if comparison.found else ():
            _say_drift(drift)
        if fleet:
            report_site_errors(fleet)
    differs = not all(drift.is_uniform for drift in drifts)
    click.get_current_context().exit(1 if differs else exit_code(fleet) if fleet else 0)


def _as_json(drift: Drift) -> dict[str, Any]:
    variants = [
        {"sites": variant.sites, "differences": [_sides(found) for found in variant.differences]}
        for variant in drift.variants
    ]
    facts = {"in_files": drift.in_files, "same": drift.reference.sites, "missing": drift.missing}
    return {"id": drift.id, "uniform": drift.is_uniform, **facts, "variants": variants}


def _sides(difference: Difference) -> dict[str, Any]:
    from respira_tui.playbook.format.pointers import MISSING

    return {key: value for key, value in difference._asdict().items() if value is not MISSING}


def _say_drift(drift: Drift) -> None:
    from respira_tui.site.models import FieldChange

    say(f"{good('=') if drift.is_uniform else warn('≠')} {bold(drift.id)}  {dim(drift.summary)}")
    if drift.missing:
        say(f"  {warn('missing from')} {plain(', '.join(drift.missing))}")
    for variant in drift.variants:
        sites = plain(", ".join(variant.sites))
        say(f"  {warn('differs on')} {sites}  {dim(f'from {drift.reference_name}')}")
        texts = ({key: value_text(value) for key, value in _sides(d).items()} for d in variant.differences)
        say_field_changes(
            [FieldChange(name=t["where"], before=t.get("before"), after=t.get("after")) for t in texts]
        )
