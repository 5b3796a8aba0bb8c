"""The local sites that the demo and every other test stand on."""

import subprocess

import httpx
import pytest

from tests.support.programs import conda_php, debian_wordpress


def test_reset_brings_back_rows_tables_ids_and_files(any_wordpress):
    site = any_wordpress
    before, config = site.dump(), (site.path / "wp-config.php").read_text()
    new_post = "return wp_insert_post( array( 'post_title' => 'New' ) );"
    post_id = site.php(new_post)
    site.sql("CREATE TABLE wp_extra (id int PRIMARY KEY)")
    site.mu_plugin("extra", "define( 'EXTRA', 1 );")
    upload = site.php("return wp_upload_bits( 'a.txt', null, 'a' )['file'];")
    site.wp("config", "set", "OTHER", "1")
    assert site.dump() != before

    site.reset()

    assert site.dump() == before
    assert (site.path / "wp-config.php").read_text() == config
    assert site.php("return array( defined( 'EXTRA' ), file_exists( $file ) );", file=upload) == [
        False,
        False,
    ]
    assert site.php(new_post) == post_id


def test_merely_using_a_site_leaves_its_dump_alone(any_wordpress):
    before = any_wordpress.dump()
    reply = httpx.get(f"{any_wordpress.url}/wp-json/wp/v2/users/me", auth=("admin", any_wordpress.password()))
    assert reply.json()["id"] == 1
    assert any_wordpress.wp("option", "get", "blogname") == "Test Site"
    assert any_wordpress.dump() == before


def test_an_edited_plugin_is_seen_at_once(wordpress):
    for number in (1, 2):
        wordpress.mu_plugin("number", f"define( 'NUMBER', {number} );")
        assert wordpress.php("return NUMBER;") == number
        assert wordpress.wp("eval", "echo NUMBER;") == str(number)


def test_mail_is_kept_and_outgoing_http_is_blocked(wordpress):
    assert wordpress.php("return wp_mail( 'someone@example.test', 'Hello', 'Text' );") is True
    assert wordpress.mail() == [{"to": ["someone@example.test"], "subject": "Hello", "body": "Text"}]
    assert wordpress.php("return ( new WP_Http() )->block_request( 'https://example.test/' );") is True


def test_wp_runs_over_ssh(wordpress, sshd):
    command = ["ssh", "-F", sshd.config, sshd.alias, f"wp --path={wordpress.path} option get home"]
    assert subprocess.check_output(command, text=True).strip() == wordpress.url


@pytest.mark.parametrize("version", ["7.4", "8.5"])
def test_a_site_on_another_php(make_wordpress, version):
    site = make_wordpress(php=conda_php(version))
    assert site.php("return PHP_VERSION;").startswith(version)
    assert site.wp("eval", "echo PHP_VERSION;").startswith(version)


def test_a_site_on_old_wordpress_with_another_prefix(make_wordpress):
    site = make_wordpress("mariadb", source=debian_wordpress(), prefix="old_")
    assert site.wp("core", "version").startswith("6.1")
    assert site.dump()["old_users"][0]["user_login"] == "admin"
