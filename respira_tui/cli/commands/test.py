"""`test`."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from respira_tui.cli.invocation import Command, Invocation
from respira_tui.cli.render.output import bad, bold, dim, good, note, paragraph, plain, print_json, say, warn
from respira_tui.cli.throwaway import open_throwaway_site, plugin_option
from respira_tui.formats import count, duration

if TYPE_CHECKING:
    from collections.abc import Sequence

    from respira_tui.jobs.testing.suite import Verdict

_MARKS = {"passed": good("✓"), "failed": bad("✗"), "skipped": warn("–")}


@click.command(cls=Command)
@click.argument("paths", metavar="DIR...", nargs=-1, required=True, type=click.Path(path_type=Path))
@plugin_option
@click.option("--junit", type=click.Path(dir_okay=False, path_type=Path), help="Also write JUnit XML there.")
@click.option("--allow-skips", is_flag=True, help="Pass though cases were skipped for lack of a plugin.")
@click.pass_obj
def test(
    invocation: Invocation,
    paths: Sequence[Path],
    plugins: Sequence[Path],
    junit: Path | None,
    allow_skips: bool,
) -> None:
    """Run the cases in each NAME.test.json against NAME.json, on a throwaway local WordPress.

    The site is restored after each case. No site of yours is touched.
    """
    from respira_tui.jobs.testing.junit import write_junit
    from respira_tui.jobs.testing.suite import Suite

    suite, verdicts = Suite(paths), []
    if junit:
        junit.parent.mkdir(parents=True, exist_ok=True)
    site = open_throwaway_site(invocation, plugins, served=True)
    for verdict in suite.run(site, [folder.resolve().name for folder in plugins]):
        verdicts.append(verdict)
        if not invocation.json:
            _say_verdict(verdict)
    if junit:
        write_junit(junit, verdicts)
    tally = Counter(verdict.status for verdict in verdicts)
    if invocation.json:
        print_json([vars(one) | {"file": str(one.file), "status": one.status} for one in verdicts])
    else:
        counts = ", ".join(f"{tally[status]:,} {status}" for status in _MARKS if tally[status])
        say(bold(f"{count(len(verdicts), 'case')}: {counts}."))
    if suite.untested:
        note(dim(f"Checked, but with no cases: {', '.join(file.name for file in suite.untested)}"))
    if lacks_plugins := tally["skipped"] and not allow_skips:
        note(warn("A skipped case is no pass. Give its plugin with --plugin FOLDER, or add --allow-skips."))
    click.get_current_context().exit(int(bool(tally["failed"] or lacks_plugins)))


def _say_verdict(verdict: Verdict) -> None:
    ending = verdict.skipped or duration(verdict.seconds * 1000)
    say(f"{_MARKS[verdict.status]} {bold(verdict.file.stem)}  {plain(verdict.name)}  {dim(ending)}")
    for fault in verdict.faults:
        say(paragraph(fault, bad, "    "))
