"""Takes the pictures in screenshots/ from the real app on a real site: `make screenshots`."""

import re
import subprocess
import tempfile
from pathlib import Path

from respira_tui.site import proposals
from respira_tui.ui.editor import EditorScreen
from tests.editor.scenes import calm, edit_field
from tests.elements.pages import PRICES, add_page
from tests.support.chromium import chromium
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
    width, height = (round(float(side)) for side in re.search(r'viewBox="0 0 (\S+) (\S+)"', svg).groups())
    # Fira Code would draw <!-- as an arrow.
    style = "body { margin: 0; font-variant-ligatures: none } svg { display: block }"
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.html")
        page.write_text(f'<meta charset="utf-8"><style>{style}</style>{svg}', encoding="utf-8")
        options = (
            f"--window-size={width},{height}",
            "--hide-scrollbars",
            "--default-background-color=00000000",
        )
        command = chromium(folder, *options, f"--screenshot={FOLDER / name}.png", page.as_uri())
        subprocess.run(command, check=True, capture_output=True)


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

        hours = "<p>We open at nine, and on Sundays at ten.</p>"
        site.call("respira_update_page", {"id": 2, "title": "Opening hours", "content": hours})
        for reason, tool, args in (
            ("Winter hours", "respira_update_page", {"id": 2, "content": hours.replace("at ten", "at noon")}),
            ("Out of date", "respira_update_post", {"id": 1, "status": "draft"}),
        ):
            proposals.propose(agent, reason=reason, tool=tool, args=args)
        await ui.press("escape", "v")
        await ui.see("2 to review", "Winter hours")
        await take(ui, "review")

        args = {"post_id": add_page(wordpress, PRICES), "identifier_value": "", "updates": {"text": "Order"}}
        step = {"tool": "respira_update_element", "args": args}
        await ui.press("escape")
        ui.app.call_later(
            lambda: ui.app.push_screen(EditorScreen(definition=playbook("order", "Reword a button", step)))
        )
        await ui.until(lambda: isinstance(ui.app.screen, EditorScreen))
        ui.editor = ui.app.screen
        await calm(ui)
        await ui.press("escape")
        await edit_field(ui, 0, "args", "identifier_value")
        await ui.press("space")
        await ui.see("Our prices")
        await take(ui, "elements")
