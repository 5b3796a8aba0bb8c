"""`abilities`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from respira_tui.cli.invocation import Group, Invocation
from respira_tui.cli.render.output import accent, bold, dim, good, paragraph, say, table, warn
from respira_tui.cli.render.report import say_fields
from respira_tui.errors import RespiraError

if TYPE_CHECKING:
    from collections.abc import Sequence

    from respira_tui.site.models import Ability


@click.group(cls=Group, invoke_without_command=True, subcommand_metavar="[COMMAND]")
@click.pass_context
def abilities(ctx: click.Context) -> None:
    """List other plugins' Abilities, and choose which of them agents and steps may invoke.

    Playbooks are Abilities too, and need no opt-in.
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_abilities)


@abilities.command("list")
@click.pass_obj
def list_abilities(invocation: Invocation) -> None:
    """List them. This is the default."""
    site = invocation.connect()
    listed = site.abilities()
    invocation.show(listed, lambda: _say_list(listed) if listed else say(site.info.why_no_abilities))


@abilities.command()
@click.argument("name")
@click.pass_obj
def show(invocation: Invocation, name: str) -> None:
    """Show one's input and result."""
    ability = next((one for one in invocation.connect().abilities() if one.name == name), None)
    if ability is None:
        hint = f"`{invocation.command('abilities')}` lists them."
        raise RespiraError("respira_ability_not_found", f"There is no Ability {name}.", hint=hint)
    invocation.show(ability, lambda: _say_ability(ability))


@abilities.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.pass_obj
def enable(invocation: Invocation, names: Sequence[str]) -> None:
    """Opt Abilities in. Each still checks its caller's rights."""
    listed = invocation.connect().set_abilities(names, enabled=True)
    invocation.show(listed, lambda: _say_list([ability for ability in listed if ability.name in names]))


@abilities.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.pass_obj
def disable(invocation: Invocation, names: Sequence[str]) -> None:
    """Opt Abilities out. Playbooks that invoke them will fail at that step."""
    listed = invocation.connect().set_abilities(names, enabled=False)
    invocation.show(listed, lambda: say(f"{good('✓')} Opted out {bold(', '.join(names))}."))


def _say_list(listed: Sequence[Ability]) -> None:
    rows = (
        [
            (ability.name, accent),
            ("yes", good) if ability.enabled else ("no", dim),
            (ability.effect, dim if ability.may_be_step else warn),
            (ability.label, str),
        ]
        for ability in listed
    )
    table(rows, ["ABILITY", "OPTED IN", "EFFECT", "LABEL"], shrink=3)


def _say_ability(ability: Ability) -> None:
    state = "opted in" if ability.enabled else "not opted in"
    use = "can be a step" if ability.may_be_step else "never a step"
    say(f"{bold(ability.label)}  {accent(ability.name)}  {dim(f'{state} · {ability.effect} · {use}')}")
    say(paragraph(ability.description))
    say_fields("Input", ability.input_schema)
    say_fields("Result", {**ability.output_schema, "required": []})
