"""The real program on a real terminal."""

import base64
import fcntl
import os
import pty
import random
import re
import select
import struct
import subprocess
import sys
import termios
import time
from contextlib import contextmanager, suppress

import pytest
from rich.console import Console
from rich.text import Text

from respira_tui.ui.compact_output import compact
from respira_tui.ui.terminal import KeyParser
from tests.support.waiting import PATIENCE_SECONDS
from tests.ui.scenes import CASE_STUDY

LAUNCH = """
import os, sys, time
from respira_tui.ui import launch

def opener(prompter):
    heavy = {"pydantic", "httpx", "jsonschema", "paramiko", "ssl"} & set(sys.modules)
    assert not heavy, heavy
    while not os.path.exists(sys.argv[2]):
        time.sleep(0.01)
    from respira_tui.site.targets import open_site
    return open_site(sys.argv[1], prompter=prompter, client="ui")

launch(opener)
"""


class Terminal:
    def __init__(self, handle, process):
        self.handle = handle
        self.process = process
        self.written = b""

    def read(self, seconds):
        """What arrives next, or nothing if the program stays quiet for that long."""
        data = b""
        if select.select([self.handle], [], [], seconds)[0]:
            with suppress(OSError):
                data = os.read(self.handle, 65536)
        self.written += data
        return data

    def expect(self, text):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while text.encode() not in self.written:
            running = self.process.poll() is None
            assert time.monotonic() < deadline, self.written[-3000:]
            assert self.read(0.1) or running, self.written[-3000:]

    def expect_silence(self, seconds):
        """A slow machine only delays the silence. A program that draws while it is idle never reaches it."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.read(seconds):
            assert time.monotonic() < deadline, self.written[-3000:]

    def send(self, keys):
        os.write(self.handle, keys.encode())


@contextmanager
def running(wordpress, gate, **env):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    settings = termios.tcgetattr(theirs)
    inherited = {k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "COLUMNS", "LINES")}
    process = subprocess.Popen(
        [sys.executable, "-c", LAUNCH, str(wordpress.path), gate],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=inherited | {"TERM": "xterm-256color"} | env,
        start_new_session=True,
    )
    try:
        terminal = Terminal(ours, process)
        yield terminal
        terminal.send("\x03")
        terminal.expect("\x1b[?1049l")
        assert process.wait(PATIENCE_SECONDS) == 0
        assert termios.tcgetattr(theirs) == settings
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def test_first_frame_then_silence_then_a_copy_and_a_clean_exit(wordpress, site, tmp_path):
    site.create(CASE_STUDY)
    gate = tmp_path / "gate"
    with running(wordpress, gate) as terminal:
        terminal.expect("Playbooks")
        gate.touch()
        terminal.expect("respira-playbooks/")
        terminal.send("\r")
        terminal.expect("Client name")
        terminal.expect("Preview")
        terminal.expect_silence(3.5)

        terminal.written = b""
        terminal.send("\x1b")
        terminal.expect("Last run")
        terminal.send("y")
        terminal.expect("Copied")
        copied = re.search(rb"\x1b\]52;c;([^\x07]*)", terminal.written)[1]
        assert b'"id": "case-study-create"' in base64.b64decode(copied)


def test_no_color_sends_no_colour_and_still_marks_the_cursor(wordpress, site):
    site.create(CASE_STUDY)
    with running(wordpress, os.devnull, NO_COLOR="1") as terminal:
        terminal.expect("respira-playbooks/")
    codes = {
        int(code) for run in re.findall(rb"\x1b\[([\d;]+)m", terminal.written) for code in run.split(b";")
    }
    assert not codes & {*range(30, 39), *range(40, 49), *range(90, 108)}
    assert 7 in codes
    assert "▌".encode() in terminal.written


def test_an_escape_that_another_key_follows_at_once_is_not_lost(wordpress, site):
    site.create(CASE_STUDY)
    with running(wordpress, os.devnull) as terminal:
        for seen, keys in (("respira-playbooks/", "e"), ("no problems", "\r 👩‍💻é\x1b[D\x1b[Dx")):
            terminal.expect(seen)
            terminal.send(keys)
        terminal.expect("unsaved")
        terminal.expect_silence(1)
        # The terminal's own cursor is where the next letter goes: in the name's row, after the x.
        row, column = map(int, re.findall(rb"\x1b\[(\d+);(\d+)H", terminal.written)[-1])
        assert (row, column) == (6, 44 + len(CASE_STUDY["label"] + " x"))
        terminal.send("\x1bk\r\x1b")
        time.sleep(0.02)
        terminal.send("s")
        terminal.expect("Saved")
    assert site.playbook(CASE_STUDY["id"]).label == CASE_STUDY["label"] + " x👩‍💻é"


@pytest.mark.parametrize(
    ("packets", "keys"),
    [
        (
            ["\x1bk\x1b\r\x1b\x13\x1b1\x1b\x1bG"],
            "escape k escape enter escape ctrl+s escape 1 escape escape G",
        ),
        (["\x1b", "f", "\x1b", "\x7f"], "escape f escape backspace"),
        (["\x1bf\x1bb\x1b\x7f"], "ctrl+right ctrl+left ctrl+w"),
        (["\x1bh", "\x1b", "h"], "alt+h escape h"),
        (["\x1b", "[A", "\x1b\x1bOB"], "up escape down"),
    ],
)
def test_alt_is_read_only_where_it_has_a_use(packets, keys):
    parser = KeyParser({"alt+h"})
    assert [event.key for packet in packets for event in parser.feed(packet)] == keys.split()


def test_the_compact_output_draws_the_same_cells():
    def cells(output):
        text, console = Text.from_ansi(output), Console()
        styles = (text.get_style_at_offset(console, at) for at in range(len(text)))
        return [
            (
                letter,
                style.bgcolor,
                style.bold,
                style.reverse,
                (letter != " " or style.reverse) and style.color,
            )
            for letter, style in zip(text.plain, styles, strict=True)
        ]

    inks, papers = ("38;2;1;38;3", "38;5;9"), ("48;2;7;8;9", "48;5;1")
    styles = [f"{mark}{ink};{paper}" for mark in ("", "1;", "7;") for ink in inks for paper in papers]
    pieces = [f"\x1b[{style}m{text}\x1b[0m" for style in (*styles, "1;31") for text in ("a", " ", "")]
    output = "".join(random.Random(1).choices([*pieces, "bare"], k=2000))
    assert cells(compact(output)) == cells(output)
    assert len(compact(output)) < len(output) * 0.7
