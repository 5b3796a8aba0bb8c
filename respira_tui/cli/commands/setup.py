"""`install` and `doctor`."""

from pathlib import Path

import click

from respira_tui.cli.bulk_options import bulk_options, canary_options, group_option
from respira_tui.cli.invocation import Command, Invocation, announce
from respira_tui.cli.render.output import (
    accent,
    bad,
    bold,
    dim,
    good,
    paragraph,
    plain,
    print_json,
    say,
    warn,
)
from respira_tui.cli.render.questions import terminal_prompter
from respira_tui.errors import ConnectError

_MARKS = {"ok": good("✓"), "warning": warn("!"), "failed": bad("✗")}
_NAME_WIDTH = 13


@click.command(cls=Command)
@click.option(
    "--zip",
    "archive",
    type=click.Path(dir_okay=False, path_type=Path),
    is_flag=False,
    flag_value="respira-tui-bridge.zip",
    metavar="[FILE]",
    help="Write the plugin as a file to upload in wp-admin, and touch no site.",
)
@group_option
@canary_options
@click.pass_obj
def install(invocation: Invocation, archive: Path | None) -> None:
    """Make the bridge an active plugin, or update it. REST and Abilities need that; SSH does not."""
    from respira_tui.site.install import install as install_bridge
    from respira_tui.site.install import write_zip

    if (bulk := bulk_options()).group:
        if archive:
            raise click.UsageError("--zip touches no site, so it does not go with --group.")

        from respira_tui.cli.fleet import query_group
        from respira_tui.jobs.group_queries import InstallJob

        query_group(invocation, bulk, InstallJob(), action="Install the bridge", greet=False)
        return
    if archive:
        write_zip(archive)
        advice = "Upload it in wp-admin, under Plugins, Add Plugin."
        invocation.show({"file": str(archive)}, lambda: say(f"{good('✓')} Wrote {bold(archive)}. {advice}"))
        return
    # The site is not asked about itself first: the bridge that is there now may be too old to answer.
    site = invocation.connect(greet=False)
    done = install_bridge(site)
    announce(site)
    was = f", in place of {plain(done.previous)}" if done.previous not in (None, done.version) else ""
    line = f"{good('✓')} Bridge {bold(done.version)} is an active plugin{was}.  {dim(done.folder)}"
    invocation.show(vars(done), lambda: say(line.rstrip()))


@click.command(cls=Command)
@group_option
@click.pass_obj
def doctor(invocation: Invocation) -> None:
    """Test each link from here to the site, and say how to fix the one that fails."""
    from respira_tui.site.doctor import diagnose

    if (bulk := bulk_options()).group:
        from respira_tui.cli.fleet import query_group
        from respira_tui.jobs.group_queries import DoctorJob

        query_group(invocation, bulk, DoctorJob(), greet=False)
        return
    checks, hanging = [], " " * (_NAME_WIDTH + 3)
    for check in diagnose(
        invocation.site,
        user=invocation.user,
        url=invocation.url,
        ssh_config=invocation.ssh_config,
        prompter=terminal_prompter(),
    ):
        checks.append(check)
        if not invocation.json:
            detail = paragraph(check.detail, dim if check.status == "ok" else plain, hanging).lstrip()
            say(f"{_MARKS[check.status]} {bold(check.name.ljust(_NAME_WIDTH))} {detail}".rstrip())
            if check.fix:
                say(paragraph(check.fix, accent, hanging))
    if invocation.json:
        print_json([vars(check) for check in checks])
    if any(check.status == "failed" for check in checks):
        click.get_current_context().exit(ConnectError.exit_code)
