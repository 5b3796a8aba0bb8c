"""The palette, the help, the keymap, the themes, and text that a site controls."""

import re
from pathlib import Path

import pytest

from respira_tui.paths import config_dir
from respira_tui.ui.actions import ACTIONS
from respira_tui.ui.keymap import read_keymap
from respira_tui.ui.themes import read_theme, theme_files
from tests.support.manual import example
from tests.ui.scenes import CASE_STUDY, REBRAND, playbook, update


def configure(name, text):
    (config_dir() / name).parent.mkdir(parents=True, exist_ok=True)
    (config_dir() / name).write_text(text)


async def test_the_palette_reaches_actions_and_playbooks(site, open_ui):
    site.create(CASE_STUDY)
    site.create(REBRAND)
    async with open_ui(site) as ui:
        await ui.press("ctrl+p")
        await ui.see("Type to search")
        await ui.type("run re")
        await ui.snapshot("palette")
        await ui.press("ctrl+u")
        await ui.type("run rebrand\n")
        await ui.see("Name*", "^r run")
        await ui.press("escape")
        await ui.see("Last run")
        await ui.press("ctrl+p")
        await ui.see("Type to search")
        await ui.type("hist\n")
        await ui.see("Nothing has run yet.")


async def test_help_is_about_the_focused_pane(site, open_ui):
    site.create(REBRAND)
    site.run("rebrand", {"name": "Acme"})
    async with open_ui(site) as ui:
        await ui.press("?")
        await ui.see("A playbook is a job of several steps", "Fill in the inputs")
        await ui.press("?", "h")
        await ui.see("▌✓")
        await ui.press("enter")
        await ui.see("✓ Succeeded")
        await ui.press("tab", "f1")
        await ui.see("Every object that the session changed", "Take back only the selected object")
        await ui.snapshot("help")


async def test_keys_can_be_remapped(site, open_ui):
    configure("keys.toml", '[playbooks]\nhistory = ["L", "ctrl+g"]\nhistroy = "x"\n[screen]\nback = "q"\n')
    async with open_ui(site) as ui:
        await ui.see("L History", "there is no action playbooks.histroy")
        await ui.press("h")
        assert len(ui.app.screen_stack) == 1
        await ui.press("ctrl+g")
        await ui.see("Nothing has run yet.", "q Back")
        await ui.press("q")
        await ui.see("No playbooks on this site yet")


@pytest.mark.parametrize(
    ("text", "keymap", "fault"),
    [
        ('\ufeff"playbooks.new" = "Ctrl+N"\r\n', {"playbooks.new": "ctrl+n"}, None),
        ('playbooks.new = "+"', {"playbooks.new": "plus"}, None),
        ('playbooks.new = ","', {"playbooks.new": "comma"}, None),
        ('playbooks.new = "ctrl+n, N"', {"playbooks.new": "ctrl+n,N"}, None),
        ('playbooks.new = "e"', {"playbooks.new": "e"}, "takes the key of playbooks.edit"),
        ('playbooks.new = "/"', {"playbooks.new": "slash"}, "takes the key of playbooks.filter"),
        ('playbooks.new = "hyper+n"', {}, "a key that does not exist"),
        ('playbooks.new = ""', {}, "a key that does not exist"),
        ("playbooks.new = n", {}, "line 1"),
    ],
)
def test_a_keymap_is_read_or_its_fault_named(text, keymap, fault):
    configure("keys.toml", text)
    found, faults = read_keymap()
    assert found == keymap
    assert fault in faults[0] if fault else not faults


def test_default_keys_pass_through_ssh_and_tmux():
    swallowed = re.compile(r"ctrl\+([bhijm]|enter|tab|shift\+.*|\d)|(shift|alt)\+enter")
    for group, actions in ACTIONS.items():
        for name, action in actions.items():
            assert not all(map(swallowed.fullmatch, action.keys.split(","))), f"{group}.{name}"


def test_the_manual_lists_every_action():
    manual = (Path(__file__).parents[2] / "docs" / "keys-and-themes.md").read_text()
    assert [f"{g}.{name}" for g in ACTIONS for name in ACTIONS[g] if f"`{g}.{name}`" not in manual] == []


async def test_the_manuals_examples_work(site, open_ui):
    configure("keys.toml", example("docs/keys-and-themes.md", "respira-tui/keys.toml"))
    configure("themes/agency.toml", example("docs/keys-and-themes.md", "respira-tui/themes/agency.toml"))
    keymap, faults = read_keymap()
    assert keymap
    assert not faults
    assert read_theme(theme_files()["agency"])[0].primary == "#ff8a3d"


async def test_themes_are_tried_on_and_remembered(site, open_ui):
    configure("themes/mine.toml", 'description = "Only one colour differs"\nprimary = "#ff8a3d"\n')
    configure("themes/typo.toml", 'primary = "#ggg"\n')
    site.create(REBRAND)
    async with open_ui(site) as ui:
        await ui.press("f9")
        await ui.see("Only one colour differs")
        await ui.snapshot("themes")
        await ui.type("typo")
        await ui.see("The theme typo.toml cannot be used")
        await ui.press("enter", "ctrl+u", *"light")
        await ui.until(lambda: ui.app.theme == "light")
        await ui.press("escape")
        await ui.until(lambda: ui.app.theme == "dark")
        for name in ("light", "high-contrast", "ansi", "mine"):
            await ui.press("f9")
            await ui.see("Only one colour differs")
            await ui.type(f"{name}\n")
            await ui.gone("Type to search")
            if name != "mine":
                await ui.snapshot(name)
    async with open_ui(site) as ui:
        assert ui.app.current_theme.primary == "#ff8a3d"
    configure("themes/mine.toml", "primary = ")
    async with open_ui(site) as ui:
        await ui.see("The theme mine.toml cannot be used")
        assert ui.app.theme == "dark"


HOSTILE = "[gallery] [/vc_row] [@click=app.quit]x[/] \x1b[2J\x1b]0;owned\x07 \x9b31m \u202e"
SHOWN = "[gallery] [/vc_row]"


async def test_a_sites_text_is_shown_as_text(wordpress, site, open_ui):
    rename = "$wpdb->update( $wpdb->options, $row, array( 'option_name' => 'blogname' ) );"
    wordpress.php(rename, row={"option_value": "[/b]\x1b[5m"})
    definition = playbook("odd", HOSTILE, update(title=HOSTILE, content=HOSTILE), returns={"[/x]": HOSTILE})
    definition["input_schema"]["properties"] = {"a": {"type": "string", "title": HOSTILE, "default": HOSTILE}}
    site.create(definition)

    async def shown(*texts):
        await ui.see(SHOWN, *texts)
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", ui.text)

    async with open_ui(site, (120, 40)) as ui:
        await shown("[/b]␛[5m", "␛[2J")
        for key, sign in (("ctrl+p", "─ Commands"), ("d", "Delete odd?")):
            await ui.press(key)
            await ui.type("run gall" if key == "ctrl+p" else "")
            await shown(sign)
            await ui.press("escape")
        await ui.press("enter")
        await shown("^r run")
        await ui.press("ctrl+r")
        await shown("✓ Succeeded", "[/x]", "Audit trail")
        await ui.snapshot("hostile")
        await ui.press("r")
        await shown("This takes back")
        await ui.press("escape", "escape", "h")
        await shown("Sessions", "Outcome")
        ui.app.screen.notify(HOSTILE, title=HOSTILE)
        await ui.until(lambda: ui.app.screen.query("Toast"))
        await shown()


async def test_a_tiny_terminal_breaks_nothing(site, open_ui):
    site.create(REBRAND)
    site.run("rebrand", {"name": "Acme"})
    async with open_ui(site, (12, 5)) as ui:
        for key in ("h", "enter", "r", "f1"):
            await ui.press(key)
            await ui.settle()
        await ui.resize(80, 24)
        await ui.press("escape")
        await ui.see("This takes back", "Hello from Acme → Hello world!")
