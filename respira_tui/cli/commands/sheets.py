"""`export` and `import`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from respira_tui.cli.arguments import read_arguments
from respira_tui.cli.bulk_options import bulk_options, import_options
from respira_tui.cli.invocation import Command, Invocation
from respira_tui.cli.proposing import check_propose, propose_options
from respira_tui.cli.render.output import accent, dim, good, note, plain, say, warn
from respira_tui.formats import count

if TYPE_CHECKING:
    from collections.abc import Sequence

_FILE = click.Path(dir_okay=False, allow_dash=True, path_type=Path)


@click.command(cls=Command)
@click.argument("file", type=_FILE)
@click.option(
    "--type",
    "type_name",
    default="post",
    metavar="TYPE",
    help="A post type, a taxonomy or media. Default: post.",
)
@click.option(
    "--fields", metavar="LIST", multiple=True, help="Such as title,meta.price,seo.title,categories."
)
@click.option("--status", metavar="STATUS", help="Only those with this status.")
@click.option("--search", metavar="WORDS", help="Only those that hold these words.")
@click.option(
    "--arg", "pairs", metavar="NAME=VALUE", multiple=True, help="Any other filter of the list tool."
)
@click.pass_obj
def export(
    invocation: Invocation,
    file: Path,
    type_name: str,
    fields: Sequence[str],
    status: str | None,
    search: str | None,
    pairs: Sequence[str],
) -> None:
    """Write posts, products, terms or media to a .csv, .xlsx or .jsonl file, to edit and `import`.

    With - as the file, JSON Lines go to standard output.
    """
    invocation.connect(greet=False)  # WordPress boots while the rest is imported
    from respira_tui.cli.render.progress import row_progress
    from respira_tui.jobs.exporting import Export
    from respira_tui.sheets.writers import ENDINGS

    is_piped = str(file) == "-"
    if not is_piped:
        from respira_tui.sheets.export import check_target

        check_target(file, endings=ENDINGS)
        if file.exists() and sys.stdin.isatty() and sys.stderr.isatty() and not invocation.json:
            click.confirm(f"{plain(str(file))} exists, and may hold edits. Replace it?", abort=True, err=True)
    filters = read_arguments(pairs, None) | {
        n: v for n, v in {"status": status, "search": search}.items() if v
    }
    invocation.if_interrupted = "" if is_piped else f"{file} was not written."
    job = Export(invocation.connect(), type_name, fields, filters)
    if is_piped:
        job.write(sys.stdout.buffer, ".jsonl", lambda _: None)
        return
    with row_progress(job.total, shown=not invocation.json) as advance:
        job.save(file, advance)

    def say_outcome() -> None:
        for text in job.notes:
            note(warn(f"! {text}"))
        columns = dim(", ".join(job.fields))
        say(f"{good('✓')} Wrote {count(job.written, 'row')} to {plain(str(file))}  {columns}")
        note(f"{dim('Check your edits:')} {accent(invocation.command('import', str(file), '--preview'))}")

    facts = {"file": str(file), "type": job.sheet.type, "fields": job.fields, "rows": job.written}
    invocation.show(facts | {"notes": job.notes}, say_outcome)


@click.command("import", cls=Command)
@click.argument("file", type=_FILE)
@click.option("--preview", is_flag=True, help="Show what would change, and write nothing.")
@propose_options
@click.option("--force", is_flag=True, help="Write an edited cell even if the site has changed it too.")
@click.option("--create-terms", is_flag=True, help="Create the categories and tags that do not exist.")
@click.option(
    "--type", "type_name", default="", metavar="TYPE", help="For a file of new rows that no export wrote."
)
@import_options
@click.pass_obj
def import_(
    invocation: Invocation,
    file: Path,
    preview: bool,
    propose: bool,
    reason: str | None,
    force: bool,
    create_terms: bool,
    type_name: str,
) -> None:
    """Write the cells that were edited in an exported file, as one session.

    Rows without an id are created, and nothing is deleted. What was changed on the site meanwhile stays.
    """
    bulk = bulk_options(each=file)
    check_propose(propose, reason, bulk, preview=preview)
    site = invocation.connect()  # WordPress boots while the rest is imported
    from respira_tui.cli.batch import run_each
    from respira_tui.jobs.importing import Import

    run_each(
        invocation,
        lambda source: Import(site, source, type_name, force=force, create_terms=create_terms),
        bulk,
        preview=preview,
        propose=propose,
        reason=reason,
    )
