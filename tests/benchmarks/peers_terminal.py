"""The terminal UI and `--help`, beside Posting, a well-kept Textual program."""

import sys
from statistics import median

from uv import find_uv_bin

from respira_tui.demo.cache import cached, run_fetcher
from tests.benchmarks import samples
from tests.benchmarks.measuring import compare, duration, in_turns, line, peers_heading, seconds, verdict
from tests.benchmarks.screen import TimedTerminal
from tests.benchmarks.stage import run

POSTING = "2.11.1"
FRAME = 0.016
# Letters that neither program has on its screen, so that each one's paint can be recognised.
LETTERS = "αβγδεζηθικλμνξοπρστυφχψω"
PAUSE = 0.12  # between keys: 100 words a minute
IDLE = 3


def terminal(servers):
    far = servers.far_site(plugin=False)
    with far.wordpress.connect("local") as site:
        site.create(samples.long_playbook(200))
    posting = _posting(servers)
    commands = {"product": far.command(kind="ssh"), "peer": [posting, "--collection", servers.folder()]}
    repeats = servers.repeats or 11

    def first_frame(name, text):
        with TimedTerminal(commands[name], far.env) as screen:
            return screen.until(text)

    frames = in_turns(
        {"product": lambda: first_frame("product", "Playbooks"), "peer": lambda: first_frame("peer", "Send")},
        repeats,
    )
    helps = in_turns(
        {name: lambda c=command: seconds(run, [c[0], "--help"]) for name, command in commands.items()},
        repeats,
    )
    # Each visit has a state folder of its own, so that it meets no draft of the one before.
    visits = [
        {
            "product": _visit_editor(
                commands["product"], far.env | {"XDG_STATE_HOME": str(servers.folder())}
            ),
            "peer": _visit_posting(commands["peer"], far.env),
        }
        for _ in range(max(1, repeats // 3))
    ]
    ours, theirs = (
        {figure: median(visit[name][figure] for visit in visits) for figure in visits[0][name]}
        for name in commands
    )
    peers_heading(f"The terminal, beside Posting {POSTING}")
    compare("First frame", frames["product"], frames["peer"], 1 / 2)
    compare("Key to paint, in a playbook of 200 steps", ours["paint"], theirs["paint"], 1 / 2)
    compare("Bytes for a key", ours["bytes"], theirs["bytes"], 1 / 2, show="{:.0f}".format)
    idle = (f"{side['idle']:.0f}" for side in (ours, theirs))
    line(f"Bytes in {IDLE} idle seconds", *idle, "", "0", verdict(not ours["idle"]))
    for title, figure in (("Completion list opens", "opens"), ("Completion list narrows", "narrows")):
        line(title, duration(ours[figure]), "", "", duration(FRAME), verdict(ours[figure] <= FRAME))
    compare("`--help`", helps["product"], helps["peer"], 1 / 4)
    memory = {"connected": ours["listing"], "editing 200 steps": ours["memory"]} | _visit_session(far)
    for doing, peak in memory.items():
        compare(f"Memory, {doing}", peak, theirs["memory"], 1, show=lambda size: f"{size / 2**20:.1f} MB")


def _open_last_title(screen):
    """From the list, to the end of the title in the last step of the first playbook."""
    screen.press("e", "no problems")
    screen.listen(1.5)
    for keys in ("G", "k", "\r", "\t"):
        screen.type(keys)
        screen.listen(0.4)


def _visit_editor(command, env):
    with TimedTerminal(command, env) as screen:
        screen.until("A long playbook")
        screen.listen(1)
        listing = screen.memory
        _open_last_title(screen)
        figures = _type(screen)
        opens, narrows = [], []
        for _ in range(7):
            screen.type("\x15{")
            screen.listen(PAUSE)
            opens.append(screen.press("{", "part198"))
            screen.listen(PAUSE)
            narrows.append(screen.press("t", "part197.title"))
            screen.listen(PAUSE)
        timings = {"opens": median(opens), "narrows": median(narrows)}
        return figures | timings | {"listing": listing, "memory": screen.memory}


def _visit_session(far):
    with far.wordpress.connect("local") as site:
        site.create(samples.ONE_POST)
    rows = samples.write_csv(far.wordpress.root / "rows.csv", samples.rows(5000))
    far.cli("run", "one-post", "--each", rows, kind="ssh")
    with TimedTerminal(far.command(kind="ssh"), far.env) as screen:
        screen.until("A long playbook")
        for keys, text in (("h", "5,000 changes"), ("\r", "Run 2")):
            screen.listen(1)
            screen.press(keys, text)
        for _ in range(10):
            screen.type("\x1b[6~")
            screen.listen(0.3)
        viewing = screen.memory
        screen.press("r", "takes back")
        return {"ten pages into a session of 5,000 runs": viewing, "in its restore dialog": screen.memory}


def _visit_posting(command, env):
    with TimedTerminal(command, env) as screen:
        screen.until("Send")
        screen.listen(1.5)
        return _type(screen)


def _type(screen):
    paints, sizes = [], []
    for letter in LETTERS:
        paints.append(screen.press(letter, letter))
        screen.listen(PAUSE)
        sizes.append(len(screen.raw))
    screen.listen(IDLE)
    idle = screen.listen(IDLE)
    return {"paint": median(paints), "bytes": median(sizes), "idle": idle, "memory": screen.memory}


def _posting(servers):
    """In a venv of its own, on the same Python, with its bytecode compiled."""

    def fetch(folder):
        uv, env = find_uv_bin(), servers.outer_env
        run_fetcher([uv, "venv", "-q", "--python", sys.executable, folder], folder, env)
        install = ["pip", "install", "-q", "--compile-bytecode", "--python", folder, f"posting=={POSTING}"]
        run_fetcher([uv, *install], folder, env)

    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    return cached(f"posting-{POSTING}-python{python}", "Posting", fetch) / "bin" / "posting"


PARTS = {"terminal": terminal}
