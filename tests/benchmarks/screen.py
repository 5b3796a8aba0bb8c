"""A program on a real pseudo-terminal, with a stopwatch."""

import re
import time
from pathlib import Path

from tests.support.terminal import Terminal


class TimedTerminal(Terminal):
    def __init__(self, command, env):
        self.started = time.perf_counter()
        colours = {"COLORTERM": "truecolor", "NO_COLOR": None}
        super().__init__(command, env=env | colours, columns=120, rows=40)

    def until(self, text):
        """Seconds from the start, or from the last keys, until the text was written."""
        self.wait_for(text)
        return time.perf_counter() - self.started

    def press(self, keys, text):
        self.raw = b""
        self.started = time.perf_counter()
        self.type(keys)
        return self.until(text)

    def listen(self, seconds):
        """The number of bytes that are written in that time."""
        before, deadline = len(self.raw), time.perf_counter() + seconds
        while time.perf_counter() < deadline:
            self._read()
        return len(self.raw) - before

    @property
    def memory(self):
        """The most that the process has held, in bytes."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return 1024 * int(re.search(r"VmHWM:\s*(\d+)", status)[1])
