"""The terminal driver: it keeps an Esc that another key follows closely, and writes fewer bytes."""

import os
import select
from codecs import getincrementaldecoder
from collections.abc import Collection, Iterable

from textual import events
from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

from respira_tui.ui.base_app import BaseApp
from respira_tui.ui.compact_output import compact

_ESC = "\x1b"
# What terminals send for Alt with Left, Right and Backspace.
_WORD_KEYS = ("\x1bb", "\x1bf", "\x1b\x7f")
_LINUX_SHIFT_TAB = "\x1b\t"
_POLL_SECONDS = 0.05


class KeyParser(XTermParser):
    """A terminal sends Alt+K as Esc and k, which is also how a slow line delivers those two keys.

    Textual always reads Alt. Here it is Alt only if the two arrive together and that key has a use.
    """

    def __init__(self, bound_keys: Collection[str]) -> None:
        super().__init__()
        self._bound_keys = bound_keys
        self._chords = (*_WORD_KEYS, _LINUX_SHIFT_TAB) if os.environ.get("TERM") == "linux" else _WORD_KEYS
        self._arrived = ""

    def feed(self, data: str) -> Iterable[Message]:
        self._arrived = data
        return super().feed(data)

    def _sequence_to_key_events(self, sequence: str, alt: bool = False) -> Iterable[events.Key]:
        usual = super()._sequence_to_key_events
        # With `alt`, it began like an arrow key's sequence and turned out to be none.
        if not alt and (len(sequence) != 2 or sequence[0] != _ESC or sequence[1] in "[O"):
            return usual(sequence)
        together, key = _ESC + sequence[-1] in self._arrived, sequence[-1]
        with_alt = [events.Key(each.key, None) for each in usual(key, alt=True) if "alt+" in each.key]
        if together and any(each.key in self._bound_keys for each in with_alt):
            return with_alt
        if together and sequence in self._chords:
            return usual(sequence)
        return [events.Key("escape", _ESC), *usual(key)]


class TerminalDriver(LinuxDriver):
    _app: BaseApp

    def write(self, data: str) -> None:
        super().write(compact(data))

    def run_input_thread(self) -> None:
        parser = KeyParser({key for keys in self._app.user_keys.values() for key in keys.split(",")})
        decode = getincrementaldecoder("utf-8")("replace").decode
        while not self.exit_event.is_set():
            ready = select.select([self.fileno], [], [], _POLL_SECONDS)[0]
            text = decode(os.read(self.fileno, 4096)) if ready else ""
            for message in parser.feed(text) if text else parser.tick():
                self.process_message(message)
