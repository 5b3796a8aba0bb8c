"""What a Tab offers. It never connects to a site, so it answers at once."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from respira_tui.errors import RespiraError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


def note_listed(kind: str, address: str, names: Iterable[str]) -> None:
    """What `list` or `tools` has shown of a site can be completed from then on."""
    from urllib.parse import quote

    from respira_tui.paths import cache_dir
    from respira_tui.private_file import write_private

    with suppress(OSError):
        write_private(cache_dir() / kind / quote(address, safe=""), "\n".join(names))


def _listed(kind: str) -> set[str]:
    from respira_tui.paths import cache_dir

    return {name for file in (cache_dir() / kind).glob("*") for name in file.read_text("utf-8").split()}


def _completer(
    names: Callable[[], Iterable[str]],
) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    def complete(_ctx: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
        with suppress(RespiraError, OSError):
            return sorted(name for name in names() if name.startswith(typed) and name.isprintable())
        return []

    return complete


@_completer
def playbook_ids() -> Iterable[str]:
    from respira_tui.site.seen import seen_ids

    return seen_ids() | _listed("playbooks")


@_completer
def tool_names() -> Iterable[str]:
    return _listed("tools")


@_completer
def site_names() -> Iterable[str]:
    from respira_tui.site.saved.sites import list_sites

    return (site.name for site in list_sites())


@_completer
def group_names() -> Iterable[str]:
    from respira_tui.site.saved.sites import groups

    return groups()


def sites(ctx: click.Context, parameter: click.Parameter, typed: str) -> "list[str] | list[CompletionItem]":
    if typed.startswith(("/", ".", "~")):
        return click.Path(file_okay=False).shell_complete(ctx, parameter, typed)
    return site_names(ctx, parameter, typed)
