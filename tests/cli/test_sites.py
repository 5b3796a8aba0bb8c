"""site, install, doctor, and the questions that connecting asks."""

import zipfile

from tests.support.sshd import make_key


def test_a_saved_site_needs_no_options_and_shows_no_password(cli, wordpress):
    cli("site", "add", "client", wordpress.url, "--group", "shops", env=wordpress.env, expect=0)

    assert cli("list", "--json", expect=0).json == []
    assert cli("site", "list", expect=0).stdout.split()[4:] == [
        "client",
        "(default)",
        wordpress.url,
        "admin",
        "shops",
    ]
    assert wordpress.password() not in cli("site", "list", "--json", expect=0).stdout
    assert "--replace" in cli("site", "add", "client", wordpress.url, expect=1).stderr

    cli("site", "add", "client", wordpress.url, "--replace", "--group", "blogs", expect=0)
    cli("list", "--site", "client", expect=0)

    cli("site", "remove", "client", expect=0)
    assert cli("site", "list", "--json", expect=0).json == []


def test_a_second_site_at_one_address_joins_none_of_the_firsts_groups(cli):
    address = ("ssh://host.invalid/srv", "--no-check", "--json")
    cli("site", "add", "main", *address, "--group", "clients", "--run-as", "www", expect=0)
    cli("group", "values", "main", "--arg", "phone=555", expect=0)
    second = cli("site", "add", "german", *address, "--url", "de.example.test", expect=0).json
    assert (second["run_as"], second["groups"], second["values"]) == ("www", [], {})
    assert "group's name" in cli("site", "add", "third", *address, "--group", "a b", expect=1).stdout


def test_a_site_that_refuses_the_login_is_not_saved(cli, wordpress):
    cli("site", "add", "client", wordpress.url, env=wordpress.env | {"RESPIRA_PASSWORD": "wrong"}, expect=4)
    cli("site", "add", "client", wordpress.url, "--user", "nobody", env=wordpress.env, expect=4)
    assert cli("site", "list", "--json", expect=0).json == []


def test_a_terminal_is_asked_for_the_login_and_does_not_echo_the_password(cli, wordpress):
    with cli.on_terminal("site", "add", "client", wordpress.url) as terminal:
        terminal.wait_for("WordPress login:")
        terminal.type("admin\n")
        terminal.wait_for("Application password of admin:")
        terminal.type(wordpress.password() + "\n")
        assert terminal.exit_code() == 0
    assert wordpress.password() not in terminal.text
    cli("list", expect=0)


def test_a_new_host_and_a_locked_key_are_questions_on_a_terminal_only(cli, wordpress, make_sshd):
    sshd = make_sshd()
    sshd.known_hosts.write_text("")
    sshd.identity.unlink()
    make_key(sshd.identity, passphrase="open sesame")
    sshd.authorized_keys.write_text(sshd.identity.with_suffix(".pub").read_text())
    args = ["list", "--site", sshd.address(wordpress.path), "--ssh-config", sshd.config]

    cli(*args, stdin="y\n", expect=4)

    with cli.on_terminal(*args) as terminal:
        terminal.wait_for("Trust it from now on?")
        assert "SHA256:" in terminal.text
        terminal.type("y\n")
        terminal.wait_for("assphrase")
        terminal.type("open sesame\n")
        assert terminal.exit_code() == 0
    assert "No playbooks yet" in terminal.text


def test_user_chooses_who_acts(cli, wordpress):
    wordpress.add_user("writer", "editor")
    assert "Acting as writer" in cli("list", "--user", "writer", on=wordpress, kind="local", expect=0).stderr


def test_install_over_ssh_opens_rest_and_doctor_sees_the_difference(cli, make_wordpress):
    wordpress = make_wordpress(plugin=False)
    before = cli("doctor", on=wordpress, expect=4).stdout
    assert "✗ Bridge" in before
    assert "install" in before

    assert "is an active plugin" in cli("install", on=wordpress, kind="ssh", expect=0).stdout

    assert {check["status"] for check in cli("doctor", "--json", on=wordpress, expect=0).json} == {"ok"}


def test_install_zip_needs_no_site(cli):
    file = cli.folder / cli("install", "--zip", "--json", expect=0).json["file"]
    assert "respira-tui-bridge/respira-tui-bridge.php" in zipfile.ZipFile(file).namelist()
