"""Connecting a site for the first time, or changing how one is reached."""

from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widgets import Button

from respira_tui.errors import RespiraError
from respira_tui.playbook.format.models import Problem
from respira_tui.site.saved import sites as saved
from respira_tui.site.saved.sites import SavedSite, normalise
from respira_tui.ui.actions import bindings
from respira_tui.ui.forms import SchemaForm
from respira_tui.ui.link import in_thread
from respira_tui.ui.sites.connecting import ConnectingScreen
from respira_tui.ui.sites.form import (
    credentials_from,
    name_for,
    schema_for,
    site_from,
    values_of,
    with_defaults,
)
from respira_tui.ui.tasks import task
from respira_tui.ui.text import MUTED, block, line
from respira_tui.ui.widgets.controls import Buttons, button
from respira_tui.ui.widgets.details import BLANK

_WAYS = (
    ("ssh://user@host/path", "Over SSH, with your usual keys. Needs only WP-CLI."),
    ("/var/www/site", "A folder on this machine. Needs only WP-CLI."),
    (
        "https://example.com",
        "Over the web, with an application password and the plugin from `respira-tui install --zip`.",
    ),
)


class SiteForm(SchemaForm):
    def press(self, key: str, character: str | None = None) -> bool:
        # Enter would go on into the folded settings, which few sites need.
        if key == "enter" and self.field and self.field.path == ("name",):
            self.submitted()
            return True
        return super().press(key, character)


class ConnectScreen(ConnectingScreen):
    TITLE = "Connect"
    BINDINGS = bindings("connect")
    HELP = """
    The form follows the address that you type. Connect saves the site once it answers.

    A password goes to the system keyring or, where there is none, to a file that only you can read.
    """
    DEFAULT_CSS = """
    ConnectScreen {
        #form { padding: 0 1; }
        SchemaForm { max-height: 40vh; }
        ChecksPane { height: 1fr; }
        &.-tall #form { padding: 1 1; }
    }
    """

    def __init__(self, site: SavedSite | None = None) -> None:
        super().__init__()
        self._edited = site if site and site.name else None
        values = values_of(site) if site else {}
        self._form = SiteForm(schema_for(values), values)

    @property
    def _defaults(self) -> dict[str, str]:
        return {} if self._edited else self.app.first.options

    def compose_body(self) -> ComposeResult:
        with VerticalGroup(id="form", classes="pane") as pane:
            pane.border_title = line(
                f"Edit {self._edited.name}" if self._edited else "Connect a WordPress site"
            )
            yield self._form
            yield Buttons(button("Connect", "connect", "primary"), button("Check", "check"))
        yield self.checks

    def on_mount(self) -> None:
        self.on_schema_form_changed()
        self._form.focus_first()
        ways = [(line(address, "$secondary"), words) for address, words in _WAYS]
        trial = block("Only looking? `respira-tui demo` sets up a local site to try things on.", MUTED)
        self.checks.say("Three ways in", *ways, BLANK, trial)

    def on_schema_form_changed(self) -> None:
        if (schema := with_defaults(schema_for(self._form.values), self._defaults)) != self._form.schema:
            self._form.update(schema, self._form.values)

    def on_schema_form_submitted(self) -> None:
        self.action_connect()

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        await self.run_action(event.button.id or "")

    def action_check(self) -> None:
        if site := self._site():
            self.checks.run_checks(site, credentials_from(self._form.values))

    @task
    async def action_connect(self) -> None:
        if not (site := self._site()):
            return
        taken = {other.name for other in saved.list_sites()} - {self._edited.name if self._edited else ""}
        if site.name in taken:
            self._show_error("name", "Another site is saved under this name.")
            return
        credentials = credentials_from(self._form.values)
        if not await self.connect(site, credentials):
            return
        site = replace(site, name=site.name or name_for(site, taken))
        try:
            # The keyring may wait for its own dialog.
            await in_thread(lambda: saved.add_site(site, credentials, overwrite=True))
        except RespiraError as error:
            self._show_error("name", f"Connected, but not saved. {error.message} {error.hint}")
            return
        except OSError as error:
            self.notify(f"Connected, but the site could not be saved: {error.strerror}.", severity="warning")
        else:
            self.notify(f"Connected, and saved as {site.name}.")
        self.show_playbooks()

    def _site(self) -> SavedSite | None:
        if not self._form.check():
            return None
        try:
            return normalise(site_from(self._defaults | self._form.values, self._edited))
        except RespiraError as error:
            self._show_error("target", f"{error.message} {error.hint}")
            return None

    def _show_error(self, field: str, message: str) -> None:
        self._form.show_problems(
            [Problem(code="respira_bad_site", pointer=f"/{field}", message=message.strip())]
        )
