"""The same work on a site, and on one ten times its size."""

import re
from functools import cache, partial

from tests.benchmarks import wide_agents, wide_commands, wide_rows, wide_screens
from tests.benchmarks.grown import GrownSite
from tests.benchmarks.measuring import duration, heading, in_turns, line, verdict


class Table:
    """`work` takes a site and returns the seconds that it took."""

    def __init__(self, servers, title):
        self.sites = _sites(servers)
        self._repeats, self._only = servers.repeats or 3, servers.only
        heading(title, "small", "large", "ratio", "should be")

    def same(self, name, work):
        self._add(name, work, "the same", lambda small: 1.5 * small + 0.010)

    def grows(self, name, work):
        self._add(name, work, "≤ 10", lambda small: 12 * small)

    def _add(self, name, work, wish, allowed):
        if re.search(self._only, name):
            small, large = in_turns(
                {site: partial(work, site) for site in self.sites}, self._repeats
            ).values()
            ratio = f"{large / small:.1f}"
            line(name, duration(small), duration(large), ratio, wish, verdict(large <= allowed(small)))


@cache
def _sites(servers):
    return GrownSite(servers, 1), GrownSite(servers, 10)


PARTS = {
    "commands": lambda servers: wide_commands.fill(Table(servers, "Commands, over REST and the relay")),
    "agents": lambda servers: wide_agents.fill(Table(servers, "Tools and other MCP calls, on the server")),
    "screens": lambda servers: wide_screens.fill(Table(servers, "Screens, on the server")),
    "rows": wide_rows.many_rows,
}
