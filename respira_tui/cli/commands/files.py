"""`check`, `push` and `pull`: playbooks as files."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from respira_tui.cli.bulk_options import bulk_options, canary_options, group_option
from respira_tui.cli.completers import playbook_ids
from respira_tui.cli.invocation import Command, Invocation
from respira_tui.cli.render.output import (
    bad,
    bold,
    complain,
    dim,
    good,
    note,
    plain,
    print_json,
    problem_lines,
    say,
    warn,
)
from respira_tui.errors import RespiraError
from respira_tui.formats import count

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from respira_tui.jobs.push import Outcome
    from respira_tui.playbook.format.models import Analysis, Definition, Playbook
    from respira_tui.site.api import Site

Entry = dict[str, Any]

_KINDS = {True: "plain Respira", False: "goes beyond plain Respira", None: "shape only"}
_files = click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))


@click.command(cls=Command)
@_files
@click.option(
    "--plain", "only_plain", is_flag=True, help="Count what goes beyond plain Respira as a mistake."
)
@click.pass_obj
def check(invocation: Invocation, paths: Sequence[Path], only_plain: bool) -> None:
    """Find the mistakes in playbook files, or folders of them. Nothing is saved.

    The site checks tools, arguments and templates. With no site, only the files' shape is checked.
    """
    from respira_tui.playbook.format.files import playbook_files, read_playbook

    files, site = playbook_files(paths), None
    try:
        site = invocation.connect()
    except RespiraError as error:
        if error.code != "respira_no_site" or invocation.site or only_plain:
            raise
        note(dim("No site: checking the shape only. Add --site to check tools and templates too."))
    definitions, unreadable = {}, {}
    for file in files:
        try:
            definitions[file] = read_playbook(file)
        except RespiraError as error:
            unreadable[file] = [{"pointer": "", **error.as_json()}]
    analyses = dict(zip(definitions, _analyse(site, list(definitions.values())), strict=True))
    is_thorough = site is not None and site.can("validate")
    entries = []
    for file in files:
        problems, is_plain = unreadable.get(file, []), None
        if analysis := analyses.get(file):
            beyond = [one for one in analysis.extensions if only_plain and one not in analysis.problems]
            problems = [problem.model_dump(mode="json") for problem in analysis.problems + beyond]
            is_plain = not analysis.extensions if is_thorough else None
        checked = "all" if is_thorough else "shape"
        entries.append(
            {
                "file": str(file),
                "valid": not problems,
                "checked": checked,
                "plain": is_plain,
                "problems": problems,
            }
        )
        if not invocation.json:
            verdict = count(len(problems), "problem") if problems else _KINDS[is_plain]
            say(f"{bad('✗') if problems else good('✓')} {bold(file)}  {dim(verdict)}")
            for line in problem_lines(problems):
                say(line)
    _finish(invocation, entries, failed=not all(entry["valid"] for entry in entries))


def _analyse(site: Site | None, definitions: Sequence[Definition]) -> list[Analysis]:
    if site is None:
        from respira_tui.playbook.format.models import Analysis
        from respira_tui.playbook.format.schema import check_shape

        return [Analysis(problems=check_shape(definition)) for definition in definitions]
    from respira_tui.jobs.push import check_definitions

    analyses = list(check_definitions(site, definitions))
    if why := site.why_not("validate"):
        note(dim(f"Checking the shape only. {why}"))
    return analyses


@click.command(cls=Command)
@_files
@click.option("--force", is_flag=True, help="Also replace a version that you have not seen.")
@group_option
@canary_options
@click.pass_obj
def push(invocation: Invocation, paths: Sequence[Path], force: bool) -> None:
    """Create or update playbooks from files, or folders of them.

    A playbook that changed on the site since you last pulled, showed or pushed it is left alone.
    """
    from respira_tui.playbook.format.files import read_playbooks

    definitions = read_playbooks(paths)
    if (bulk := bulk_options()).group:
        from respira_tui.cli.group_jobs import push_to_group

        push_to_group(invocation, list(definitions.values()), bulk, force=force)
        return
    site = invocation.connect()

    from respira_tui.jobs.push import Push

    push = Push(site, list(definitions.values()), force=force, show=partial(invocation.command, "show"))
    _each_file(
        invocation, {file: definition.get("id") for file, definition in definitions.items()}, push.save()
    )


@click.command(cls=Command)
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=playbook_ids)
@click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    help="Where the files go.",
)
@click.option("--force", is_flag=True, help="Also replace a file that has edits of its own.")
@click.pass_obj
def pull(invocation: Invocation, ids: Sequence[str], folder: Path, force: bool) -> None:
    """Save playbooks as ID.json: those named, or all. A file with edits of its own is left alone."""
    from urllib.parse import quote

    from respira_tui.jobs.pull import pull_playbooks, secrets_warning

    site = invocation.connect()
    playbooks = [site.playbook(playbook_id) for playbook_id in ids] if ids else site.full_playbooks()
    # Quoted, so that no id from a site can name a file in another folder.
    files = {folder / f"{quote(playbook.id, safe='')}.json": playbook for playbook in playbooks}
    if not files:
        note("The site has no playbooks.")
    _each_file(
        invocation,
        {file: playbook.id for file, playbook in files.items()},
        pull_playbooks(site, files, force=force),
        remark=secrets_warning,
    )


def _each_file(
    invocation: Invocation,
    ids: dict[Path, Any],
    outcomes: Iterable[Outcome],
    remark: Callable[[Playbook], str] = lambda playbook: "",
) -> None:
    """One file's refusal does not hold up the others."""
    entries: list[Entry] = []
    invocation.known["result"] = entries
    for (file, playbook_id), outcome in zip(ids.items(), outcomes, strict=True):
        entry = {"id": playbook_id, "file": str(file), "status": "failed", "version": None, "error": None}
        if isinstance(outcome, RespiraError):
            entries.append(entry | {"error": outcome.as_json()})
            if not invocation.json:
                complain(outcome.message, outcome.hint, outcome.data, about=str(file))
            continue
        status, playbook = outcome
        entries.append(entry | {"status": status, "version": playbook.version})
        if not invocation.json:
            mark = dim("=") if status == "unchanged" else good("✓")
            say(f"{mark} {bold(playbook.id)} {plain(status)}  {dim(f'version {playbook.version} · {file}')}")
        if text := remark(playbook):
            note(warn(f"! {file}: {text}"))
    _finish(invocation, entries, failed=any(entry["error"] for entry in entries))


def _finish(invocation: Invocation, entries: list[Entry], *, failed: bool) -> None:
    if invocation.json:
        print_json(entries)
    click.get_current_context().exit(int(failed))
