import re
import shutil
import threading
from dataclasses import replace

from respira_tui.site.saved import sites as saved
from respira_tui.site.saved.credentials import Credentials
from respira_tui.site.saved.sites import SavedSite
from respira_tui.site.targets import open_site
from respira_tui.ui.dialogs.prompter import DialogPrompter
from respira_tui.ui.link import in_thread
from respira_tui.ui.sites import checks
from respira_tui.ui.sites.form import site_from
from respira_tui.ui.text import block
from tests.support.sshd import make_key
from tests.ui.scenes import CASE_STUDY, REBRAND


def opener(spec=None, **options):
    return lambda prompter: open_site(spec, prompter=prompter, client="ui", **options)


async def test_a_first_start_connects_and_saves_the_site(wordpress, site, open_ui, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    site.create(CASE_STUDY)
    async with open_ui(opener()) as ui:
        await ui.see("Connect a WordPress site", "no site")
        await ui.snapshot("welcome")
        await ui.press("escape")
        await ui.type(f"{wordpress.url}\nadmin\nwrong-password")
        assert "wrong-password" not in ui.text
        await ui.press("ctrl+r")
        await ui.see("cannot connect", "✓ WordPress", "✗ Login")
        assert saved.list_sites() == []

        await ui.press("ctrl+u")
        await ui.type(f"{wordpress.password()}\nacme")
        await ui.press("ctrl+t")
        await ui.see("Checks · ready", "✓ User")
        await ui.press("enter")
        await ui.see("▌Create Case Study", "admin via REST")
    with open_site("acme") as again:
        assert again.info.user.login == "admin"


def test_the_connect_form_uses_the_command_lines_ssh_config(wordpress, make_sshd, cli):
    sshd = make_sshd(bin_dir=wordpress.wp_command.parent)
    with cli.on_terminal(
        "--ssh-config", str(sshd.config), env=wordpress.env | {"RESPIRA_SITE": ""}
    ) as terminal:
        terminal.wait_for("Connect a WordPress site")
        terminal.type(f"{sshd.address(wordpress.path)}\x12")
        terminal.wait_for("Connected, and saved")
    assert [site.ssh_config for site in saved.list_sites()] == [str(sshd.config)]


async def test_wp_cli_aliases_are_offered(wordpress, open_ui, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "wp-cli.yml").write_text(f"@all:\n  - @stage\n@stage:\n  path: {wordpress.path}\n")
    async with open_ui(opener()) as ui:
        await ui.see("@stage", "WP-CLI")
        assert "@all" not in ui.text
        assert "Edit" not in ui.text
        await ui.press("enter")
        await ui.see("admin via local WP-CLI")


async def test_a_site_that_does_not_open_is_diagnosed(open_ui, monkeypatch):
    saved.add_site(SavedSite("acme", "/no/such/folder"))
    saved.add_site(SavedSite("globex", "ssh://deploy@globex.example/srv/www"))
    saved.add_site(SavedSite("initech", "https://initech.example", user="ann"))
    # Each shell has its own words for this.
    monkeypatch.setattr(
        checks, "block", lambda text, *style: block(re.sub(r".*\bcd: .*", "cd: failed", text), *style)
    )
    async with open_ui(opener("acme")) as ui:
        await ui.see("Checks · cannot connect", "✗ Folder")
        await ui.snapshot("doctor")
        await ui.press("down", "e")
        await ui.see("Edit globex", "Act as")
        await ui.snapshot("edit")
        await ui.press("escape", "*", "down", "d")
        await ui.see("Forget initech?")
        await ui.press("tab", "enter")
        await ui.gone("initech")
    assert [site.name for site in saved.list_sites()] == ["acme", "globex"]
    assert saved.default_site().name == "globex"


async def test_sites_switch_without_a_restart(make_wordpress, open_ui):
    first, second = make_wordpress(), make_wordpress(constants={"WP_ENVIRONMENT_TYPE": "production"})
    first.connect().create(CASE_STUDY)
    second.connect("local").create(REBRAND)
    saved.add_site(SavedSite("first", first.url, user="admin"), Credentials(first.password()))
    saved.add_site(SavedSite("gone", "/no/such/folder"))
    async with open_ui(opener(str(second.path))) as ui:
        await ui.see("PRODUCTION", "▌Rebrand")
        await ui.press("s")
        await ui.see("▌● (not saved)")
        await ui.press("end", "enter")
        await ui.see("✗ Folder", "PRODUCTION")
        await ui.press("up", "enter")
        await ui.see("admin via REST", "▌Create Case Study")
        assert "Rebrand" not in ui.text
        assert "PRODUCTION" not in ui.text
        await ui.press("s", "home", "enter")
        await ui.see("PRODUCTION", "▌Rebrand")


async def test_host_key_and_passphrase_are_asked_in_dialogs(wordpress, make_sshd, open_ui):
    sshd = make_sshd(bin_dir=wordpress.wp_command.parent)
    sshd.known_hosts.write_text("")
    sshd.identity.unlink()
    make_key(sshd.identity, passphrase="open sesame")
    shutil.copy(f"{sshd.identity}.pub", sshd.authorized_keys)
    async with open_ui(opener(sshd.address(wordpress.path), ssh_config=sshd.config)) as ui:
        await ui.see("Unknown host key", "SHA256:")
        await ui.press("enter")
        await ui.see("Cannot connect")
        assert sshd.known_hosts.read_text() == ""

        await ui.press("enter")
        await ui.see("Unknown host key")
        await ui.press("tab", "enter")
        await ui.see("Passphrase for")
        await ui.type("open sesame")
        assert "sesame" not in ui.text
        await ui.press("enter")
        await ui.see("admin via SSH", "No playbooks on this site yet")
    assert "ssh-ed25519" in sshd.known_hosts.read_text()


async def test_the_ui_answers_while_the_site_does_not(open_ui):
    never = threading.Event()
    async with open_ui(lambda _: never.wait()) as ui:
        await ui.see("Playbooks", "connecting…")
        await ui.snapshot("connecting")
        prompter = DialogPrompter(ui.app)
        fingerprint = "SHA256:uNiVztksCsDhcc0u9e8BujQXVUpKZIDTMczCvj3tD2s"

        def questions():
            trusted = prompter.trust_host_key("acme.example", "ssh-ed25519", fingerprint)
            return trusted, prompter.secret("Password for deploy@acme.example")

        asking = ui.app.run_worker(in_thread(questions))
        await ui.see(fingerprint)
        await ui.snapshot("host-key")
        await ui.press("tab", "enter")
        await ui.see("Password for")
        await ui.type("secret")
        await ui.snapshot("password")
        await ui.press("enter")
        assert await asking.wait() == (True, "secret")


async def test_it_reconnects_by_itself(wordpress, site, open_ui):
    async with open_ui(site) as ui:
        outage = wordpress.mu_plugin("outage", "http_response_code( 500 ); exit( 'Down' );")
        await ui.see("⚠ offline", "Reconnecting…")
        await ui.snapshot("offline")
        outage.unlink()
        site.create(CASE_STUDY)
        await ui.see("admin via REST", "▌Create Case Study")


async def test_a_revoked_password_is_not_tried_again_and_again(wordpress, site, open_ui):
    async with open_ui(site) as ui:
        wordpress.php("WP_Application_Passwords::delete_all_application_passwords( 1 );")
        await ui.see("⚠ offline", "to try again")
        assert not ui.app.link.retries


def test_a_saved_password_does_not_follow_its_name_to_another_address():
    site = SavedSite("acme", "https://acme.example", user="ann", secrets_in="file", groups=["clients"])
    values = {"name": "acme", "target": "acme.example", "user": "ann"}
    assert site_from(values, site) == site
    moved = site_from(values | {"target": "other.example"}, site)
    assert moved == replace(site, target="https://other.example", secrets_in="")


async def test_a_site_with_a_name_is_listed_though_it_is_not_saved(wordpress, open_ui):
    async with open_ui(opener(SavedSite("demo", str(wordpress.path)))) as ui:
        await ui.see("No playbooks on this site yet")
        await ui.press("s")
        await ui.see("● (not saved)", "c Check")
