"""What the list of sites and the connect form have in common."""

from respira_tui.errors import RespiraError
from respira_tui.site.saved.credentials import Credentials
from respira_tui.site.saved.sites import SavedSite
from respira_tui.site.targets import open_site
from respira_tui.ui.dialogs.prompter import DialogPrompter
from respira_tui.ui.screen import BaseScreen
from respira_tui.ui.sites.checks import ChecksPane
from respira_tui.ui.text import MUTED, line


class ConnectingScreen(BaseScreen[None]):
    def __init__(self) -> None:
        super().__init__()
        self.checks = ChecksPane()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        # Without a site, the list of playbooks underneath has nothing to go back to.
        return action != "back" or self.link.info is not None or self not in self.app.screen_stack[:2]

    async def connect(self, site: SavedSite, credentials: Credentials | None = None) -> bool:
        prompter, site = DialogPrompter(self.app), self.app.first.with_ssh_config(site)
        self.checks.say("Connecting", line(f"Connecting to {site.target}…", MUTED))
        try:
            await self.link.open(
                lambda asker: open_site(site, prompter=asker, client="ui", credentials=credentials), prompter
            )
        except RespiraError as error:
            self.checks.explain(error)
            # Checking connects again, and would repeat a question that has just been answered.
            if not prompter.has_asked:
                self.checks.run_checks(site, credentials)
            return False
        return True

    def show_playbooks(self) -> None:
        self.app.screen_stack[0].pop_until_active()
