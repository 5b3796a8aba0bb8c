"""The editor's dealings with the site's copy: saving, conflicts, versions and deleting."""

from __future__ import annotations

from typing import TYPE_CHECKING

from respira_tui.errors import RespiraError
from respira_tui.formats import count
from respira_tui.playbook.editing.edits import copy_of
from respira_tui.playbook.editing.merge import merge, same
from respira_tui.playbook.format.models import Definition
from respira_tui.playbook.format.pointers import get_text
from respira_tui.ui.dialogs import choose, confirm
from respira_tui.ui.dialogs.deleting import delete_playbook
from respira_tui.ui.editor.compare import ConflictDialog, VersionsDialog
from respira_tui.ui.tasks import task

if TYPE_CHECKING:
    from respira_tui.ui.editor.screen import EditorScreen


async def is_sound(screen: EditorScreen, verb: str) -> bool:
    """If not, the cursor goes to the first problem."""
    await screen.advisor.check()
    if problems := screen.document.problems:
        screen.app.clear_notifications()
        screen.notify(
            f"Mend {count(len(problems), 'problem')} before you {verb}.", severity="warning", timeout=3
        )
        screen.show_problem(problems[0][0])
    return not problems


async def save(screen: EditorScreen) -> bool:
    document = screen.document
    if not document.unsaved:
        screen.say("Nothing has changed.")
        return document.saved is not None
    if not await is_sound(screen, "save"):
        return False
    definition, version = document.definition, document.base_version if document.saved else None
    try:
        playbook = await screen.link.call(
            lambda site: (
                site.replace(definition, expected_version=version) if version else site.create(definition)
            )
        )
    except RespiraError as error:
        if error.code in ("respira_version_conflict", "respira_playbook_exists"):
            return await _resolve_conflict(screen)
        if error.code != "respira_playbook_not_found":
            raise
        message = "Someone deleted this playbook while you were editing it."
        if not await confirm(screen, "It is no longer on the site", message, "Create it again"):
            return False
        playbook = await screen.link.call(lambda site: site.create(definition))
    screen.mark_saved(playbook)
    screen.say(f"Saved {playbook.id} as version {playbook.version}.")
    return True


async def _resolve_conflict(screen: EditorScreen) -> bool:
    document = screen.document
    mine = document.definition
    playbook_id = get_text(mine, "id")
    theirs, versions = await screen.link.call(
        lambda site: (site.playbook(playbook_id, brief=True), site.versions(playbook_id))
    )
    if same(theirs.definition, mine):
        # An earlier save arrived, though its reply did not.
        screen.mark_saved(theirs)
        return True
    earlier = (v.definition for v in versions if document.saved and v.version == document.base_version)
    base: Definition | None = next(earlier, None)
    merged = None if base is None else merge(base, mine, theirs.definition)
    dialog = ConflictDialog(base, mine, theirs, can_merge=merged is not None, is_new=not document.saved)
    answer = await screen.app.push_screen_wait(dialog)
    if answer is None:
        return False
    screen.mark_saved(theirs)
    if answer == "theirs":
        document.edit(theirs.definition, "taking their version", ())
        screen.say(f"This is their version. {screen.app.key_for('editor.undo')} brings yours back.")
        return False
    if answer == "merge" and merged:
        document.edit(merged, "merging", screen.form.place)
    return await save(screen)


async def may_leave(screen: EditorScreen) -> bool:
    if not screen.document.unsaved:
        return True
    message = (
        "The site does not have your changes yet. A draft stays on this machine, and the list offers it."
    )
    answers = {"save": "Save", "draft": "Keep a draft", "discard": "Discard"}
    answer = await choose(screen, "Leave without saving?", message, answers)
    if answer == "discard":
        screen.keeper.discard()
    else:
        screen.keeper.flush()
    return await save(screen) if answer == "save" else answer is not None


@task
async def browse_versions(screen: EditorScreen) -> None:
    if not (saved := screen.document.saved):
        screen.say("There are no versions until it is saved.")
        return
    with screen.app.typeahead.holding():
        versions = await screen.link.call(lambda site: site.versions(saved.id))
    if chosen := await screen.app.push_screen_wait(VersionsDialog(versions, screen.document.definition)):
        screen.document.edit(chosen.definition, f"bringing back version {chosen.version}", ())
        screen.say(f"Version {chosen.version} is in the editor. Save to make it the site's.")


@task
async def duplicate(screen: EditorScreen) -> None:
    with screen.app.typeahead.holding():
        taken = [playbook.id for playbook in await screen.link.call(lambda site: site.playbooks())]
    screen.app.push_screen(type(screen)(definition=copy_of(screen.document.definition, taken)))


@task
async def delete(screen: EditorScreen) -> None:
    if (saved := screen.document.saved) and await delete_playbook(screen, saved):
        screen.keeper.discard()
        screen.link.check_now()
        screen.dismiss(None)
