"""The doctor's checks, shown as each one finishes."""

from collections.abc import Iterator

from respira_tui.errors import RespiraError
from respira_tui.site.doctor import Check, diagnose
from respira_tui.site.saved.credentials import Credentials
from respira_tui.site.saved.sites import SavedSite
from respira_tui.ui.base_app import BaseApp
from respira_tui.ui.dialogs.prompter import DialogPrompter
from respira_tui.ui.link import in_thread
from respira_tui.ui.tasks import latest_task
from respira_tui.ui.text import MUTED, block, line
from respira_tui.ui.widgets.details import Details, Entry

_MARKS = {"ok": ("✓", "$success"), "warning": ("⚠", "$warning"), "failed": ("✗", "$error")}


class ChecksPane(Details):
    app: BaseApp
    HELP = "Each link from here to the site, with a tick, or with the cause and the fix."

    def __init__(self) -> None:
        super().__init__(classes="pane")

    def say(self, title: str, *entries: Entry) -> None:
        self.workers.cancel_node(self)
        self.show(entries, title)

    def explain(self, error: RespiraError) -> None:
        self.say("Cannot connect", block(f"✗ {error.message}", "$error"), block(error.hint))

    @latest_task
    async def run_checks(self, site: SavedSite, credentials: Credentials | None = None) -> None:
        site = self.app.first.with_ssh_config(site)
        checks = diagnose(site, prompter=DialogPrompter(self.app), credentials=credentials)
        found: list[Check] = []
        while True:
            self.show([*_entries(found), line("… checking", MUTED)], "Checks")
            if (check := await in_thread(lambda: next(checks, None))) is None:
                break
            found.append(check)
        failed = any(check.status == "failed" for check in found)
        self.show(_entries(found), "Checks · cannot connect" if failed else "Checks · ready")
        self.scroll_end(animate=False)


def _entries(checks: list[Check]) -> Iterator[Entry]:
    for check in checks:
        mark, style = _MARKS[check.status]
        detail = block(check.detail, MUTED if check.status == "ok" else style)
        yield line(f"{mark} ", style) + line(check.name), detail + block(f"\n{check.fix}".rstrip())
