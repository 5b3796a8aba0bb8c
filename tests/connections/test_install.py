import shutil

import pytest

from respira_tui import __version__
from respira_tui.site.bundle import PLUGIN_FOLDER
from respira_tui.site.install import install, write_zip
from tests.support.case_study import run_case_study
from tests.support.refusals import refusal


def edit_bridge(wordpress, old, new):
    file = wordpress.content / "plugins" / PLUGIN_FOLDER / "src/Plugin.php"
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_installing_over_ssh_opens_rest_and_keeps_what_was_stored(make_wordpress):
    wordpress = make_wordpress(plugin=False)
    site = wordpress.connect("ssh")
    run = run_case_study(site)
    assert not site.info.installed

    installed = install(site)

    assert (installed.version, installed.previous) == (__version__, None)
    assert site.info.installed
    assert wordpress.connect("rest").restore(run.session_id).status == "restored"
    assert not list((wordpress.content / "plugins").glob(".*"))


def test_the_zip_is_a_plugin_that_wordpress_takes(make_wordpress, tmp_path):
    wordpress = make_wordpress(plugin=False)
    site = wordpress.connect("rest")
    assert "--zip" in refusal(install, site).hint
    write_zip(tmp_path / "bridge.zip")
    wordpress.wp("plugin", "install", str(tmp_path / "bridge.zip"), "--activate")
    assert install(site).version == __version__
    assert refusal(write_zip, tmp_path / "missing/bridge.zip").code == "respira_bad_file"


def test_another_protocol_is_refused_on_every_connection_until_install(wordpress):
    edit_bridge(wordpress, "PROTOCOL = 4", "PROTOCOL = 3")
    for kind in ("rest", "ssh", "local"):
        site = wordpress.connect(kind)
        error = refusal(site.playbooks)
        assert error.code == "respira_protocol_mismatch"
        assert "respira-tui install" in error.hint
    assert install(site).previous == __version__
    assert site.info.installed


def test_install_repairs_a_bridge_that_breaks_the_site_and_clears_old_files(wordpress):
    edit_bridge(wordpress, "final class", "final final")
    (old := wordpress.content / "plugins" / PLUGIN_FOLDER / "src/Gone.php").touch()
    site = wordpress.connect("local")
    assert refusal(site.playbooks).code == "respira_wordpress_failed"
    install(site)
    assert site.info.installed
    assert not old.exists()


def test_install_does_not_reach_through_a_link(wordpress, tmp_path):
    folder = wordpress.content / "plugins" / PLUGIN_FOLDER
    folder.symlink_to(shutil.move(folder, tmp_path / "working-copy"))
    install(wordpress.connect("local"))
    assert (tmp_path / "working-copy/src/Plugin.php").exists()
    assert not folder.is_symlink()


@pytest.mark.parametrize("obstacle", ["rights", "policy"])
def test_install_keeps_to_wordpresss_rules(make_wordpress, obstacle):
    wordpress = make_wordpress(plugin=False)
    wordpress.add_user("eve", "editor")
    if obstacle == "policy":
        wordpress.mu_plugin("locked", "define( 'DISALLOW_FILE_MODS', true );")
    error = refusal(install, wordpress.connect("local", "eve" if obstacle == "rights" else "admin"))
    assert ("install_plugins" if obstacle == "rights" else "DISALLOW_FILE_MODS") in error.message
    assert not (wordpress.content / "plugins" / PLUGIN_FOLDER).exists()


def test_loading_wordpress_costs_the_plugin_no_query_and_one_class(wordpress):
    look = """
        $ours = array_filter( get_declared_classes(), fn( $name ) => 0 === strpos( $name, 'RespiraTui' ) );
        return array( get_num_queries(), array_values( $ours ) );"""
    wordpress.php(look)
    queries, classes = wordpress.php(look)
    wordpress.php("update_option( 'active_plugins', array() );")
    assert wordpress.php(look) == [queries, []]
    assert classes == ["RespiraTui\\Plugin"]
