"""The same work on a site, and on one ten times its size."""

import re
from functools import cache
from statistics import median

from tests.benchmarks import wide_agents, wide_commands, wide_jobs, wide_rows, wide_screens, wide_setup
from tests.benchmarks.grown import GrownSite
from tests.benchmarks.measuring import duration, heading, line, verdict

SLOW_SECONDS = 1.5
# They fail the benchmark at its end, so that the other parts still run.
UNTIMED = []


class Table:
    """`work` takes a site and returns the seconds that it took."""

    def __init__(self, servers, title, repeats=3):
        self.sites = _sites(servers)
        self._repeats, self._only = servers.repeats or repeats, servers.only
        self._names = []
        heading(title, "small", "large", "ratio", "should be")

    def same(self, name, work):
        self._add(name, work, "the same", lambda small: 1.5 * small + 0.010)

    def grows(self, name, work):
        self._add(name, work, "≤ 10", lambda small: 12 * small)

    def covers(self, names):
        """Each of these must begin the name of a line."""
        UNTIMED.extend(
            name for name in names if not any(re.match(rf"{name}\b(?!_)", had) for had in self._names)
        )

    def _add(self, name, work, wish, allowed):
        self._names.append(name)
        if not re.search(self._only, name):
            return
        rounds = [[work(site) for site in self.sites]]
        # The first round warms the caches, which tells only in what is quick.
        if max(rounds[0]) < SLOW_SECONDS:
            rounds.clear()
        rounds += ([work(site) for site in self.sites] for _ in range(self._repeats - len(rounds)))
        small, large = map(median, zip(*rounds, strict=True))
        ratio = f"{large / small:.1f}"
        line(name, duration(small), duration(large), ratio, wish, verdict(large <= allowed(small)))


@cache
def _sites(servers):
    return GrownSite(servers, 1), GrownSite(servers, 10)


PARTS = {
    "commands": lambda servers: wide_commands.fill(Table(servers, "Commands, over REST and the relay")),
    "setup": lambda servers: wide_setup.fill(Table(servers, "Commands for saved sites and groups"), servers),
    "agents": lambda servers: wide_agents.fill(Table(servers, "Tools and other MCP calls, on the server")),
    "screens": lambda servers: wide_screens.fill(Table(servers, "Screens, on the server")),
    "jobs": lambda servers: wide_jobs.fill(Table(servers, "Sheets, on the server", repeats=1)),
    "rows": wide_rows.many_rows,
}
