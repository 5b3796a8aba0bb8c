"""Tab, in each real shell, set up as the manual says."""

import os

import pytest

from respira_tui.site.saved import sites as saved
from tests.support.manual import PROGRAMS, example
from tests.support.programs import require
from tests.support.terminal import Terminal

WITHOUT_SETTINGS = {"bash": "--norc", "zsh": "-f", "fish": "--no-config"}


@pytest.mark.parametrize("shell", WITHOUT_SETTINGS)
def test_a_tab_completes(cli, wordpress, site, case_study, tmp_path, shell):
    site.create(case_study)
    saved.add_site(saved.SavedSite("bakery", "https://bakery.invalid", groups=["clients"]))
    (tmp_path / "public_html").mkdir()
    for command in ("list", "tools"):
        cli(command, on=wordpress, expect=0)
    (setup,) = (line for line in example("docs/commands.md", "completion fish").splitlines() if shell in line)
    env = {"PATH": f"{PROGRAMS}:{os.environ['PATH']}", "HOME": str(tmp_path), "TERM": "vt100"}

    with Terminal([require(shell), WITHOUT_SETTINGS[shell]], env=env, cwd=tmp_path, columns=300) as terminal:
        terminal.type(f"{setup.partition('#')[0]}; echo ready$HOME\n")
        terminal.wait_for(f"ready{tmp_path}")
        for typed, whole in [
            ("res", "restore"),
            ("run case-study-c", "case-study-create"),
            ("call respira_side", "respira_sideload_image"),
            ("list --site bak", "bakery"),
            ("list --site ./pub", "./public_html"),
            ("compare --group cl", "clients"),
        ]:
            # The line is then made the words of a printf, which shows it whatever the shell has drawn.
            terminal.type(f"respira-tui {typed}\t\x01printf '<%s>' \n")
            terminal.wait_for(f"<{whole}")
