"""The examples in the README and under docs/."""

import re
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
PROGRAMS = Path(sys.executable).parent
# In the venv that the tests run in, taken as it is.
MAKE = [
    "make",
    "-C",
    str(CHECKOUT),
    f"VENV={sys.prefix}",
    *(f"-o{sys.prefix}/.{extra}" for extra in ("demo", "dev")),
]
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in (CHECKOUT / "docs").glob("*.md"))]


def blocks(page):
    """Each one's language and text."""
    return re.findall(r"^ *```(\w*)\n(.*?)^ *```$", (CHECKOUT / page).read_text(), re.DOTALL | re.MULTILINE)


def example(page, words):
    """The one block that holds these words. Write both out: test_manual.py looks for these calls."""
    (found,) = (text for _, text in blocks(page) if words in text)
    return found


def shell_script(page):
    return "".join(text for language, text in blocks(page) if language == "sh")


def run_script(script, folder, env):
    """Returns what it prints."""
    env = {"HOME": str(folder)} | env | {"PATH": f"{PROGRAMS}:{env['PATH']}", "PYTHONPATH": str(CHECKOUT)}
    command = ["bash", "-euo", "pipefail", "-c", script]
    done = subprocess.run(command, env=env, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
