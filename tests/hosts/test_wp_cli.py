"""WP-CLI and PHP as hosts provide them."""

import os
import shlex
import shutil
import sys
from contextlib import closing

import pytest

from respira_tui.errors import ConnectError
from respira_tui.site.transport.pipe import worker
from tests.hosts.proxy import Relay
from tests.support.case_study import (
    CASE_STUDY,
    THREE_POSTS,
    assert_runs_and_restores,
    case_studies,
    run_case_study,
)
from tests.support.connecting import script
from tests.support.programs import conda_php, require
from tests.support.refusals import refusal
from tests.support.waiting import Gate, wait_until


@pytest.fixture
def wordpress(make_wordpress):
    return make_wordpress(plugin=False)


@pytest.fixture
def over(reach, wordpress):
    return lambda sshd, path=wordpress.path, **settings: reach(
        sshd.address(path), ssh_config=sshd.config, **settings
    )


@pytest.fixture
def wrapped(wordpress, reach, tmp_path):
    """A local Site whose `wp` is this script, in which $WP is the real one."""

    def wrapped(text, **settings):
        wrapper = script(tmp_path / "wrapper", f"WP={wordpress.wp_command}\n{text}")
        return reach(wordpress.path, wp=wrapper, **settings)

    return wrapped


@pytest.fixture
def bare(make_sshd, tmp_path):
    """A server with a shell's usual tools, and neither `wp` nor `php` on its PATH."""
    tools = tmp_path / "bin"
    tools.mkdir()
    for name in ("sh", "env", "tail", "head", "grep", "ls"):
        (tools / name).symlink_to(shutil.which(name))
    sshd = make_sshd(env={"PATH": tools})
    sshd.tools = tools
    (sshd.home / ".bash_profile").write_text(f"PATH={tools}\n")
    return sshd


# Finding wp and PHP


@pytest.mark.parametrize("place", ["login PATH", "alias", "phar"])
def test_wp_is_found_where_only_a_person_would_find_it(wordpress, bare, over, place):
    if place == "login PATH":
        (bare.home / ".bash_profile").write_text(
            f"echo Welcome\nPATH={bare.tools}:{wordpress.wp_command.parent}\n"
        )
    elif place == "alias":
        (bare.home / ".bashrc").write_text(f"alias wp='sh {wordpress.wp_command}'\n")
    else:
        (bare.home / "wp-cli.phar").symlink_to(wordpress.parts.wp_cli)
        (bare.tools / "php").symlink_to(wordpress.parts.php)
    assert over(bare).info.user.login == "admin"

    remembered = over(bare)
    assert remembered.connection.launcher.form.wp != "wp"
    assert remembered.playbooks() == []

    wordpress.mu_plugin("broken", "no_such_function();")
    assert refusal(over(bare).playbooks).code == "respira_wordpress_failed"


def test_a_missing_wp_is_named_and_can_be_given_per_site(wordpress, bare, over):
    error = refusal(over(bare, wp="wp-somewhere").playbooks)
    assert (error.code, error.data["status"], type(error)) == ("respira_wp_not_found", 127, ConnectError)
    assert "RESPIRA_WP" in error.hint
    assert over(bare, wp=f"{wordpress.parts.php} {wordpress.parts.wp_cli}").playbooks() == []


def test_an_old_default_php_is_named_with_its_version_or_passed_over(wordpress, bare, over):
    # No registry has a PHP that old. This is what WordPress says under one.
    old = script(
        bare.tools / "php", "echo 'Your server is running PHP version 7.2.34 but WordPress requires'; exit 1"
    )
    shutil.copy(wordpress.parts.wp_cli, bare.tools / "wp")
    (bare.tools / "wp").chmod(0o755)

    error = refusal(over(bare, php=old).playbooks)
    assert error.code == "respira_php_unusable"
    assert "7.2" in error.message

    (bare.tools / "php8.2").symlink_to(wordpress.parts.php)
    assert over(bare).playbooks() == []


def test_a_cgi_php_is_named(wordpress, reach):
    cgi = conda_php("7.4").with_name("php-cgi")
    error = refusal(reach(wordpress.path, wp=wordpress.parts.wp_cli, php=cgi).playbooks)
    assert error.code == "respira_php_unusable"
    assert "CGI" in error.message


def test_the_sites_php_also_reaches_a_wp_that_is_a_shell_script(wordpress, wrapped):
    site = wrapped(f'exec "$WP_CLI_PHP" {wordpress.parts.wp_cli} "$@"', php=wordpress.parts.php)
    assert site.playbooks() == []


# Output


def test_banners_notices_and_floods_on_both_streams_change_nothing(wordpress, make_sshd, over, tmp_path):
    (banner := tmp_path / "banner").write_text("Authorised use only\n")
    sshd = make_sshd(settings=[f"Banner {banner}"])
    flood = "head -c 20000000 /dev/zero"
    (sshd.home / ".bashrc").write_text(f"printf 'Welcome {{\"status\": 200}} \\377'; {flood}; {flood} >&2\n")
    wordpress.mu_plugin(
        "chatty",
        """echo 'Deprecated: something'; ob_start();
        add_action( 'save_post', function () {
            fwrite( STDOUT, str_repeat( '[respira ', 400000 ) );
            fwrite( STDERR, str_repeat( 'x', 3000000 ) );
        } );""",
    )
    assert_runs_and_restores(wordpress, over(sshd))


def test_a_wrapper_that_echoes_its_input_is_not_taken_for_the_bridge(wrapped):
    assert refusal(wrapped("head -c 3000").playbooks).code == "respira_input_dropped"


# Wrappers and gateways


@pytest.mark.parametrize("wrapper", ['exec $WP "$@" </dev/null', "exit 0"])
def test_a_wrapper_that_drops_input_and_exits_0_is_a_failure(wrapped, wrapper):
    error = refusal(wrapped(wrapper).create, CASE_STUDY)
    assert (error.code, type(error)) == ("respira_input_dropped", ConnectError)


def test_a_request_that_is_cut_short_is_not_acted_on(wordpress, wrapped, tmp_path):
    cutter = script(
        tmp_path / "cutter",
        f"#!{sys.executable}\nimport os\nwhile piece := os.read(0, 2**16):\n"
        "    cut = piece.endswith(b'}}}') and b'\"path\":\"/playbooks\"' in piece\n"
        "    os.write(1, piece[:-1] if cut else piece)\n    if cut: break\n",
    )
    site = wrapped(f'{cutter} | $WP "$@"')
    assert isinstance(refusal(site.create, CASE_STUDY), ConnectError)
    assert wordpress.connect("local").playbooks() == []


def test_a_wrapper_that_hangs_meets_a_deadline_and_is_ended(wrapped, monkeypatch, tmp_path):
    next_frame = worker.Worker._next

    def after_the_question(self):
        wait_until(lambda: "Choose a site:" in self.noise)
        return next_frame(self)

    monkeypatch.setattr(worker.Worker, "_next", after_the_question)
    monkeypatch.setattr(worker, "BOOT_SECONDS", 0)
    site = wrapped(f"echo $$ >{tmp_path}/pid; echo 'Choose a site:'; exec sleep 600")
    error = refusal(site.create, CASE_STUDY)
    assert (error.code, type(error)) == ("respira_wp_hangs", ConnectError)
    assert "Choose a site:" in error.message
    wait_until(lambda: not os.path.exists(f"/proc/{(tmp_path / 'pid').read_text().strip()}"))  # noqa: PTH110


@pytest.mark.parametrize("folder", ["site", 'it\'s "my" $site; (old) `x`'])
def test_a_gateway_that_eats_a_layer_of_quotes_is_passed(wordpress, make_sshd, over, tmp_path, folder):
    gateway = script(
        tmp_path / "gateway",
        f"#!{sys.executable}\nimport os, shlex\ncommand = os.environ['SSH_ORIGINAL_COMMAND']\n"
        f"print(command, file=open('{tmp_path}/commands', 'a'), flush=True)\n"
        "os.execv('/bin/sh', ['sh', '-c', ' '.join(shlex.split(command))])\n",
    )
    (tmp_path / folder).symlink_to(wordpress.path)
    site = over(make_sshd(settings=[f"ForceCommand {gateway}"]), tmp_path / folder)
    assert run_case_study(site, "Secret Client").status == "succeeded"
    commands = (tmp_path / "commands").read_text().splitlines()
    assert "Secret" not in str(commands)
    assert len(commands) == (1 if folder == "site" else 2)


def test_a_folder_with_spaces_and_quotes_works_in_the_home(wordpress, make_sshd, reach):
    sshd = make_sshd()
    (sshd.home / 'my "site\'s" $HOME #1?').symlink_to(wordpress.path)
    assert reach(sshd.address('/~/my "site\'s" $HOME #1?'), ssh_config=sshd.config).playbooks() == []


def test_a_restricted_shell_without_sftp_is_enough_and_nothing_is_left(wordpress, make_sshd, over, tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    command = f'ForceCommand {require("rbash")} -c "$SSH_ORIGINAL_COMMAND"'
    sshd = make_sshd(settings=[command, "DisableForwarding yes"], env={"TMPDIR": temporary})
    sshd.home.chmod(0o555)
    files = set(wordpress.path.rglob("*"))
    assert_runs_and_restores(wordpress, over(sshd))
    assert [*sshd.home.iterdir(), *temporary.iterdir()] == []
    assert {file for file in wordpress.path.rglob("*") if file.suffix != ".lock"} <= files


def test_a_login_without_a_shell_is_named(make_sshd, over):
    error = refusal(over(make_sshd(settings=["ForceCommand internal-sftp"])).playbooks)
    assert error.code == "respira_restricted_shell"


def test_a_server_that_allows_one_session_still_gives_a_second_process(make_sshd, over):
    site = over(make_sshd(settings=["MaxSessions 1"]))
    seen = []
    run_case_study(site, on_progress=lambda _: seen.extend(site.playbooks()))
    assert [playbook.id for playbook in seen] == [CASE_STUDY["id"]]


@pytest.fixture
def relayed(wordpress, sshd, reach, cleanup, tmp_path):
    relay = cleanup.enter_context(closing(Relay(sshd.port)))
    config = tmp_path / "config"
    config.write_text(f"Port {relay.port}\nHostKeyAlias [{sshd.host}]:{sshd.port}\n{sshd.config.read_text()}")
    return reach(sshd.address(wordpress.path), ssh_config=config), relay


def test_a_gateway_that_drops_an_idle_connection_goes_unnoticed(wordpress, relayed):
    site, relay = relayed
    site.create(CASE_STUDY)
    relay.cut()
    assert site.run(CASE_STUDY["id"], {"client_name": "Later"}).status == "succeeded"
    assert case_studies(wordpress) == ["Later case study"]
    assert len(relay.lines) == 2


def test_a_run_outlives_a_dropped_connection_and_happens_once(wordpress, relayed):
    site, relay = relayed
    site.create(THREE_POSTS)
    gate = Gate(wordpress, skip=1)
    steps = []

    def watch(progress):
        if not steps:
            relay.cut()
            gate.open()
        steps.append(progress.step.index)

    assert site.run("three", {}, on_progress=watch).status == "succeeded"
    assert len(case_studies(wordpress)) == 3
    assert len(relay.lines) == 2


# Users


def test_wp_cli_is_given_no_password(wrapped, monkeypatch, tmp_path):
    for name in ("PASSWORD", "BASIC_AUTH", "SSH_PASSWORD", "API_KEY", "MCP_TOKEN"):
        monkeypatch.setenv(f"RESPIRA_{name}", "hunter2")
    assert wrapped(f'(env; echo "$@") >{tmp_path}/seen; exec $WP "$@"').playbooks() == []
    assert "hunter2" not in (tmp_path / "seen").read_text()


def test_root_is_opt_in(wordpress, reach, monkeypatch):
    if os.geteuid():
        pytest.skip("needs root")
    monkeypatch.delenv("WP_CLI_ALLOW_ROOT")
    error = refusal(reach(wordpress.path).playbooks)
    assert error.code == "respira_root_refused"
    assert "run_as" in error.hint
    assert reach(wordpress.path, allow_root=True).playbooks() == []


def test_run_as_goes_through_sudo_and_never_waits_for_its_password(wordpress, reach, tmp_path, monkeypatch):
    script(
        tmp_path / "sudo",
        '[ "$1 $2 $3 $4" = "-n -u www-data --" ] || { echo "sudo: a password is required" >&2; exit 1; }\n'
        'shift 4; exec "$@"',
    )
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    assert reach(wordpress.path, run_as="www-data").playbooks() == []
    assert refusal(reach(wordpress.path, run_as="other").playbooks).code == "respira_run_as_failed"


def test_the_acting_user_has_the_same_rights_as_over_rest(make_wordpress):
    wordpress = make_wordpress()
    wordpress.add_user("ann", "author")
    args = {"type": "post", "title": "Kses", "content": "<p>Hi</p><iframe src='/x'></iframe>"}
    for kind in ("rest", "local"):
        for user, keeps in (("admin", True), ("ann", False)):
            post = wordpress.connect(kind, user).call("respira_create_custom_post", args).result["id"]
            saved = wordpress.php("return get_post( $id );", id=post)
            assert ("<iframe" in saved["post_content"]) == keeps
            assert wordpress.php("return get_userdata( $id )->user_login;", id=saved["post_author"]) == user


# The site itself


def test_a_folder_without_wordpress_never_reaches_the_site_above_it(wordpress, sshd, over, reach, tmp_path):
    (wordpress.path / "staging").mkdir()
    assert refusal(reach(wordpress.path / "staging").playbooks).code == "respira_no_wordpress"
    assert refusal(reach(tmp_path).playbooks).code == "respira_no_wordpress"
    assert refusal(over(sshd, wordpress.path / "missing").playbooks).code == "respira_no_folder"
    assert reach(wordpress.content).playbooks() == []


def test_a_plugin_that_breaks_wordpress_is_quoted(wordpress, reach):
    wordpress.mu_plugin("broken", "no_such_function();")
    error = refusal(reach(wordpress.path).playbooks)
    assert error.code == "respira_wordpress_failed"
    assert "no_such_function" in error.message


def test_a_database_that_is_down_is_named(make_wordpress, reach, tmp_path):
    wordpress = make_wordpress("mariadb")
    (tmp_path / "early.php").write_text(f"<?php define( 'DB_HOST', 'localhost:{tmp_path}/none.sock' );")
    wp = shlex.join([str(wordpress.wp_command), f"--require={tmp_path}/early.php"])
    assert refusal(reach(wordpress.path, wp=wp).playbooks).code == "respira_no_database"
