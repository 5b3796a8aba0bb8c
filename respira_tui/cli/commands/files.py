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
    accent,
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
from respira_tui.cli.throwaway import open_throwaway_site, plugin_option
from respira_tui.errors import RespiraError
from respira_tui.formats import count

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from respira_tui.jobs.push import Outcome, Push
    from respira_tui.playbook.format.models import Analysis, Definition, Playbook
    from respira_tui.site.api import Site

Entry = dict[str, Any]

_KINDS = {
    True: "plain Respira",
    False: "goes beyond plain Respira",
    None: "shape only: tools and templates are not checked",
}
_files = click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))


@click.command(cls=Command)
@_files
@click.option(
    "--plain", "only_plain", is_flag=True, help="Count what goes beyond plain Respira as a mistake."
)
@click.option("--demo", is_flag=True, help="Check on a throwaway local WordPress, with no site.")
@plugin_option
@click.option(
    "--shape-only", is_flag=True, help="Accept a check of only the shape, where no more is possible."
)
@click.pass_obj
def check(
    invocation: Invocation,
    paths: Sequence[Path],
    only_plain: bool,
    demo: bool,
    plugins: Sequence[Path],
    shape_only: bool,
) -> None:
    """Find the mistakes in playbook files, or folders of them. Nothing is saved.

    A site checks tools, arguments and templates: yours, or a throwaway one with --demo.
    """
    from respira_tui.playbook.format.files import playbook_files, read_playbook

    files, site = playbook_files(paths), None
    if plugins and not demo:
        raise click.UsageError("--plugin goes with --demo.")
    try:
        site = open_throwaway_site(invocation, plugins) if demo else invocation.connect()
    except RespiraError as error:
        if error.code != "respira_no_site" or invocation.site or only_plain:
            raise
        note(dim("No site: checking the shape only. Add --demo or --site to check tools and templates too."))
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
        is_valid = False if problems else is_thorough or shape_only or None
        entries.append(
            {
                "file": str(file),
                "valid": is_valid,
                "checked": checked,
                "plain": is_plain,
                "problems": problems,
            }
        )
        if not invocation.json:
            verdict = count(len(problems), "problem") if problems else _KINDS[is_plain]
            mark = bad("✗") if problems else good("✓") if is_thorough else warn("?")
            say(f"{mark} {bold(file)}  {dim(verdict)}")
            for line in problem_lines(problems):
                say(line)
    if any(entry["valid"] is None for entry in entries):
        note(warn("The shape alone is no pass. --shape-only accepts it as one."))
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
@click.option("--dry-run", is_flag=True, help="Say what would be saved or refused, and save nothing.")
@group_option
@canary_options
@click.pass_obj
def push(invocation: Invocation, paths: Sequence[Path], force: bool, dry_run: bool) -> None:
    """Create or update playbooks from files, or folders of them.

    A playbook that changed on the site since you last pulled, showed or pushed it is left alone.
    """
    from respira_tui.playbook.format.files import read_playbooks
    from respira_tui.site.seen import last_pulled

    definitions = read_playbooks(paths)
    listed, pulled = list(definitions.values()), last_pulled(definitions)
    if (bulk := bulk_options()).group:
        from respira_tui.cli.group_jobs import push_to_group
        from respira_tui.jobs.group_jobs import PushJob

        push_to_group(invocation, PushJob(listed, force, pulled, dry_run), bulk)
        return
    site = invocation.connect()

    from respira_tui.jobs.push import Push

    push = Push(site, listed, force=force, show=partial(invocation.command, "show"), pulled=pulled)
    ids = {file: definition.get("id") for file, definition in definitions.items()}
    if dry_run:
        _each_dry_run(invocation, ids, push)
    else:
        _each_file(invocation, ids, push.save())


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
@click.option("--split", is_flag=True, help="Move long texts into files of their own, beside the playbook.")
@click.pass_obj
def pull(invocation: Invocation, ids: Sequence[str], folder: Path, force: bool, split: bool) -> None:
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
        pull_playbooks(site, files, force=force, split=split),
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
        if isinstance(outcome, RespiraError):
            entries.append(_refused(invocation, file, playbook_id, outcome))
            continue
        status, playbook = outcome
        entries.append(_entry(file, playbook_id, status, playbook.version))
        if not invocation.json:
            mark = dim("=") if status == "unchanged" else good("✓")
            say(f"{mark} {bold(playbook.id)} {plain(status)}  {dim(f'version {playbook.version} · {file}')}")
        if text := remark(playbook):
            note(warn(f"! {file}: {text}"))
    _finish(invocation, entries, failed=any(entry["error"] for entry in entries))


def _each_dry_run(invocation: Invocation, ids: dict[Path, Any], push: Push) -> None:
    entries = []
    for (file, playbook_id), effect in zip(ids.items(), push.check(), strict=True):
        if isinstance(effect, RespiraError):
            entries.append(_refused(invocation, file, playbook_id, effect))
            continue
        entries.append(_entry(file, playbook_id, effect, push.version_of(playbook_id)))
        if not invocation.json:
            mark, verb = (dim("="), "is") if effect == "unchanged" else (accent("○"), "would be")
            say(f"{mark} {bold(playbook_id)} {verb} {plain(effect)}  {dim(file)}")
    note(dim("This was a dry run. Nothing was saved."))
    _finish(invocation, entries, failed=any(entry["error"] for entry in entries))


def _entry(file: Path, playbook_id: Any, status: str, version: int | None) -> Entry:
    return {"id": playbook_id, "file": str(file), "status": status, "version": version, "error": None}


def _refused(invocation: Invocation, file: Path, playbook_id: Any, error: RespiraError) -> Entry:
    if not invocation.json:
        complain(error.message, error.hint, error.data, about=str(file))
    return _entry(file, playbook_id, "failed", None) | {"error": error.as_json()}


def _finish(invocation: Invocation, entries: list[Entry], *, failed: bool) -> None:
    if invocation.json:
        print_json(entries)
    click.get_current_context().exit(int(failed))
