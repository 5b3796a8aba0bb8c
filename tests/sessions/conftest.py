from pathlib import Path

import pytest

from respira_tui.demo.daemon import Daemon
from tests.support.programs import require


@pytest.fixture
def wp(any_wordpress):
    """On each database, and PHP must have had nothing to complain about."""
    yield any_wordpress
    assert "respira-tui-bridge/src" not in any_wordpress.debug_log()


@pytest.fixture
def site(wp):
    return wp.connect()


@pytest.fixture
def on_save(wp):
    """Installs PHP that runs, with `$wpdb` and `$id`, when a run saves a post."""

    def install(php):
        guard = "if ( wp_is_post_revision( $id ) || isset( $_GET['name'] ) ) { return; }"
        wp.mu_plugin(
            "on-save", f"add_action( 'save_post', function ( $id ) {{ global $wpdb; {guard} {php} }} );"
        )

    return install


@pytest.fixture
def use_redis(tmp_path_factory):
    """Gives a site a persistent object cache."""
    socket = tmp_path_factory.mktemp("redis") / "s"
    command = [require("redis-server"), "--port", "0", "--unixsocket", socket, "--save", ""]
    redis = Daemon(command, socket, socket.with_name("log"))

    def install(wp):
        (wp.content / "redis-socket").write_text(str(socket))
        wp.mu_plugin("0-cache", Path(__file__).with_name("redis-cache.php").read_text())

    yield install
    redis.stop()


def pytest_assertrepr_compare(op, left, right):
    """Two dumps differ in a few rows; show those."""
    if op == "==" and all(isinstance(side, dict) and "wp_posts" in side for side in (left, right)):
        lines = ["the dumps are equal"]
        for side, one, other in (("left", left, right), ("right", right, left)):
            for table, rows in one.items():
                lines += [
                    f"{side} only: {table} {str(row)[:600]}"
                    for row in rows
                    if row not in other.get(table, [])
                ]
        return lines
    return None
