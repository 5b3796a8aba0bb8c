"""What can be done from the list. Each operation returns the id of the playbook that it saved, if any.

The editor, the forms and the dialogs are imported on first use, to keep them out of the first frame.
"""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from respira_tui.errors import RespiraError
from respira_tui.ui.playbooks.library import Library

if TYPE_CHECKING:
    from respira_tui.playbook.editing.drafts import Draft
    from respira_tui.playbook.format.models import Definition, Playbook, PlaybookSummary


async def run(library: Library, summary: PlaybookSummary, *, preview: bool) -> None:
    from respira_tui.ui.running import open_run

    playbook = library.known(summary) or await library.fetch(summary.id)
    typed = library.unsent_inputs.pop(summary.id, None)
    outcome = await open_run(library.screen, playbook, preview=preview, args=typed)
    if outcome.run is None:
        library.unsent_inputs[summary.id] = outcome.args


async def run_each(library: Library, summary: PlaybookSummary) -> None:
    from respira_tui.ui.batch.questions import ask_for_rows
    from respira_tui.ui.batch.screen import BatchScreen

    playbook = await library.fetch(summary.id)
    if source := await ask_for_rows(library.screen, "Run for each row"):
        await library.screen.app.push_screen_wait(BatchScreen(playbook, source))


async def schedule(library: Library, summary: PlaybookSummary) -> None:
    from respira_tui.ui.schedules.adding import add_schedule

    await add_schedule(library.screen, summary.id)


async def call_each(library: Library) -> None:
    from respira_tui.ui.batch.questions import ask_for_rows
    from respira_tui.ui.batch.screen import BatchScreen
    from respira_tui.ui.dialogs.picker import Option, pick

    screen = library.screen
    screen.link.site.require("batches")
    catalogue = await screen.link.call(lambda site: site.catalogue)
    tools = [Option(t, t.label, t.name, t.description) for t in catalogue.callable_tools if t.allowed]
    tool = await pick(screen, "Call a tool for each row", tools)
    if tool and (source := await ask_for_rows(screen, tool.label)):
        await screen.app.push_screen_wait(BatchScreen(tool, source))


async def export_sheet(library: Library) -> None:
    from respira_tui.ui.batch import exporting

    await exporting.export_sheet(library.screen)


async def import_sheet(library: Library) -> None:
    from respira_tui.jobs.importing import import_tool
    from respira_tui.ui.batch.importing import ImportScreen
    from respira_tui.ui.batch.questions import ask_for_rows

    tool = await library.screen.link.call(import_tool)
    if source := await ask_for_rows(
        library.screen, "Import a sheet", "A file that was exported from this site."
    ):
        await library.screen.app.push_screen_wait(ImportScreen(tool, source))


async def open_group(library: Library, summary: PlaybookSummary | None) -> None:
    from respira_tui.ui.groups.members import choose_group
    from respira_tui.ui.groups.screen import GroupScreen

    # Fetched first: during a wait after the question, keys meant for the group would reach the list.
    playbook = await library.fetch(summary.id) if summary else None
    if group := await choose_group(library.screen):
        await library.screen.app.push_screen_wait(GroupScreen(group, playbook))


async def from_page(library: Library) -> str | None:
    from respira_tui.ui.making.screen import make_from_page

    return await make_from_page(library.screen)


async def write(
    library: Library, playbook: Playbook | None = None, definition: Definition | None = None
) -> str | None:
    from respira_tui.ui.editor import EditorScreen

    with suppress(RespiraError):  # the editor also works offline, and asks again
        await library.screen.link.load_catalogue()
    saved = await library.screen.app.push_screen_wait(EditorScreen(playbook, definition))
    return saved.id if saved else None


async def edit(library: Library, summary: PlaybookSummary) -> str | None:
    return await write(library, await library.fetch(summary.id))


async def duplicate(library: Library, summary: PlaybookSummary) -> str | None:
    playbook = await library.fetch(summary.id)
    return await write(library, None, _as_copy(library, playbook.definition))


async def import_file(library: Library) -> str | None:
    from respira_tui.ui.dialogs import choose
    from respira_tui.ui.dialogs.files import ask_to_import

    if (definition := await ask_to_import(library.screen)) is None:
        return None
    if not library.has(definition.get("id")):
        return await write(library, None, definition)
    message = (
        f"The site already has a playbook with the id {definition['id']}. Nothing changes until you save."
    )
    answers = {"version": "Open as its next version", "copy": "Open as a copy"}
    match await choose(library.screen, "Import", message, answers, likely="version"):
        case "version":
            return await write(library, await library.fetch(definition["id"]), definition)
        case "copy":
            return await write(library, None, _as_copy(library, definition))
    return None


async def export(library: Library, summary: PlaybookSummary) -> None:
    from respira_tui.ui.dialogs.files import ask_to_export

    await ask_to_export(library.screen, summary.id, (await library.fetch(summary.id)).definition)


async def copy(library: Library, summary: PlaybookSummary) -> None:
    from respira_tui.playbook.format.files import format_playbook

    playbook = await library.fetch(summary.id)
    library.screen.app.copy(format_playbook(playbook.definition), f"{playbook.id} as JSON")


async def delete(library: Library, summary: PlaybookSummary) -> None:
    from respira_tui.ui.dialogs.deleting import delete_playbook

    await delete_playbook(library.screen, summary)


async def pick_starter(library: Library) -> str | None:
    from respira_tui.ui.dialogs import Option, pick

    options = [
        Option(
            starter,
            starter["label"],
            note=starter["id"],
            detail=starter.get("description", ""),
            refusal="The site has this one already." if library.has(starter["id"]) else "",
        )
        for starter in await library.usable_starters()
    ]
    chosen = await pick(
        library.screen, "Add a starter", sorted(options, key=lambda option: bool(option.refusal))
    )
    return await add_starter(library, chosen) if chosen else None


async def add_starter(library: Library, starter: Definition) -> str:
    from respira_tui.site.seen import remember

    playbook = await library.screen.link.call(lambda site: site.create(starter))
    remember(library.screen.link.site, playbook)
    library.screen.notify(f"Added {playbook.label}.", timeout=3)
    return playbook.id


async def recover(library: Library, draft: Draft) -> str | None:
    from respira_tui.ui.editor import EditorScreen

    # The list may be older than what another window has done to it.
    if not (latest := library.drafts().reread(draft)):
        raise RespiraError("respira_draft_gone", "That draft was saved or discarded in another window.")
    saved = await library.screen.app.push_screen_wait(EditorScreen(draft=latest))
    return saved.id if saved else None


async def discard(library: Library, draft: Draft) -> None:
    from respira_tui.ui.dialogs import confirm

    library.drafts().refuse_if_open(draft)
    message = f"The unsaved work on “{draft.label}” will be lost. The site does not change."
    if await confirm(library.screen, "Discard this draft?", message, "Discard", danger=True):
        library.drafts().discard(draft)


def _as_copy(library: Library, definition: Definition) -> Definition:
    from respira_tui.playbook.editing.edits import copy_of

    return copy_of(definition, [playbook.id for playbook in library.summaries])
