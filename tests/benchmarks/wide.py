"""The same work on a site, and on one ten times its size."""

import re
from functools import cache
from statistics import median

from tests.benchmarks import (
    wide_agents,
    wide_commands,
    wide_features,
    wide_jobs,
    wide_plugins,
    wide_rows,
    wide_screens,
    wide_setup,
)
from tests.benchmarks.grown import GrownSite
from tests.benchmarks.measuring import duration, heading, line, verdict
from tests.benchmarks.stocked import StockedSite
from tests.plugins.agency import VARIABLE

SLOW_SECONDS = 1.5
# They fail the benchmark at its end, so that the other lines still run.
FAILURES = []
# Pairs of an interface and a name: of each table's lines, and of the commands and tools that must have one.
_LINES, _EXPECTED = set(), set()


class Table:
    """`work` takes a site and returns the seconds that it took."""

    def __init__(self, servers, sites, title, interface, repeats=3):
        self.sites = sites
        self._repeats, self._only, self._interface = servers.repeats or repeats, servers.only, interface
        heading(title, "interface", "small", "large", "growth", "should be")

    def same(self, name, work):
        self._add(name, work, "the same", lambda small: 1.5 * small + 0.010)

    def grows(self, name, work):
        self._add(name, work, "≤ 10", lambda small: 12 * small)

    def covers(self, names):
        """Each of these must begin the name of a line for this interface, in any table."""
        _EXPECTED.update((self._interface, name) for name in names)

    def _add(self, name, work, wish, allowed):
        _LINES.add((self._interface, name))
        if not re.search(self._only, name):
            return
        try:
            small, large = self._measure(work)
        except Exception as error:
            line(name, self._interface, "FAILED")
            FAILURES.append(f"{name} ({self._interface}): {error!r:.2000}")
            return
        figures = duration(small), duration(large), f"{large / small:.1f}"
        line(name, self._interface, *figures, wish, verdict(large <= allowed(small)))

    def _measure(self, work):
        rounds = [[work(site) for site in self.sites]]
        # The first round warms the caches, which tells only in what is quick.
        if max(rounds[0]) < SLOW_SECONDS:
            rounds.clear()
        rounds += ([work(site) for site in self.sites] for _ in range(self._repeats - len(rounds)))
        return map(median, zip(*rounds, strict=True))


def untimed():
    return sorted(
        f"{name} ({interface})"
        for interface, name in _EXPECTED
        if not any(way == interface and re.match(rf"{name}(,| |$)", had) for way, had in _LINES)
    )


@cache
def _sites(servers, kind):
    return kind(servers, 1), kind(servers, 10)


def _part(fill, kind, title, interface, repeats=3):
    return lambda servers: fill(Table(servers, _sites(servers, kind), title, interface, repeats))


def _setup(servers):
    sites = _sites(servers, GrownSite)
    wide_setup.fill(Table(servers, sites, "Commands for saved sites and groups", "CLI"), servers)


def _plugins(servers):
    if servers.outer_env.get(VARIABLE):
        _part(wide_plugins.fill, wide_plugins.StockedAgency, "On the agency site", "MCP")(servers)
    else:
        print(f"\nPlugins' tools are left out, since {VARIABLE} is not set.")


FEATURES = {
    "feature-commands": _part(wide_features.commands, StockedSite, "Over REST and the relay", "CLI", 1),
    "feature-tools": _part(wide_features.tools, StockedSite, "On the server", "MCP"),
    "feature-screens": _part(wide_features.screens, StockedSite, "On the server", "UI", 1),
    "plugins": _plugins,
}
PARTS = {
    "commands": _part(wide_commands.fill, GrownSite, "Commands, over REST and the relay", "CLI"),
    "setup": _setup,
    "agents": _part(wide_agents.fill, GrownSite, "Tools and other MCP calls, on the server", "MCP"),
    "screens": _part(wide_screens.fill, GrownSite, "Screens, on the server", "UI"),
    "jobs": _part(wide_jobs.fill, GrownSite, "Sheets, on the server", "API", 1),
    "rows": wide_rows.many_rows,
    **FEATURES,
}
