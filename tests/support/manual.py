"""Running the examples in the README and under docs/."""

import re
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
PROGRAMS = Path(sys.executable).parent


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (CHECKOUT / page).read_text(), re.DOTALL)


def run_shell_examples(page, wordpress, folder):
    env = wordpress.env | {"RESPIRA_SITE": wordpress.url, "HOME": str(folder)}
    env["PATH"] = f"{PROGRAMS}:{env['PATH']}"
    script = "\n".join(examples(page, "sh"))
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script], env=env, cwd=folder, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
