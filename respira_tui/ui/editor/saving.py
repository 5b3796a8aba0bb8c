"""Saving to the site, resolving conflicts with its copy, and going back to an earlier version."""

from collections.abc import Callable

from respira_tui.errors import RespiraError
from respira_tui.playbook.editing.merge import merge, same
from respira_tui.playbook.format.models import Definition, Playbook
from respira_tui.playbook.format.pointers import get_text
from respira_tui.site.seen import remember
from respira_tui.ui.dialogs import choose, confirm
from respira_tui.ui.editor.document import Document
from respira_tui.ui.editor.drafts import DraftKeeper
from respira_tui.ui.editor.fixes import Fixer
from respira_tui.ui.editor.host import EditorHost
from respira_tui.ui.editor.version_dialogs import ConflictDialog, VersionsDialog


class Saver:
    def __init__(
        self,
        document: Document,
        host: EditorHost,
        fixer: Fixer,
        drafts: DraftKeeper,
        on_saved: Callable[[], None],
    ) -> None:
        self._document = document
        self._host = host
        self._fixer = fixer
        self._drafts = drafts
        self._on_saved = on_saved

    async def save(self) -> bool:
        """True if the site now has what the editor has."""
        document, host = self._document, self._host
        if not document.unsaved:
            host.say("Nothing has changed.")
            return document.saved is not None
        if not await self._fixer.require_no_problems("save"):
            return False
        definition, version = document.definition, document.base_version if document.saved else None
        try:
            playbook = await host.link.call(
                lambda site: (
                    site.replace(definition, expected_version=version) if version else site.create(definition)
                )
            )
        except RespiraError as error:
            if error.code in ("respira_version_conflict", "respira_playbook_exists"):
                return await self._resolve_conflict()
            if error.code != "respira_playbook_not_found":
                raise
            message = "Someone deleted this playbook while you were editing it."
            if not await confirm(host.app, "It is no longer on the site", message, "Create it again"):
                return False
            playbook = await host.link.call(lambda site: site.create(definition))
        self._mark_saved(playbook)
        host.say(f"Saved {playbook.id} as version {playbook.version}.")
        return True

    async def may_leave(self) -> bool:
        if not self._document.unsaved:
            return True
        message = (
            "The site does not have your changes yet. A draft stays on this machine, and the list offers it."
        )
        answers = {"save": "Save", "draft": "Keep a draft", "discard": "Discard"}
        answer = await choose(self._host.app, "Leave without saving?", message, answers, likely="draft")
        if answer == "discard":
            self._drafts.discard()
        else:
            self._drafts.flush()
        return await self.save() if answer == "save" else answer is not None

    async def browse_versions(self) -> None:
        document, host = self._document, self._host
        if not (saved := document.saved):
            host.say("There are no versions until it is saved.")
            return
        with host.app.typeahead.holding():
            versions = await host.link.call(lambda site: site.versions(saved.id))
        if chosen := await host.app.push_screen_wait(VersionsDialog(versions, document.definition)):
            document.edit(chosen.definition, f"bringing back version {chosen.version}", ())
            host.say(f"Version {chosen.version} is in the editor. Save to put it on the site.")

    async def _resolve_conflict(self) -> bool:
        document, host = self._document, self._host
        mine = document.definition
        playbook_id = get_text(mine, "id")
        theirs, versions = await host.link.call(
            lambda site: (site.playbook(playbook_id, brief=True), site.versions(playbook_id))
        )
        if same(theirs.definition, mine):
            # An earlier save arrived, though its reply did not.
            self._mark_saved(theirs)
            return True
        earlier = (v.definition for v in versions if document.saved and v.version == document.base_version)
        base: Definition | None = next(earlier, None)
        merged = None if base is None else merge(base, mine, theirs.definition)
        dialog = ConflictDialog(base, mine, theirs, can_merge=merged is not None, is_new=not document.saved)
        answer = await host.app.push_screen_wait(dialog)
        if answer is None:
            return False
        self._mark_saved(theirs)
        if answer == "theirs":
            document.edit(theirs.definition, "taking their version", ())
            host.say(f"This is their version. {host.app.key_for('editor.undo')} brings yours back.")
            return False
        if answer == "merge" and merged:
            document.edit(merged, "merging", host.place)
        return await self.save()

    def _mark_saved(self, playbook: Playbook) -> None:
        self._document.mark_saved(playbook)
        remember(self._host.link.site, playbook)
        self._drafts.flush()
        self._on_saved()
        self._host.link.check_now()
