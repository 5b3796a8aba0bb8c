"""SSH as people have it set up."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import closing

import pytest

from respira_tui.demo.daemon import LOOPBACK, free_port
from respira_tui.errors import ConnectError
from respira_tui.site.saved.credentials import Credentials
from respira_tui.site.saved.sites import SavedSite, add_site
from respira_tui.site.targets import open_site
from respira_tui.site.transport.ssh.shell import OpenSsh
from tests.hosts.password_server import CODE, PASSWORD, PasswordServer
from tests.support.connecting import Person, script
from tests.support.programs import require
from tests.support.refusals import refusal
from tests.support.sshd import make_key
from tests.support.waiting import wait_until


@pytest.fixture
def wordpress(make_wordpress):
    return make_wordpress(plugin=False)


@pytest.fixture
def configured(wordpress, reach, tmp_path):
    """A Site at the host `target`. The given lines win over those that would reach `sshd`."""

    def configured(sshd, *lines, key=True, host="target", **options):
        usual = [f"HostName {sshd.host}", f"Port {sshd.port}", f"UserKnownHostsFile {sshd.known_hosts}"]
        usual += [f"IdentityFile {sshd.identity}"] * key + ["IdentityAgent none"]
        (tmp_path / "config").write_text("\n".join([*lines, "Host *", *usual, ""]))
        return reach(f"ssh://{host}{wordpress.path}", ssh_config=tmp_path / "config", **options)

    return configured


def logs_in(site):
    """Stops short of WordPress, which other tests cover."""
    return bool(site.connection.shell.connect())


def keygen(*arguments):
    return subprocess.run(
        [require("ssh-keygen"), *arguments], capture_output=True, text=True, check=True
    ).stdout


def public(key):
    return key.with_name(f"{key.name}.pub").read_text()


# The configuration


def test_include_and_match_are_followed_as_ssh_follows_them(sshd, configured, tmp_path):
    (tmp_path / "conf.d").mkdir()
    (tmp_path / "conf.d/work").write_text(
        f'Match originalhost target exec "true"\n  IdentityFile {sshd.identity}\n'
    )
    lines = [
        f"Include {tmp_path}/conf.d/*",
        "Match localuser nobody-at-all",
        "Port 1",
        "Match final all",
        "ConnectTimeout 9",
    ]
    assert configured(sshd, *lines, key=False).info.user.login == "admin"


def test_the_user_and_port_of_the_address_win(sshd, configured):
    assert logs_in(configured(sshd, "User wrong", "Port 1", host=f"{sshd.user}@target:{sshd.port}"))


def test_a_broken_configuration_is_quoted(sshd, configured):
    error = refusal(configured(sshd, "Prot 22").playbooks)
    assert error.code == "respira_ssh_config"
    assert "prot" in error.message.lower()


def test_without_the_ssh_program_a_plain_configuration_works_and_no_directive_is_dropped(
    sshd, configured, monkeypatch, tmp_path
):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert logs_in(configured(sshd))
    assert "Include" in refusal(configured(sshd, "Include other").playbooks).message
    assert "revokedhostkeys" in refusal(configured(sshd, "RevokedHostKeys /x").playbooks).message


def test_two_jump_hosts_are_gone_through_and_each_is_verified(sshd, make_sshd, configured, tmp_path):
    jump = make_sshd()
    (known := tmp_path / "known").write_text(sshd.known_hosts.read_text() + jump.known_hosts.read_text())
    lines = ["Host target", "ProxyJump first,second", "Host first second", f"Port {jump.port}"]
    lines += [f"IdentityFile {jump.identity}"]
    assert refusal(configured(sshd, *lines).playbooks).code == "respira_host_key_unknown"
    assert configured(sshd, f"UserKnownHostsFile {known}", *lines).playbooks() == []
    assert jump.log.read_text().count("Accepted") == 2


def test_a_jump_host_that_forwards_nothing_or_jumps_to_itself_is_named(sshd, make_sshd, configured):
    closed = make_sshd(settings=["DisableForwarding yes"])
    assert "jump host gate" in refusal(configured(closed, "Host target", "ProxyJump gate").playbooks).message
    assert refusal(configured(sshd, "ProxyJump gate").playbooks).code == "respira_ssh_config"


def test_a_proxy_command_runs_in_a_shell_with_its_tokens(sshd, configured):
    assert (
        configured(sshd, f"ProxyCommand ssh -F {sshd.config} -W %h:%p {sshd.alias} 2>/dev/null").playbooks()
        == []
    )
    error = refusal(configured(sshd, "ProxyCommand sh -c 'echo No tunnel to %n >&2'").playbooks)
    assert "No tunnel to target" in error.message


def test_a_login_that_ssh_holds_open_is_shared(sshd, configured, cleanup, tmp_path_factory):
    control = tmp_path_factory.mktemp("master") / "s"
    master = subprocess.Popen(["ssh", "-F", sshd.config, "-MNS", control, sshd.alias])
    cleanup.callback(master.wait)
    cleanup.callback(master.terminate)
    wait_until(control.exists)
    assert configured(sshd, f"ControlPath {control}", "IdentityFile none", key=False).playbooks() == []


def test_setenv_is_sent(make_sshd, configured, wordpress, tmp_path):
    script(tmp_path / "bin/wp", f'[ "$STAGE" = live ] && exec {wordpress.wp_command} "$@"')
    sshd = make_sshd(settings=["AcceptEnv STAGE"], bin_dir=tmp_path / "bin")
    assert configured(sshd, "SetEnv STAGE=live").playbooks() == []


def test_a_closed_port_and_a_silent_one_are_named(sshd, configured):
    error = refusal(configured(sshd, f"Port {free_port()}").run, "anything", {})
    assert (error.code, type(error)) == ("respira_unreachable", ConnectError)
    with socket.create_server((LOOPBACK, 0)) as silent:
        site = configured(sshd, f"Port {silent.getsockname()[1]}", "ConnectTimeout 1")
        assert refusal(site.playbooks).code == "respira_ssh_handshake"


# Host keys


def test_an_unknown_key_is_a_question_and_the_answer_is_kept_as_ssh_keeps_it(sshd, configured, tmp_path):
    known = tmp_path / "new folder" / "known"
    lines = [f'UserKnownHostsFile "{known}"', "HashKnownHosts yes"]
    assert refusal(configured(sshd, *lines).playbooks).code == "respira_host_key_unknown"
    assert refusal(configured(sshd, *lines, prompter=Person()).playbooks).code == "respira_host_key_unknown"
    assert not known.exists()

    person = Person(trusts=True)
    assert logs_in(configured(sshd, *lines, prompter=person))
    assert person.asked == [
        f"[{sshd.host}]:{sshd.port} ssh-ed25519 {keygen('-lf', sshd.host_key).split()[1]}"
    ]
    assert known.read_text().startswith("|1|")
    assert logs_in(configured(sshd, *lines))
    subprocess.run(["ssh", "-F", tmp_path / "config", "-oBatchMode=yes", "target", "true"], check=True)


@pytest.mark.parametrize("policy", ["ask", "accept-new", "no"])
def test_a_changed_key_is_refused_whatever_anyone_says(sshd, configured, tmp_path, policy):
    (known := tmp_path / "known").write_text(
        f"# old\n[{sshd.host}]:{sshd.port} {public(make_key(tmp_path / 'old'))}"
    )
    person = Person(trusts=True)
    site = configured(sshd, f"UserKnownHostsFile {known}", f"StrictHostKeyChecking {policy}", prompter=person)
    error = refusal(site.playbooks)
    assert (error.code, person.asked) == ("respira_host_key_changed", [])
    assert f"{known}:2" in error.message


@pytest.mark.parametrize(
    ("text", "setting", "trusted"),
    [
        ("nonsense\n|1|%%|x a b\nother,[127.0.0.?]:* {key} a comment\r\n", "", True),
        ("127.0.0.1 {key}", "", True),
        ("shop {key}", "HostKeyAlias shop", True),
        ("", "StrictHostKeyChecking accept-new", True),
        ("*,![127.0.0.1]:*,!127.0.0.1 {key}", "", False),
        ("* {key}\n@revoked * {key}", "", False),
        ("", "StrictHostKeyChecking yes", False),
    ],
)
def test_known_hosts_is_read_as_ssh_reads_it(sshd, configured, tmp_path, text, setting, trusted):
    (known := tmp_path / "known").write_text(text.format(key=public(sshd.host_key).strip()))
    site = configured(sshd, f"UserKnownHostsFile {tmp_path}/absent {known}", setting, "BatchMode yes")
    if trusted:
        assert logs_in(site)
    else:
        assert refusal(site.playbooks).code.startswith("respira_host_key")
    by_ssh = subprocess.run(["ssh", "-F", tmp_path / "config", "target", "true"], capture_output=True)
    assert (by_ssh.returncode == 0) == trusted


def test_a_host_known_by_its_rsa_key_is_asked_for_that_one(make_sshd, configured, tmp_path):
    rsa = make_key(tmp_path / "rsa", kind="rsa")
    sshd = make_sshd(settings=[f"HostKey {rsa}"])
    sshd.known_hosts.write_text(f"[{sshd.host}]:{sshd.port} {public(rsa)}")
    sshd.authorized_keys.write_text(public(rsa))
    assert logs_in(configured(sshd, f"IdentityFile {rsa}", key=False))


def test_a_host_with_a_certificate_goes_through_ssh_itself(make_sshd, configured, tmp_path):
    authority, key = make_key(tmp_path / "authority"), make_key(tmp_path / "host")
    keygen("-s", authority, "-h", "-I", "host", "-n", LOOPBACK, f"{key}.pub")
    sshd = make_sshd(settings=[f"HostKey {key}", f"HostCertificate {key}-cert.pub"])
    sshd.known_hosts.write_text(f"@cert-authority * {public(authority)}")
    assert configured(sshd).playbooks() == []


# Logging in


@pytest.fixture
def agent(tmp_path_factory, cleanup):
    """Starts an agent that holds these keys, and returns its socket."""

    def agent(*keys):
        path = tmp_path_factory.mktemp("agent") / "s"
        process = subprocess.Popen([require("ssh-agent"), "-D", "-a", path], stdout=subprocess.DEVNULL)
        cleanup.callback(process.wait)
        cleanup.callback(process.terminate)
        wait_until(path.exists)
        subprocess.run(["ssh-add", "-q", *keys], env={**os.environ, "SSH_AUTH_SOCK": str(path)}, check=True)
        return path

    return agent


def test_a_full_agent_does_not_use_up_the_attempts(sshd, configured, agent, tmp_path):
    full = agent(*(make_key(tmp_path / f"key{n}") for n in range(8)), sshd.identity)
    assert logs_in(configured(sshd, f"IdentityAgent {full}"))
    assert logs_in(configured(sshd, f"IdentityAgent {full}", f"IdentityFile {sshd.identity}.pub", key=False))
    error = refusal(configured(sshd, f"IdentityAgent {full}", "IdentityFile none", key=False).playbooks)
    assert error.code == "respira_ssh_login"
    assert "too many attempts" in error.message


def test_the_agent_is_used_unless_identities_only(sshd, configured, agent, tmp_path, monkeypatch):
    monkeypatch.setenv("SSH_AUTH_SOCK", str(agent(sshd.identity)))
    lines = ["IdentityAgent SSH_AUTH_SOCK", f"IdentityFile {make_key(tmp_path / 'wrong')}"]
    assert logs_in(configured(sshd, *lines, key=False))
    assert (
        refusal(configured(sshd, *lines, "IdentitiesOnly yes", key=False).playbooks).code
        == "respira_ssh_login"
    )


def test_a_passphrase_is_asked_for_once_and_not_when_the_agent_has_the_key(sshd, configured, agent, tmp_path):
    locked = shutil.copy(sshd.identity, tmp_path / "locked")
    keygen("-p", "-a", "1", "-N", "two words", "-f", locked)
    line = f"IdentityFile {locked}"
    assert "needs its passphrase" in refusal(configured(sshd, line, key=False).playbooks).message

    person = Person("wrong", "two words")
    site = configured(sshd, line, key=False, prompter=person)
    assert logs_in(site)
    site.connection.shell.close()
    assert site.playbooks() == []
    assert person.asked == [f"Passphrase for {locked}", f"Wrong passphrase. Passphrase for {locked}"]

    assert logs_in(
        configured(sshd, line, f"IdentityAgent {agent(sshd.identity)}", "IdentitiesOnly yes", key=False)
    )


def test_a_user_certificate_beside_its_key_is_used(make_sshd, configured, tmp_path):
    authority, key = make_key(tmp_path / "authority"), make_key(tmp_path / "user")
    sshd = make_sshd(settings=[f"TrustedUserCAKeys {authority}.pub"])
    keygen("-s", authority, "-I", "user", "-n", sshd.user, f"{key}.pub")
    assert logs_in(configured(sshd, f"IdentityFile {key}", key=False))


@pytest.fixture
def asking(sshd, configured, cleanup, tmp_path):
    def asking(method, **options):
        server = cleanup.enter_context(closing(PasswordServer(method)))
        lines = [
            f"Port {server.port}",
            f"UserKnownHostsFile {tmp_path}/known",
            "StrictHostKeyChecking accept-new",
        ]
        return configured(sshd, *lines, **options), server

    return asking


def test_a_password_is_asked_for_and_not_again_after_a_drop(asking):
    person = Person("wrong", PASSWORD)
    site, server = asking("password", prompter=person)
    assert site.playbooks() == []
    server.hang_up()
    assert site.playbooks() == []
    assert len(person.asked) == 2


def test_a_saved_password_needs_no_terminal_and_is_in_no_error(asking, wordpress, tmp_path):
    site, _ = asking("password", credentials=Credentials("hunter2"))
    error = refusal(site.playbooks)
    assert error.code == "respira_ssh_login"
    assert "hunter2" not in str(error.as_json())

    add_site(
        SavedSite("shop", f"ssh://target{wordpress.path}", ssh_config=str(tmp_path / "config")),
        Credentials(PASSWORD),
    )
    with open_site("shop") as saved:
        assert logs_in(saved)


def test_a_servers_own_questions_are_passed_on(asking):
    person = Person(PASSWORD, CODE)
    assert logs_in(asking("keyboard-interactive", prompter=person)[0])
    assert person.asked[1].endswith("Verification code")


def test_a_server_with_only_sha1_is_explained_and_works_once_ssh_does(make_sshd, configured):
    sshd = make_sshd(settings=["KexAlgorithms diffie-hellman-group14-sha1"])
    error = refusal(configured(sshd).playbooks)
    assert error.code == "respira_ssh_algorithms"
    assert "SHA-1" in error.hint

    site = configured(sshd, "KexAlgorithms +diffie-hellman-group14-sha1")
    assert site.playbooks() == []
    assert isinstance(site.connection.shell.connect(), OpenSsh)


def test_paramiko_loads_without_its_heavy_extra_and_prints_nothing(sshd, wordpress):
    code = (
        "import sys; from respira_tui.site.targets import open_site\n"
        "with open_site(sys.argv[1], ssh_config=sys.argv[2], start=True) as site: site.playbooks()\n"
        "print({'invoke', 'httpx', 'keyring', 'yaml'} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, wordpress.spec("ssh"), sshd.config], capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("set()\n", "")
