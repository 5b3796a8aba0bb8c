import pytest


@pytest.fixture
def wp(any_wordpress):
    """On both databases, and PHP must have had nothing to complain about."""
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
        wp.mu_plugin("on-save", f"add_action( 'save_post', function ( $id ) {{ global $wpdb; {guard} {php} }} );")

    return install
