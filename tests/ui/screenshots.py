"""Takes the pictures in screenshots/ from the real app on a real site: `make screenshots`."""

import re
import subprocess
from pathlib import Path

from tests.support.programs import require
from tests.ui import steady
from tests.ui.scenes import CASE_STUDY, REBRAND, create, playbook, retitle, tagline, update

FOLDER = Path(__file__).parents[2] / "screenshots"
SIZE = (120, 32)

OTHERS = (
    playbook(
        "event-announce", "Announce an event", create("{{input.name}} is coming", "post"), inputs=["name"]
    ),
    playbook("holiday-hours", "Post holiday hours", create("Holiday hours"), tagline("Closed on Monday")),
    playbook("retire-welcome", "Retire welcome post", update(status="draft")),
)


async def take(ui, name):
    svg = await ui.picture(SIZE)
    # librsvg would drop leading spaces, and draws Fira Code a little wider than the picture assumes.
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1).replace(
        "font-size: 20px", "font-size: 19.825px"
    )
    subprocess.run([require("rsvg-convert"), "-o", FOLDER / f"{name}.png"], input=svg.encode(), check=True)


async def test_take_the_screenshots(wordpress, open_ui, monkeypatch):
    # Addresses and dates are tidied as in the snapshots, but a step's time is the one that it took.
    monkeypatch.setattr(steady, "_MS", re.compile("(?!)"))
    FOLDER.mkdir(exist_ok=True)
    wordpress.php("update_option( 'blogname', 'Acme' );")
    wordpress.add_user("agent", "editor")
    site, agent = wordpress.connect("ssh"), wordpress.connect(user="agent", client="mcp")
    for definition in (CASE_STUDY, REBRAND, *OTHERS):
        site.create(definition)
    for client in ("Globex", "Initech"):
        agent.run("case-study-create", {"client_name": client, "industry": "software"})
    agent.run("event-announce", {"name": "WordCamp"})

    async with open_ui(site, SIZE) as ui:
        await ui.press("down", "down", "down")
        await ui.see("Rebrand, in one go", "Set an option")
        await take(ui, "playbooks")

        await ui.press("e")
        await ui.until(lambda: len(ui.app.screen_stack) == 2)
        await ui.settle()
        await ui.press("end", "up", "up", "enter", "end")
        await ui.type(": {{post")
        await ui.see("post.title", "unsaved")
        await take(ui, "editor")
        while "Discard" not in ui.text:
            await ui.press("escape")
            await ui.settle()
        await ui.click("Discard")
        await ui.see("Last run")

        await ui.press("p")
        await ui.see("^t preview")
        await ui.type("Acme\n")
        await ui.see("a run would change")
        await take(ui, "preview")

        await ui.press("ctrl+r")
        await ui.see("Audit trail")
        await ui.press("up")
        await ui.press("up")
        await take(ui, "run")

        retitle(wordpress, "Welcome to Acme")
        await ui.press("r")
        await ui.see("⚠ conflict")
        await take(ui, "restore")

        await ui.press("tab", "enter")
        await ui.see("Undo restore")
        await ui.press("escape", "h")
        await ui.see("Outcome")
        await ui.press("down")
        await take(ui, "history")
