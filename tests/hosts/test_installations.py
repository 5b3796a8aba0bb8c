"""WordPress as it is really installed: old and new, moved about, and as a network."""

import re
import shutil

import pytest

from respira_tui.site.install import install
from tests.support.case_study import CASE_STUDY, assert_runs_and_restores, run_case_study
from tests.support.programs import conda_php, debian_wordpress
from tests.support.refusals import refusal


def assert_works_carried_and_installed(wordpress):
    site = wordpress.connect("ssh")
    assert_runs_and_restores(wordpress, site)
    install(site)
    assert_runs_and_restores(wordpress, wordpress.connect("rest"))
    assert not re.search(r"respira-tui-bridge|eval\(\)'d code", wordpress.debug_log())
    return site.info


def define(wordpress, **constants):
    config = wordpress.path / "wp-config.php"
    lines = "".join(f"define( '{name}', {value} );\n" for name, value in constants.items())
    config.write_text(config.read_text().replace("$table_prefix", lines + "$table_prefix"))


@pytest.mark.parametrize("version", ["7.4", "8.5"])
def test_the_oldest_and_newest_php(make_wordpress, version):
    wordpress = make_wordpress(plugin=False, php=conda_php(version), fresh=True)
    assert assert_works_carried_and_installed(wordpress).php.startswith(version)


def test_wp_cli_on_the_newest_php_prints_deprecations_and_works(make_wordpress, reach):
    wordpress = make_wordpress(plugin=False)
    site = reach(wordpress.path, wp=wordpress.parts.wp_cli, php=conda_php("8.5"))
    assert_runs_and_restores(wordpress, site)
    assert "Deprecated" in site.connection.noise


def test_debians_wordpress(make_wordpress):
    wordpress = make_wordpress("mariadb", plugin=False, source=debian_wordpress(), fresh=True)
    info = assert_works_carried_and_installed(wordpress)
    assert (info.wordpress[:3], info.has_abilities) == ("6.1", False)


def test_a_table_prefix_and_a_moved_content_folder(make_wordpress):
    wordpress = make_wordpress("mariadb", plugin=False, prefix="Shop_7_", fresh=True)
    wordpress.content = shutil.move(wordpress.content, wordpress.root / "app")
    define(wordpress, WP_CONTENT_DIR=f"'{wordpress.content}'")
    assert_works_carried_and_installed(wordpress)
    assert (wordpress.content / "plugins/respira-tui-bridge").is_dir()
    assert not (wordpress.path / "wp-content").exists()
    assert all(table.startswith("Shop_7_") for table in wordpress.db.tables())


def test_each_site_of_a_network_has_its_own_playbooks_and_sessions(make_wordpress):
    wordpress = make_wordpress("mariadb", plugin=False, fresh=True)
    wordpress.wp("core", "multisite-convert")
    wordpress.wp("site", "option", "update", "using_application_passwords", "1")
    wordpress.wp("site", "create", "--slug=shop")
    url = f"{wordpress.url}/shop"
    main, shop = wordpress.connect("local"), wordpress.connect("ssh", url=url)
    assert (shop.info.multisite, shop.info.url) == (True, url)

    before = wordpress.dump()
    run = run_case_study(shop)
    assert run.result["url"].startswith(url)
    assert (main.playbooks(), main.sessions()) == ([], [])
    assert wordpress.dump()["wp_posts"] == before["wp_posts"]
    assert shop.restore(run.session_id).status == "restored"
    assert wordpress.dump() == before

    install(shop)
    by_rest = wordpress.connect("rest", url=url)
    assert [playbook.id for playbook in by_rest.playbooks()] == [CASE_STUDY["id"]]
    assert_runs_and_restores(wordpress, by_rest)
    assert refusal(wordpress.connect("rest").playbooks).code == "respira_bridge_missing"

    # WordPress itself would hand this address to the main site.
    mistyped = wordpress.connect("local", url=f"{wordpress.url}/shpo")
    assert refusal(mistyped.create, CASE_STUDY).code == "respira_no_such_subsite"
