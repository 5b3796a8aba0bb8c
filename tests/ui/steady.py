"""Makes a real site's replies the same on every day and machine, so that pictures of them can be compared."""

import json
import re
from datetime import UTC, datetime, timedelta

NOW = datetime(2026, 3, 2, 9, 30, tzinfo=UTC)

_ID = re.compile(r"\b[0-9a-f]{16}\b")
_ORIGIN = re.compile(r"(?:127\.0\.0\.1|localhost):\d+")
_TIME = re.compile(r"\b(20\d\d-\d\d-\d\d)(?:([T ])(\d\d:\d\d:\d\d)(?:\.\d+)?)?")
_MS = re.compile(r'"ms": [\d.e+-]+')
_CONTENT_VERSION = re.compile(r"\bv[0-9a-f]{15}\b")  # made from the time of the last edit
HOST = "acme.example"


class SteadyConnection:
    """Passes every request on, and rewrites ids, times, durations and ports in the reply."""

    def __init__(self, connection):
        self._connection = connection
        self.kind = connection.kind
        self.streams = connection.streams
        self.why_not = connection.why_not
        self.address = HOST
        self._shown = {}

    def __getattr__(self, name):
        return getattr(self._connection, name)

    def new_id(self):
        """Stands in for the client's own random ids."""
        made = self._next_id()
        self._shown[made] = made
        return made

    def request(self, method, path, body, on_event=None):
        real = {shown: actual for actual, shown in self._shown.items()}
        path, body = json.loads(_ID.sub(lambda id: real.get(id[0], id[0]), json.dumps([path, body])))
        relay = on_event and (lambda event: on_event(self._steady(event)))
        reply = self._connection.request(method, path, body, relay)
        return reply if path == "/pulse" else self._steady(reply)

    def _next_id(self):
        return f"{(len(self._shown) + 1) * 0x9E3779B97F4A7C15 % 2**64:016x}"

    def _steady(self, reply):
        text = json.dumps(reply)
        text = _ID.sub(
            lambda id: self._shown.get(id[0]) or self._shown.setdefault(id[0], self._next_id()), text
        )
        text = _MS.sub('"ms": 12', _ORIGIN.sub(HOST, _TIME.sub(_steady_time, text)))
        return json.loads(_CONTENT_VERSION.sub("v0123456789abcde", text))


def _steady_time(match):
    """Recent and coming times keep their distance from today, in days. Others are the test's own."""
    day, separator, clock = match.groups()
    today = datetime.now(UTC)
    try:
        when = datetime.fromisoformat(f"{day}T{clock or f'{today:%H:%M:%S}'}+00:00")
    except ValueError:
        return match[0]
    days = round((when - today) / timedelta(days=1))
    if not -1 <= days <= 366:
        return match[0]
    steady = NOW + timedelta(days=days if clock or days > 1 else 0)
    return f"{steady:%Y-%m-%d}" + (f"{separator}{steady:%H:%M:%S}" if clock else "")
