import re
import subprocess
import sys
from pathlib import Path

from respira_tui.starters import starters

MANUAL = (Path(__file__).parents[2] / "docs" / "bulk-and-many-sites.md").read_text()


def test_the_examples_run(wordpress, site, tmp_path):
    site.create(starters()["case-study-create"])
    env = wordpress.env | {"RESPIRA_SITE": wordpress.url, "HOME": str(tmp_path)}
    env["PATH"] = f"{Path(sys.executable).parent}:{env['PATH']}"
    script = "\n".join(re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL))
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script], env=env, cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    assert [session.kind for session in site.sessions()] == ["call", "restore", "run", "batch"]
    assert site.run("branch", {"city": "Erie"}).steps[1].result["title"] == "Now in Erie"
