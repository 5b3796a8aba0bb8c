"""What holds for every command."""

import os
import signal
import subprocess
import sys

import pytest

from respira_tui.demo.daemon import free_port
from tests.support.cli import COMMAND
from tests.support.terminal import Terminal


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "respira_tui", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"textual", "rich", "pydantic", "httpx", "paramiko", "jsonschema"}


def test_every_listed_command_exists_and_takes_the_global_options():
    import click

    from respira_tui.cli.root import root

    ctx = click.Context(root)
    commands = [root.get_command(ctx, name) for name in root.list_commands(ctx)]
    for command in [*commands, *root.get_command(ctx, "site").commands.values()]:
        options = {name for parameter in command.params for name in parameter.opts}
        assert options >= {"--site", "--json", "--ssh-config", "--url", "--user"}, command.name
        assert command.help


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["resotre"], "Did you mean 'restore'?"),
        (["run"], "Missing argument"),
        (["list", "--nope"], "--nope"),
        (["list", "--site", ""], "empty"),
        (["run", "x", "--arg", "hunter2"], "--arg number 1"),
        (["run", "x", "--arg", "a=1", "--arg", "a=2"], "twice"),
        (["run", "x", "--args", "{'a': 1}"], "not JSON"),
        (["run", "x", "--args", "[]"], "JSON object"),
        (["run", "x", "--args", '{"a": NaN}'], "number"),
        (["run", "x", "--arg", "a=caf\udce9"], "UTF-8"),
        (["restore", "x", "--force", "--skip-conflicts"], "Choose one"),
        (["sessions", "--pin"], "Name the session"),
    ],
)
def test_bad_usage_exits_2_and_names_the_cause(cli, args, cause):
    error = cli(*args, "--json", expect=2).json["error"]
    assert cause in error["message"]
    assert "hunter2" not in error["message"]


def test_errors_for_people_go_to_stderr(cli):
    done = cli("list", expect=1)
    assert done.stdout == ""
    assert "--site" in done.stderr


def test_a_site_that_is_down_exits_4_with_the_one_object(cli):
    login = {"RESPIRA_USER": "admin", "RESPIRA_PASSWORD": "x"}
    run = cli("run", "x", "--site", f"http://127.0.0.1:{free_port()}", "--json", env=login, expect=4).json
    assert (run["status"], run["session_id"], run["result"]) == ("failed", None, None)


def test_global_options_may_come_first(cli, wordpress):
    assert cli("--json", *wordpress.cli_args(), "list", env=wordpress.env, expect=0).json == []


def test_the_ui_needs_a_terminal(cli):
    assert "needs a terminal" in cli(expect=1).stderr


def test_no_command_opens_the_ui(cli, wordpress, site, case_study):
    site.create(case_study)
    with cli.on_terminal(on=wordpress) as terminal:
        terminal.wait_for("Create Case Study")
        assert "Playbooks" in terminal.text


def test_a_question_hears_a_ctrl_c_that_did_not_interrupt_its_read():
    """As one does that lands just before the read begins."""
    code = """if True:
        import click, signal, threading
        from respira_tui.cli.render.questions import confirm
        def interrupt_this_thread():
            signal.sigwait([signal.SIGUSR1])
            signal.raise_signal(signal.SIGINT)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
        threading.Thread(target=interrupt_this_thread).start()
        try: confirm("Sure?")
        except click.Abort: print("Heard.")"""
    with Terminal([sys.executable, "-c", code]) as terminal:
        terminal.wait_for("Sure?")
        terminal.process.send_signal(signal.SIGUSR1)
        terminal.wait_for("Heard.")


def test_a_reader_that_stops_early_causes_no_noise(wordpress):
    command = [*COMMAND, "tools", "--json", *wordpress.cli_args()]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=os.environ | wordpress.env, text=True, **pipes) as process:
        process.stdout.close()
        assert [line[:9] for line in process.stderr] == ["Acting as"]


def test_a_playbook_that_was_pushed_can_be_completed(cli, wordpress, case_study, save):
    def complete(*words):
        line = {"COMP_WORDS": " ".join(["respira-tui", *words]), "COMP_CWORD": str(len(words))}
        return cli(env={"_RESPIRA_TUI_COMPLETE": "bash_complete", **line}, expect=0).stdout.split()

    cli("push", save(case_study), on=wordpress, expect=0)
    assert "_RESPIRA_TUI_COMPLETE" in cli("completion", "zsh", expect=0).stdout
    assert complete("res") == ["plain,restore"]
    assert complete("run", "ca") == ["plain,case-study-create"]


def test_on_windows_it_points_to_wsl(monkeypatch):
    from respira_tui.cli import main

    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        with pytest.raises(SystemExit, match="run it in WSL"):
            main()
