"""Keeps unsaved work in a draft on disk, and recovers it."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from respira_tui.errors import RespiraError
from respira_tui.formats import relative
from respira_tui.playbook.editing.drafts import Draft, Drafts
from respira_tui.playbook.editing.merge import same
from respira_tui.playbook.format.models import Playbook
from respira_tui.playbook.format.pointers import MISSING, get, put, to_path
from respira_tui.playbook.format.typed_secrets import blanked, without_secrets
from respira_tui.ui.dialogs import choose
from respira_tui.ui.editor.document import Document
from respira_tui.ui.editor.host import EditorHost

# The most typing that is lost if the process is killed.
WRITE_SECONDS = 0.2

SetTimer = Callable[[float, Callable[[], None]], object]


class DraftKeeper:
    def __init__(
        self, document: Document, host: EditorHost, set_timer: SetTimer, draft: Draft | None
    ) -> None:
        self._document = document
        self._host = host
        self._set_timer = set_timer
        self.recovering = draft
        self._id = (draft or Draft(definition={})).id
        self._write_pending = False
        self._warned = False
        self._discarded = False
        self._closed = False

    @cached_property
    def _drafts(self) -> Drafts:
        """Found once, since the last write may come after the app has moved to another site."""
        info = self._host.link.info
        return Drafts(info.url if info else "")

    def note_change(self) -> None:
        self._discarded = False
        if not self._write_pending:
            self._write_pending = True
            self._set_timer(WRITE_SECONDS, self.flush)

    def flush(self) -> None:
        self._write_pending = False
        document, saved = self._document, self._document.saved
        if self._discarded or self._closed:
            return
        definition, withheld = without_secrets(document.definition, document.tool_of, document.secrets)
        draft = Draft(
            id=self._id,
            definition=definition,
            playbook_id=saved.id if saved else None,
            base_version=document.base_version,
            withheld=withheld,
        )
        if self.recovering:
            # The site's playbook has not arrived yet, and only the draft knows its base version.
            draft = self.recovering.model_copy(update={"definition": definition, "id": self._id})
        try:
            if not (document.unsaved or self._drafts.is_open(draft)):
                self._drafts.discard(draft)
            elif self._drafts.hold(self._id):
                self._drafts.save(draft)
            else:
                # Two windows recovered it at the same moment, so this one goes on in a draft of its own.
                self._id = Draft(definition={}).id
                self.flush()
        except OSError as error:
            if not self._warned:
                self._warned = True
                message = f"No draft can be kept in {self._drafts.folder}: {error.strerror}. Save often."
                self._host.app.notify(message, severity="warning", timeout=15)

    def close(self) -> None:
        self.flush()
        self._closed = True
        self._drafts.release(self._id)

    def discard(self) -> None:
        self._discarded = True
        with suppress(OSError, RespiraError):
            self._drafts.discard(Draft(id=self._id, definition={}))

    async def offer_recovery(self) -> None:
        saved, found = self._document.saved, self._drafts.all()
        draft = self.recovering
        if not draft and saved and not self._document.unsaved:
            own = [each for each in found if each.playbook_id == saved.id]
            if elsewhere := [each for each in own if self._drafts.is_open(each)]:
                message = "This playbook is open in another window, with unsaved changes."
                self._host.app.notify(message, severity="warning", timeout=10)
            draft = next((each for each in own if each not in elsewhere), None)
            draft = self._drafts.reread(draft) if draft and await self._ask_to_recover(draft) else None
        if draft:
            with suppress(OSError):
                self._drafts.hold(draft.id)
            self._recover(draft, saved or await self._playbook_of(draft))

    async def _ask_to_recover(self, draft: Draft) -> bool:
        message = f"Changes made {relative(draft.saved_at)} were never saved. Cancel keeps them for later."
        answers = {"recover": "Recover", "discard": "Discard"}
        title = "There is a draft of this playbook"
        answer = await choose(self._host.app, title, message, answers, likely="recover")
        if answer == "discard":
            self._drafts.discard(draft)
        return answer == "recover"

    async def _playbook_of(self, draft: Draft) -> Playbook | None:
        if not (playbook_id := draft.playbook_id):
            return None
        try:
            return await self._host.link.call(lambda site: site.playbook(playbook_id, brief=True))
        except RespiraError:
            return None  # deleted or unreachable; the next save finds out which

    def _recover(self, draft: Draft, saved: Playbook | None) -> None:
        document, lost = self._document, []
        definition = document.definition if self.recovering else draft.definition
        gaps = [to_path(pointer, definition) for pointer in draft.withheld]
        stored = blanked(saved.definition, gaps) if saved else {}
        for pointer, path in zip(draft.withheld, gaps, strict=True):
            # The site's copy fills the gap only where the rest of that step or input is as it was saved.
            held = get(saved.definition, path) if saved else MISSING
            if held is not MISSING and same(get(stored, path[:-1]), get(draft.definition, path[:-1])):
                definition = put(definition, path, held)
            else:
                lost.append(pointer)
        self._id, self.recovering = self._id if self.recovering else draft.id, None
        document.resume(saved, draft.base_version, definition)
        again = f" Secrets are not kept in drafts, so type these again: {', '.join(lost)}" if lost else ""
        self._host.app.notify(f"Recovered your draft.{again}", timeout=20 if lost else 3)
