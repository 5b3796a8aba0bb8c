import re
import shlex
from pathlib import Path

MANUAL = (Path(__file__).parents[2] / "docs" / "connecting.md").read_text()


def test_the_examples_run(cli, make_wordpress, tmp_path):
    wordpress = make_wordpress(plugin=False)
    (examples,) = re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)
    on_loopback = shlex.join(wordpress.cli_args("ssh")[1:])
    for line in re.sub(r"ssh://\S+", on_loopback, examples).splitlines():
        cli(*shlex.split(line)[1:], expect=0)
    assert wordpress.connect("rest").info.installed
    assert (tmp_path / "bridge.zip").exists()
