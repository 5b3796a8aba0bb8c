"""What a Tab offers. It never connects to a site, so it answers at once."""

from collections.abc import Callable, Iterable
from contextlib import suppress

import click

from respira_tui.errors import RespiraError


def _completer(
    names: Callable[[], Iterable[str]],
) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    def complete(_ctx: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
        with suppress(RespiraError):
            return sorted(name for name in names() if name.startswith(typed) and name.isprintable())
        return []

    return complete


@_completer
def playbook_ids() -> Iterable[str]:
    from respira_tui.site.seen import seen_ids

    return seen_ids()


@_completer
def site_names() -> Iterable[str]:
    from respira_tui.site.saved import list_sites

    return (site.name for site in list_sites())


@_completer
def group_names() -> Iterable[str]:
    from respira_tui.site.saved import groups

    return groups()
