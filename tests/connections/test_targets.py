"""From what a user typed to a site's settings."""

import os

import pytest

from respira_tui.site.saved.addresses import ssh_address
from respira_tui.site.saved.sites import SavedSite, add_site
from respira_tui.site.targets import open_site, resolve
from tests.support.connecting import script
from tests.support.refusals import refusal

ALIASES = """\
@prod:
  ssh: deploy@example.com:2222/srv/my site
  user: ann
  proxyjump: gate
"@home":
\tssh: ssh:example.com~/www
\tpath: web/wp
@split: {ssh: example.com, path: /var/www, url: example.com/de}
@here:
  path: public
@all:
  - @prod
  - '@home'
"""


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WP_CLI_CONFIG_PATH", str(tmp_path / "user.yml"))


def test_the_default_is_the_environments_then_the_folders_then_the_saved_one(tmp_path, monkeypatch):
    assert refusal(open_site, None).code == "respira_no_site"
    add_site(SavedSite("shop", "https://shop.example"))
    assert resolve(None).name == "shop"
    (tmp_path / "wp-content/themes").mkdir(parents=True)
    (tmp_path / "wp-load.php").touch()
    monkeypatch.chdir(tmp_path / "wp-content/themes")
    assert resolve(None).target == str(tmp_path)
    monkeypatch.setenv("RESPIRA_SITE", "ssh://host/srv")
    assert resolve(None).kind == "ssh"
    assert resolve("shop", user="ann").user == "ann"


def test_a_folder_that_everyone_shares_is_never_taken_for_a_site(tmp_path):
    (tmp_path / "wp-config.php").touch()
    tmp_path.chmod(0o1777)
    assert refusal(resolve, None).code == "respira_no_site"


def test_an_address_that_is_saved_brings_its_settings():
    add_site(SavedSite("shop", "https://Shop.example/wp-admin/", user="ann"))
    assert resolve("HTTPS://shop.example/").user == "ann"
    assert resolve("http://shop.example").user == ""


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("ssh://host", ("host", "", None, "")),
        ("ssh://me@work@host:2222/srv/a%20b c", ("host", "me@work", 2222, "/srv/a b c")),
        ("ssh://host:/srv", ("host", "", None, "/srv")),
        ("ssh://[::1]:22/~/www", ("::1", "", 22, "~/www")),
    ],
)
def test_ssh_addresses(text, parts):
    assert ssh_address(text) == parts


@pytest.mark.parametrize(
    "spec",
    [
        "ssh://-oProxyCommand=x/srv",
        "ssh://host:99999/srv",
        "ssh://me:hunter2@host/srv",
        "ssh://host/a%00b",
        "ssh://",
        "https://me:hunter2@shop.example",
        "https://",
        "https://shop.example:port",
        "https://[",
        "ftp://shop.example",
        "shop.example",
        "/no/such/folder",
        "a\0b",
        "@nothing",
    ],
    ids=repr,
)
def test_a_bad_target_is_refused_without_repeating_a_password(spec):
    error = refusal(open_site, spec)
    assert error.code in ("respira_bad_site", "respira_unknown_site")
    assert "hunter2" not in error.message


def test_aliases_are_read_as_wp_cli_reads_them(tmp_path):
    (tmp_path / "user.yml").write_text("@prod:\n  ssh: hidden\n@mine:\n  ssh: mine\n")
    (tmp_path / "base.yml").write_text(ALIASES)
    (tmp_path / "wp-cli.yml").write_text("_:\n  inherit: base.yml\n")

    prod = resolve("@prod")
    assert ssh_address(prod.target) == ("example.com", "deploy", 2222, "/srv/my site")
    assert (prod.user, prod.ssh_jump) == ("ann", "gate")
    assert ssh_address(resolve("@home").target).path == "~/www/web/wp"
    assert (resolve("@split").target, resolve("@split").url) == (
        "ssh://example.com/var/www",
        "example.com/de",
    )
    assert resolve("@here").target == str(tmp_path / "public")
    assert ssh_address(resolve("@mine").target).host == "mine"
    assert "@prod, @home" in refusal(resolve, "@all").hint
    assert "@prod" in refusal(resolve, "@prd").hint


def test_an_alias_connects_over_ssh_or_into_a_container(wordpress, sshd, tmp_path):
    (tmp_path / "wp-cli.yml").write_text(
        f"@live:\n  ssh: {sshd.alias}{wordpress.path}\n@box:\n  ssh: docker:web\n"
    )
    script(
        tmp_path / "docker", f'[ "$1 $2 $3" = "exec -i web" ] && shift 3 && cd {wordpress.path} && exec "$@"'
    )
    os.environ["PATH"] = f"{tmp_path}:{os.environ['PATH']}"
    for alias in ("@live", "@box"):
        with open_site(alias, ssh_config=sshd.config) as site:
            assert (site.name, site.info.url) == (alias, wordpress.url)


def test_a_project_whose_wp_cli_yml_points_to_wordpress_is_a_site(wordpress, tmp_path):
    wordpress.add_user("eve", "editor")
    (tmp_path / "wp-cli.yml").write_text(f"path: {wordpress.path}\nuser: eve\n")
    with open_site(None) as site:
        assert site.info.user.login == "eve"
