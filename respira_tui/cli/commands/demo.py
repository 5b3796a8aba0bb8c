"""`demo`."""

import shlex
import signal
from contextlib import suppress
from typing import Any

import click

from respira_tui.cli.invocation import Command, Invocation
from respira_tui.cli.render.output import accent, bold, dim, note, say, table
from respira_tui.cli.render.questions import require_terminal


@click.command(cls=Command)
@click.option("--serve", is_flag=True, help="Only serve the site, and print how to connect.")
@click.pass_obj
def demo(invocation: Invocation, serve: bool) -> None:
    """Open the UI on a real local WordPress, which is kept between starts.

    The first start fetches WordPress, and PHP if there is none. The site listens on loopback, sends no mail
    and calls no other host.
    """
    if not serve:
        require_terminal("`respira-tui demo --serve` only serves the site.")

    from respira_tui.demo.site import running_demo
    from respira_tui.site.targets import open_site

    with running_demo() as running:
        facts = {
            "url": running.wordpress.url,
            "path": str(running.wordpress.path),
            "wp": str(running.wordpress.wp_command),
            "user": running.login.user,
            "password": running.login.password,
            "application_password": running.login.application_password,
        }
        invocation.show(facts, lambda: _say_facts(facts, serve))
        if serve:
            note(dim("Serving. Ctrl+C stops it."))
            with suppress(KeyboardInterrupt):
                signal.pause()
            return

        from respira_tui.ui import launch

        # The UI hides what was printed above.
        launch(
            lambda prompter: open_site(
                running.settings, user=invocation.user, prompter=prompter, client="ui"
            ),
            notice="See this site in a browser:\n{url}/wp-admin/\n{user} / {password}".format(**facts),
        )
    note(dim("The site is kept for next time. `respira-tui demo --serve` serves it for a browser."))


def _say_facts(facts: dict[str, Any], with_commands: bool) -> None:
    say(bold("The demo site"))
    rows = {
        "Address": facts["url"],
        "Dashboard": f"{facts['url']}/wp-admin/",
        "Login": f"{facts['user']} / {facts['password']}",
        "Folder": facts["path"],
    }
    table(([(name, dim), value] for name, value in rows.items()), indent="  ")
    if with_commands:
        names = {"SITE": "url", "USER": "user", "PASSWORD": "application_password"}
        say()
        say(bold("To connect from another terminal"))
        for name, key in names.items():
            say(accent(f"  export RESPIRA_{name}={shlex.quote(facts[key])}"))
        say(accent("  respira-tui list"))
        say()
