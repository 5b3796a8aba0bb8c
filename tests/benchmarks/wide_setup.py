"""The commands that keep saved sites, with 20 of them or 200; and jobs on a group of 2 sites or 20."""

import json
from functools import cache

from respira_tui.site.api import new_id
from tests.benchmarks import samples
from tests.benchmarks.measuring import seconds
from tests.benchmarks.stage import PROGRAM, run
from tests.runs.scenes import clone
from tests.support.terminal import Terminal

JOB = samples.ordinary_playbook(7)
RUN = ("run", JOB["id"], "--arg", "name=Spring", "--arg", "city=Lyon", "--group", "local")


def fill(table, servers):
    @cache
    def original():
        wordpress = servers.shared_wordpress(database="sqlite", plugin=False)
        wordpress.connect("local").create(JOB)
        return wordpress

    machine = cache(lambda grown: _Machine(grown, original()))

    def command(*words, **env):
        """A word may be a function of the machine that gives words. It is called before the clock starts."""

        def work(grown):
            given = (word(machine(grown)) if callable(word) else [word] for word in words)
            return seconds(machine(grown).cli, *(word for some in given for word in some), **env)

        return work

    table.same("site add", command("site", "add", lambda here: [new_id(), here.address]))
    table.grows("site list", command("site", "list"))
    table.same("site remove", command("site", "remove", _Machine.spare_site))
    table.grows("site import", command("site", "import", "--replace", lambda here: [here.config]))
    table.grows("group add", command("group", "add", "all", lambda here: here.names))
    table.grows("group list", command("group", "list"))
    table.same("group values", command("group", "values", "site-1", "--arg", lambda _: [f"phone={new_id()}"]))
    table.grows("group remove", command("group", "remove", _Machine.spare_group))
    table.same("completion", command("completion", "bash"))
    typed = {"COMP_WORDS": "respira-tui list --site site-1", "COMP_CWORD": "3"}
    table.same("completion, a Tab", command(_RESPIRA_TUI_COMPLETE="bash_complete", **typed))
    table.same("install --zip", command("install", "--zip", lambda here: [here.folder / "bridge.zip"]))
    table.grows("run --group, on local sites", command(*RUN))
    table.grows("restore --group", command("restore", "--group", "local", _Machine.new_run))
    table.grows("push --group", command("push", "--force", "--group", "local", _Machine.changed_job))
    table.grows("compare --group", command("compare", "--group", "local"))
    table.same("demo --serve, after its first start", lambda grown: _install_demo() and _start_demo())


class _Machine:
    def __init__(self, grown, original):
        self.folder, self.address = grown.new_folder(), grown.far.spec("rest")
        self.env = grown.far.env | {"XDG_CONFIG_HOME": str(self.folder)}
        self.names = [f"site-{number}" for number in range(grown.scale * 20)]
        sites = [{"id": name, "url": f"https://{name}.invalid", "apiKey": "respira_x"} for name in self.names]
        self.config = self.folder / "config.json"
        self.config.write_text(json.dumps({"sites": sites}))
        self.cli("site", "import", self.config)
        for name in (f"local-{number}" for number in range(grown.scale * 2)):
            self.cli(
                "site", "add", name, clone(original, self.folder / name), "--group", "local", "--no-check"
            )

    def cli(self, *words, **env):
        return run([PROGRAM, *words], env=self.env | env)

    def spare_site(self):
        self.cli("site", "add", "spare", self.address, "--no-check")
        return ["spare"]

    def spare_group(self):
        self.cli("group", "add", "spare", *self.names)
        return ["spare"]

    def new_run(self):
        return [json.loads(self.cli(*RUN, "--json"))["session_id"]]

    def changed_job(self):
        (file := self.folder / "job.json").write_text(json.dumps(JOB | {"description": new_id()}))
        return [file]


def _start_demo():
    with Terminal(
        [PROGRAM, "demo", "--serve"],
    ) as terminal:
        return seconds(terminal.wait_for, "Serving.")


_install_demo = cache(_start_demo)
