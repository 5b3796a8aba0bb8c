"""A program on a real pseudo-terminal, driven as a person would."""

import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import termios
import time
from contextlib import suppress

from tests.support.waiting import PATIENCE_SECONDS

_ESCAPES = re.compile(r"\x1b\[[0-9;?<>=$ ]*[A-Za-z]|\r")


def _as_a_shell_starts_it():
    # Without a controlling terminal, Ctrl+C would be an ordinary character.
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    # `nohup … &` ignores these, and every program that the tests start would inherit that.
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


class Terminal:
    def __init__(self, command, *, env=None, cwd=None, columns=100, rows=30):
        """A variable that is None in `env` is unset."""
        env = {**os.environ, "TERM": "xterm-256color", "NO_COLOR": "", **(env or {})}
        self._keyboard, screen = os.openpty()
        fcntl.ioctl(screen, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
        self.raw = b""
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=screen,
            stdout=screen,
            stderr=screen,
            cwd=cwd,
            env={name: value for name, value in env.items() if value is not None},
            start_new_session=True,
            preexec_fn=_as_a_shell_starts_it,
        )
        os.close(screen)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._keyboard)

    @property
    def text(self):
        return _ESCAPES.sub("", self.raw.decode(errors="replace"))

    def type(self, keys):
        os.write(self._keyboard, keys.encode())

    def wait_for(self, text):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while text not in self.text:
            running = self.process.poll() is None
            assert self._read() or (running and time.monotonic() < deadline), f"No {text!r} in:\n{self.text}"

    def exit_code(self):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.process.poll() is None:
            assert time.monotonic() < deadline, f"It did not exit:\n{self.text}"
            self._read()
        while self._read():
            pass
        return self.process.returncode

    def _read(self):
        with suppress(OSError):
            if select.select([self._keyboard], [], [], 0.05)[0]:
                self.raw += (data := os.read(self._keyboard, 65536))
                return bool(data)
        return False
