import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import null

from respira_tui.site.saved import credentials
from respira_tui.site.saved import sites as saved
from respira_tui.site.saved.credentials import Credentials
from respira_tui.site.saved.sites import SavedSite
from respira_tui.site.targets import open_site
from tests.support.connecting import Person
from tests.support.refusals import refusal

SHOP = SavedSite("shop", "https://shop.example", user="ann", groups=["live"], values={"phone": "555"})
SECRET = Credentials("abcd efgh", "wall:word")


class Memory(KeyringBackend):
    priority = 0
    viable = False

    def __init__(self):
        self.kept = {}

    def get_password(self, service, name):
        return self.kept.get(name)

    def set_password(self, service, name, password):
        self.kept[name] = password

    def delete_password(self, service, name):
        del self.kept[name]


@pytest.fixture
def use_keyring():
    before = keyring.get_keyring()
    yield lambda backend: keyring.set_keyring(backend) or backend
    keyring.set_keyring(before)


def secrets_of(name):
    return credentials.load(name, saved.get_site(name).secrets_in)


def test_sites_are_added_listed_grouped_and_removed():
    blog = saved.add_site(SavedSite("blog", "ssh://host/~/blog", groups=["live", "ssh"]))
    assert saved.add_site(SHOP) == SHOP
    assert saved.list_sites() == [blog, SHOP]
    assert saved.groups() == {"live": [blog, SHOP], "ssh": [blog]}
    assert saved.default_site() == blog
    saved.set_default("shop")
    assert refusal(saved.add_site, SHOP).code == "respira_site_exists"
    assert "'shop'" in refusal(saved.remove_site, "shpo").hint
    saved.remove_site("shop")
    assert (saved.list_sites(), saved.default_site()) == ([blog], None)


def test_saves_at_the_same_time_lose_nothing():
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: saved.add_site(replace(SHOP, name=f"s{n}"), Credentials(f"p{n}")), range(8)))
    assert [secrets_of(site.name).password for site in saved.list_sites()] == [f"p{n}" for n in range(8)]


@pytest.mark.parametrize("backend", [None, null.Keyring])
def test_without_a_keyring_secrets_go_to_a_private_file(use_keyring, backend):
    if backend:
        use_keyring(backend())
    assert saved.add_site(SHOP, SECRET).secrets_in == "file"
    file = credentials.credentials_file()
    assert secrets_of("shop") == SECRET
    assert [path.stat().st_mode & 0o777 for path in (file.parent, file, saved.sites_file())] == [
        0o700,
        0o600,
        0o600,
    ]
    assert "abcd" not in saved.sites_file().read_text() + repr(SECRET)
    saved.remove_site("shop")
    assert "abcd" not in file.read_text()


def test_secrets_move_to_a_keyring_and_leave_with_their_site(use_keyring):
    saved.add_site(SHOP, SECRET)
    ring = use_keyring(Memory())
    assert saved.add_site(SHOP, SECRET, overwrite=True).secrets_in == "keyring"
    assert secrets_of("shop") == SECRET
    assert "abcd" not in credentials.credentials_file().read_text()
    saved.remove_site("shop")
    assert ring.kept == {}


def test_a_password_stays_through_an_edit_but_goes_to_no_other_address():
    saved.add_site(SHOP, SECRET)
    saved.add_site(replace(SHOP, groups=[]), overwrite=True)
    assert secrets_of("shop") == SECRET
    saved.add_site(replace(SHOP, target="https://other.example"), overwrite=True)
    assert not secrets_of("shop")


def test_files_that_others_could_read_or_have_written_are_refused():
    saved.add_site(SHOP, SECRET)
    credentials.credentials_file().chmod(0o644)
    assert "chmod 600" in refusal(secrets_of, "shop").hint
    saved.sites_file().chmod(0o666)
    assert refusal(saved.list_sites).code == "respira_unsafe_file"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('{"version": 1,', "line 1"),
        ("[]", "object"),
        ('{"version": 2, "sites": {}}', "newer"),
        ('{"version": 1, "sites": {"a": {"user": "x"}}}', '"target"'),
        ('{"version": 1, "sites": {"a": {"target": "/x", "allow_root": "no"}}}', "true or false"),
    ],
)
def test_a_bad_file_is_named_and_left_alone(text, fault):
    saved.add_site(SHOP)
    saved.sites_file().write_text(text)
    assert fault in refusal(saved.add_site, replace(SHOP, name="a"), overwrite=True).message
    assert saved.sites_file().read_text() == text


def test_keys_from_a_later_version_survive_a_save():
    saved.add_site(SHOP)
    stored = json.loads(saved.sites_file().read_text())
    stored["sites"]["shop"]["colour"] = stored["theme"] = "red"
    saved.sites_file().write_text(json.dumps(stored), encoding="utf-8-sig")
    saved.add_site(SHOP, overwrite=True)
    assert json.loads(saved.sites_file().read_text()) == stored


def test_the_password_comes_from_the_environment_then_the_store_then_a_question(wordpress):
    def login(**options):
        with open_site("here", **options) as site:
            return site.info.user.login

    wordpress.add_user("eve", "editor")
    here = saved.add_site(SavedSite("here", wordpress.url, user="admin"))
    assert refusal(login).code == "respira_no_credentials"
    assert login(prompter=Person(wordpress.password())) == "admin"
    saved.add_site(here, Credentials(f" {wordpress.password()}\n"), overwrite=True)
    assert login() == "admin"
    os.environ.update(wordpress.env_for("eve"))
    assert login() == "eve"


def test_a_password_that_is_meant_for_another_site_is_not_sent(wordpress):
    def login():
        with open_site("here") as site:
            return site.info.user.login

    wordpress.add_user("eve", "editor")
    saved.add_site(SavedSite("here", wordpress.url, user="admin"), Credentials(wordpress.password()))
    os.environ.update(wordpress.env_for("eve"), RESPIRA_SITE="https://other.invalid")
    assert login() == "admin"
    os.environ["RESPIRA_SITE"] = f"{wordpress.url}/"
    assert login() == "eve"
