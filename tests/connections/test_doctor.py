import os

from respira_tui.demo.daemon import LOOPBACK, free_port
from respira_tui.site.doctor import diagnose
from respira_tui.site.saved.credentials import Credentials
from respira_tui.site.saved.sites import SavedSite


def broken_link(spec, **options):
    *passed, last = diagnose(spec, **options)
    assert "failed" not in [check.status for check in passed]
    assert (last.status, bool(last.detail), bool(last.fix)) == ("failed", True, True)
    return last.name


def test_a_healthy_site_has_a_tick_and_a_fact_for_every_link(wordpress, kind):
    os.environ.update(wordpress.env)
    checks = list(diagnose(wordpress.spec(kind), ssh_config=wordpress.sshd.config))
    assert {(check.status, bool(check.detail)) for check in checks} == {("ok", True)}
    assert {"Site", "WordPress", "Bridge", "User"} <= {check.name for check in checks}


def test_each_broken_link_of_rest_is_found(make_wordpress):
    wordpress = make_wordpress(plugin=False)
    right = {"user": "admin", "credentials": Credentials(wordpress.password())}
    assert broken_link("no-such-name") == "Site"
    assert broken_link(wordpress.url) == "Credentials"
    assert broken_link(f"http://{LOOPBACK}:{free_port()}", **right) == "Network"
    assert broken_link(wordpress.url, **right) == "Bridge"
    wordpress.activate_bridge()
    assert broken_link(wordpress.url, user="admin", credentials=Credentials("wrong")) == "Login"


def test_each_broken_link_of_ssh_is_found(wordpress, make_sshd, tmp_path):
    sshd = make_sshd()

    def over(path, **settings):
        return broken_link(SavedSite("", sshd.address(path), ssh_config=str(sshd.config), **settings))

    assert over("/no/such/folder") == "Folder"
    assert over(wordpress.path, wp="no-such-wp") == "WP-CLI"
    assert over(wordpress.path, php="/no/such/php") == "PHP"
    assert over(tmp_path) == "WordPress"
    assert over(wordpress.path, user="nobody") == "User"
    sshd.authorized_keys.write_text("")
    assert over(wordpress.path) == "SSH login"
    sshd.known_hosts.unlink()
    assert over(wordpress.path) == "Host key"
    sshd.stop()
    assert over(wordpress.path) == "Network"


def test_stray_output_and_a_cache_that_the_web_does_not_share_are_warned_of(wordpress):
    core = (wordpress.path / "wp-includes/cache.php").read_text()
    (wordpress.content / "object-cache.php").write_text(
        core + "\nfunction web_only() { apcu_store( 'a', 1 ); }"
    )
    wordpress.mu_plugin("chatty", r'echo "Deprecated: \e[2J old thing\n";')
    warnings = {
        check.name: check.detail for check in diagnose(str(wordpress.path)) if check.status == "warning"
    }
    assert "APCu" in warnings["Object cache"]
    assert warnings["Other output"] == "Deprecated: ␛[2J old thing"
