import re
import subprocess
import sys
from pathlib import Path

MANUAL = (Path(__file__).parents[2] / "docs" / "commands.md").read_text()


def test_the_examples_run(wordpress, site, case_study, tmp_path):
    site.create(case_study)
    env = wordpress.env | {"RESPIRA_SITE": wordpress.url, "HOME": str(tmp_path)}
    env["PATH"] = f"{Path(sys.executable).parent}:{env['PATH']}"
    script = "\n".join(re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL))
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script], env=env, cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    assert site.sessions()[0].kind == "restore"
