"""`make`."""

from collections.abc import Sequence
from pathlib import Path

import click

from respira_tui.cli.invocation import Command, Invocation
from respira_tui.cli.render.output import accent, bold, dim, good, note, problem_lines, say, warn
from respira_tui.errors import RespiraError
from respira_tui.formats import count


@click.command(cls=Command)
@click.option("--from-page", "page_id", metavar="ID", type=click.IntRange(1), help="A page or post to copy.")
@click.option(
    "--from-session", "session_id", metavar="SESSION", help="A session of direct tool calls to repeat."
)
@click.option("--vary", "pairs", metavar="INPUT=WORDS", multiple=True, help="Words that become an input.")
@click.option("--id", "playbook_id", help="The playbook's id. Default: from its label.")
@click.option("--label", help="The name that people see.")
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Default: ID.json, here.")
@click.pass_obj
def make(
    invocation: Invocation,
    page_id: int | None,
    session_id: str | None,
    pairs: Sequence[str],
    playbook_id: str | None,
    label: str | None,
    output: Path | None,
) -> None:
    """Write a playbook file from a page, or from a session of direct calls. The site does not change."""
    if (page_id is None) == (session_id is None):
        raise click.UsageError("Give one of --from-page and --from-session.")
    if not all("=" in pair for pair in pairs):
        raise click.UsageError("--vary takes INPUT=WORDS, such as --vary city=Austin.")

    site = invocation.connect()

    from respira_tui.jobs.originals import page_original, session_original
    from respira_tui.playbook.editing.edits import suggest_id
    from respira_tui.playbook.format.files import format_playbook
    from respira_tui.playbook.making.marking import Mark

    original = (
        page_original(site, page_id)
        if page_id
        else session_original(site, site.last.resolve(str(session_id)))
    )
    definition, places = original.playbook([Mark(*pair.split("=", 1)) for pair in pairs])
    for mark, times in places.items():
        if not times:
            hint = "Give whole words, with their capitals."
            raise RespiraError("respira_words_not_found", f'"{mark.words}" does not appear in it.', hint=hint)
    definition["label"] = label or definition["label"]
    definition["id"] = playbook_id or (label and suggest_id(label)) or definition["id"]
    problems = [problem.model_dump() for problem in site.validate(definition).problems]
    file = output or Path(f"{suggest_id(definition['id'])}.json")
    if file.exists():
        raise RespiraError(
            "respira_file_exists", f"{file} exists already.", hint="Name another with --output."
        )
    file.write_text(format_playbook(definition), encoding="utf-8")

    def say_made() -> None:
        say(f"{good('✓')} Wrote {bold(file)}  {dim(count(len(definition['steps']), 'step'))}")
        for mark, times in places.items():
            say(f"  {accent(mark.name)}  " + dim(f'"{mark.words}" in {count(times, "place")}'))
        for remark in original.remarks:
            note(warn(f"! {remark}"))
        for line in problem_lines(problems):
            note(line)
        note(f"{dim('Read it, then save it with')} {accent(invocation.command('push', str(file)))}")

    made = {"file": str(file), "definition": definition, "remarks": original.remarks, "problems": problems}
    invocation.show(made, say_made)
    click.get_current_context().exit(int(bool(problems)))
