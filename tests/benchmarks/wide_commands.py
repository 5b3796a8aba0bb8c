"""Each command as a whole process."""

import json
from functools import cache

import click

from respira_tui.cli.root import root
from respira_tui.site.api import new_id
from tests.benchmarks import samples
from tests.benchmarks.measuring import seconds


def fill(table):
    def command(*words):
        """A word may be a function of the site, which is called before the clock starts."""
        return lambda grown: seconds(
            grown.far.cli, *(word(grown) if callable(word) else word for word in words), kind="rest"
        )

    inputs = ("--arg", "name=Spring", "--arg", "city=Lyon")
    table.grows("list", command("list"))
    table.same("show", command("show", "job-0007"))
    table.grows("show, 20 or 200 steps", command("show", "long"))
    table.same("show --versions", command("show", "job-0007", "--versions"))
    table.same("check, one file", command("check", lambda grown: grown.playbooks / "job-0007.json"))
    table.grows("check, every playbook", command("check", lambda grown: grown.playbooks))
    two_files = (
        lambda grown, name=name: grown.playbooks / name for name in ("job-0007.json", "job-0011.json")
    )
    table.same("push, two files", command("push", *two_files))
    table.grows("push, every playbook unchanged", command("push", lambda grown: grown.playbooks))
    table.grows("push, every playbook changed", command("push", "--force", _changed_playbooks))
    table.same("pull, one playbook", command("pull", "job-0007", "--dir", lambda grown: grown.new_folder()))
    table.grows("pull, every playbook", command("pull", "--dir", lambda grown: grown.new_folder()))
    table.same("delete", command("delete", "--yes", _new_playbook))
    table.same("tools", command("tools"))
    table.same("tools, one", command("tools", "create_custom_post"))
    table.same("abilities list", command("abilities"))
    for verb in ("show", "enable", "disable"):
        table.same(f"abilities {verb}", command("abilities", verb, "core/get-site-info"))
    table.same("doctor", command("doctor"))
    # WordPress counts the posts of a category, here 8,000 or 80,000, when one joins or leaves it.
    table.grows("run", command("run", "job-0007", *inputs))
    table.same("run --preview", command("run", "job-0007", "--preview", *inputs))
    table.grows("run, 20 or 200 steps", command("run", "long"))
    each = ("run", "one-post", "--each", lambda grown: grown.rows)
    batches = {grown: [] for grown in table.sites}

    def run_each(grown):
        return seconds(lambda: batches[grown].append(_new_batch(grown)))

    table.grows("run --each, 200 or 2,000 rows", run_each)
    table.grows(
        "restore, 200 or 2,000 posts",
        command("restore", lambda grown: batches[grown].pop() if batches[grown] else _new_batch(grown)),
    )
    table.grows("run --each --preview", command(*each, "--preview"))
    table.same("call, a read", command("call", "respira_read_post", "--arg", "id=1"))
    upload = ("call", "respira_upload_media", "--arg", lambda grown: f"file=@{grown.upload}")
    table.grows("call, a 2 or 20 MB upload", command(*upload))
    table.same("sessions", command("sessions"))
    table.same("sessions --playbook, one that ran long ago", command("sessions", "--playbook", "job-0009"))
    table.same("sessions, of 500 or 5,000 runs", command("sessions", lambda grown: grown.batch_session))
    table.same("sessions --pin", command("sessions", lambda grown: grown.run_session, "--pin"))
    table.same("diff", command("diff", lambda grown: grown.run_session))
    table.grows("diff, 500 or 5,000 posts", command("diff", lambda grown: grown.batch_session))
    table.grows("diff, a 0.5 or 5 MB page", command("diff", lambda grown: grown.page_session))
    table.grows("restore", command("restore", _new_run))
    table.grows(
        "restore --dry-run, 500 or 5,000 posts",
        command("restore", "--dry-run", lambda grown: grown.batch_session),
    )
    table.grows("restore, a 0.5 or 5 MB page", command("restore", _new_page_edit))
    output = ("--output", lambda grown: grown.new_folder() / "made.json")
    table.same("make --from-page", command("make", "--from-page", lambda grown: grown.post, *output))
    table.same("make --from-session", command("make", "--from-session", _new_call, *output))
    table.grows("compare, every playbook", command("compare", "--dir", _pulled))
    table.same("install, over SSH", lambda grown: seconds(grown.far.cli, "install", kind="ssh"))
    table.covers(name for name in command_names() if name != "mcp")  # that one is among the agents' lines


def command_names():
    context = click.Context(root)
    for name in root.list_commands(context):
        subcommands = getattr(root.get_command(context, name), "commands", None)
        yield from (f"{name} {verb}" for verb in subcommands) if subcommands else [name]


def _new_call(grown):
    return grown.call("create_term", taxonomy="post_tag", name=new_id()).session_id


def _changed_playbooks(grown):
    for file in grown.playbooks.iterdir():
        file.write_text(json.dumps(json.loads(file.read_text()) | {"edition": new_id()}))
    return grown.playbooks


@cache
def _pulled(grown):
    grown.far.cli("pull", "--dir", folder := grown.new_folder(), kind="rest")
    return folder


def _new_playbook(grown):
    return grown.site.create(samples.ONE_POST | {"id": new_id()}).id


def _new_run(grown):
    return grown.site.run("job-0007", {"name": "Spring", "city": "Lyon"}).session_id


def _new_batch(grown):
    outcome = grown.far.cli("run", "one-post", "--each", grown.rows, "--json", kind="rest")
    return json.loads(outcome)["session_id"]


def _new_page_edit(grown):
    return grown.call("update_page", id=grown.page, content=grown.edited_page()).session_id
