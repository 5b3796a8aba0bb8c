"""`list`, `show` and `delete`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from respira_tui.cli.bulk_options import bulk_options, group_option
from respira_tui.cli.completers import note_listed, playbook_ids
from respira_tui.cli.invocation import Command, Invocation
from respira_tui.cli.render.output import (
    accent,
    bold,
    dim,
    good,
    note,
    paragraph,
    plain,
    say,
    table,
    value_text,
    warn,
)
from respira_tui.cli.render.questions import can_ask, confirm
from respira_tui.cli.render.report import say_fields, say_values, step_name
from respira_tui.errors import RespiraError
from respira_tui.formats import count, moment, relative

if TYPE_CHECKING:
    from collections.abc import Sequence

    from respira_tui.playbook.format.models import Definition, Playbook, PlaybookSummary, Version


@click.command("list", cls=Command)
@group_option
@click.pass_obj
def list_playbooks(invocation: Invocation) -> None:
    """List the site's playbooks."""
    if (bulk := bulk_options()).group:
        from respira_tui.cli.fleet import query_group
        from respira_tui.jobs.group_queries import ListJob

        job = ListJob(lambda site: site.playbooks(), "playbook")
        query_group(invocation, bulk, job, lambda found: _say_list(invocation, found))
        return
    site = invocation.connect()
    playbooks = site.playbooks()
    note_listed("playbooks", site.connection.address, (playbook.id for playbook in playbooks))
    invocation.show(playbooks, lambda: _say_list(invocation, playbooks))


@click.command(cls=Command)
@click.argument("playbook_id", metavar="ID", shell_complete=playbook_ids)
@click.option("--versions", is_flag=True, help="List the versions that the site keeps.")
@click.option("--version", "number", type=click.IntRange(1), metavar="N", help="Show that version.")
@click.pass_obj
def show(invocation: Invocation, playbook_id: str, versions: bool, number: int | None) -> None:
    """Show a playbook: its inputs, its steps and what it returns."""
    from respira_tui.site.seen import remember

    site = invocation.connect()
    if number:
        kept = {version.version: version for version in site.versions(playbook_id)}
        if number not in kept:
            raise RespiraError(
                "respira_version_not_found",
                f"The site has no version {number} of {playbook_id}.",
                hint=f"It has: {', '.join(map(str, kept))}.",
            )
        invocation.show(kept[number], lambda: _say_version(kept[number]))
    elif versions:
        history = site.versions(playbook_id)
        invocation.show(history, lambda: _say_history(history))
    else:
        playbook = site.playbook(playbook_id)
        remember(site, playbook)
        invocation.show(playbook, lambda: _say_playbook(playbook))


@click.command(cls=Command)
@click.argument("playbook_id", metavar="ID", shell_complete=playbook_ids)
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@click.pass_obj
def delete(invocation: Invocation, playbook_id: str, yes: bool) -> None:
    """Delete a playbook. What its runs made stays, and so do their sessions."""
    site = invocation.connect()

    from respira_tui.jobs.callers import callers_of, callers_warning

    if callers := callers_of(site, playbook_id):
        note(warn(f"! {callers_warning(callers)}"))
    if can_ask() and not yes and not confirm(f"Delete “{site.playbook(playbook_id).label}”?"):
        raise RespiraError("respira_declined", "Nothing was deleted.")
    site.delete(playbook_id)
    invocation.show(
        {"id": playbook_id, "deleted": True} | ({"callers": callers} if callers else {}),
        lambda: say(f"{good('✓')} Deleted {bold(playbook_id)}."),
    )


def _say_list(invocation: Invocation, playbooks: Sequence[PlaybookSummary]) -> None:
    if not playbooks:
        say(f"No playbooks yet. Write one in the UI, or use {accent(invocation.command('push', 'FILE'))}")
        return
    table(
        (
            [
                (playbook.id, accent),
                playbook.label,
                f"{playbook.step_count:,}",
                f"{playbook.invocation_count:,}",
                (relative(playbook.last_invoked_at) if playbook.last_invoked_at else "never", dim),
            ]
            for playbook in playbooks
        ),
        ["ID", "LABEL", "STEPS", "RUNS", "LAST RUN"],
        shrink=1,
        right=(2, 3),
    )


def _say_playbook(playbook: Playbook) -> None:
    _say_definition(playbook.definition, playbook.version)
    say()
    for verb, who, when in (
        ("Created", playbook.created_by, playbook.created_at),
        ("Changed", playbook.updated_by, playbook.updated_at if playbook.version > 1 else None),
    ):
        if when:
            say(dim(f"{verb} by {who} on {moment(when)}"))
    last = f", the last {relative(playbook.last_invoked_at)}" if playbook.last_invoked_at else ""
    say(dim(f"{count(playbook.invocation_count, 'run')}{last} · Ability {playbook.ability_id}"))


def _say_version(version: Version) -> None:
    _say_definition(version.definition, version.version)
    say()
    say(dim(f"Saved by {version.saved_by} on {moment(version.saved_at)}"))


def _say_history(history: Sequence[Version]) -> None:
    def changed(newer: Definition, older: Definition) -> str:
        return ", ".join(key for key in newer | older if newer.get(key) != older.get(key))

    older = [*history[1:], None]
    rows = (
        [
            str(new.version),
            moment(new.saved_at),
            new.saved_by,
            changed(new.definition, old.definition) if old else "",
        ]
        for new, old in zip(history, older, strict=False)
    )
    table(rows, ["VERSION", "SAVED", "BY", "CHANGED"], right=(0,))


def _say_definition(definition: Definition, version: int) -> None:
    say(f"{bold(definition.get('label'))}  {accent(definition.get('id'))}  {dim(f'version {version}')}")
    if definition.get("description"):
        say(paragraph(definition["description"]))
    say_fields("Inputs", definition.get("input_schema", {}))
    say()
    say(bold("Steps"))
    for number, step in enumerate(definition.get("steps", []), 1):
        capture = dim(" → ") + accent(step["capture"]) if step.get("capture") else ""
        say(f"  {dim(number)} {step_name(step.get('label', ''), step.get('tool'))}{capture}")
        for key in ("for_each", "when"):
            if key in step:
                say(f"      {dim(key.replace('_', ' '))} {plain(value_text(step[key]))}")
        say_values(step.get("args"), "      ")
    if definition.get("returns"):
        say()
        say(bold("Returns"))
        say_values(definition["returns"])
