"""The agency site: seven common plugins together, on Twenty Twenty-Five and MariaDB."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import httpx

from respira_tui.demo.daemon import Daemon
from tests.support.servers import Servers

VARIABLE = "RESPIRA_TEST_PLUGINS"
SLUGS = (
    "contact-form-7",
    "elementor",
    "polylang",
    "redirection",
    "secure-custom-fields",
    "woocommerce",
    "wordpress-seo",
)

_WOOCOMMERCE = """
    update_option( 'woocommerce_coming_soon', 'no' );
    update_option( 'woocommerce_cod_settings', array( 'enabled' => 'yes' ) );
    wc_get_container()->get( Automattic\\WooCommerce\\Internal\\DataStores\\Orders\\DataSynchronizer::class )
        ->create_database_tables();
    update_option( 'woocommerce_custom_orders_table_enabled', 'yes' );"""
_POLYLANG = """
    foreach ( array( 'en_US', 'fr_FR' ) as $order => $locale ) {
        $added = PLL()->model->languages->add( array( 'locale' => $locale, 'term_group' => $order ) );
        if ( is_wp_error( $added ) ) { throw new Exception( $added->get_error_message() ); }
    }
    PLL()->model->set_language_in_mass();"""
_FIELDS = """
    $group = acf_update_field_group( array(
        'key' => 'group_page', 'title' => 'Page', 'active' => true,
        'location' => array( array( array( 'param' => 'post_type', 'operator' => '==', 'value' => 'page' ) ) ),
    ) );
    $types = array( 'hero' => 'image', 'photos' => 'gallery', 'related' => 'relationship', 'seats' => 'number' );
    foreach ( $types as $name => $type ) {
        acf_update_field( array( 'key' => "field_$name", 'label' => $name, 'parent' => $group['ID'] ) + compact( 'name', 'type' ) );
    }"""
_RANK_MATH = """
    update_option( 'rank_math_registration_skip', 1 );
    update_option( 'rank_math_is_configured', 1 );"""
_SUPER_CACHE = """
    wp_cache_enable();
    wp_super_cache_enable();
    wp_cache_setting( 'wp_cache_slash_check', 1 );"""
_SETTINGS = {
    "woocommerce": _WOOCOMMERCE,
    "polylang": _POLYLANG,
    "secure-custom-fields": _FIELDS,
    "seo-by-rank-math": _RANK_MATH,
    "wp-super-cache": _SUPER_CACHE,
}
_CRON = """
    foreach ( _get_cron_array() as $time => $hooks ) {
        foreach ( $time <= time() + $ahead ? $hooks : array() as $hook => $events ) {
            foreach ( $events as $event ) {
                if ( $event['schedule'] ) { wp_reschedule_event( $time, $event['schedule'], $hook, $event['args'] ); }
                wp_unschedule_event( $time, $hook, $event['args'] );
                do_action_ref_array( $hook, $event['args'] );
            }
        }
    }"""


class AgencyServers(Servers):
    # Elementor dies when it is loaded from OPcache's file cache.
    cli_opcache = False


class Redis:
    """A server for one site. It listens on a socket of its own, and on no port."""

    def __init__(self, servers):
        # A socket's path must be short.
        folder = Path(servers.enter_context(tempfile.TemporaryDirectory(prefix="redis-")))
        self.socket = folder / "socket"
        command = ["redis-server", "--port", "0", "--unixsocket", self.socket, "--save", "", "--dir", folder]
        servers.callback(Daemon(command, self.socket, folder / "log").stop)

    def flush(self):
        subprocess.run(["redis-cli", "-s", self.socket, "flushall"], check=True, capture_output=True)


def plugins_folder(slugs=SLUGS):
    """Raises a LookupError that says what is missing."""
    if not os.environ.get(VARIABLE):
        raise LookupError(f"Set {VARIABLE} to a folder that holds these plugins: {', '.join(slugs)}.")
    folder = Path(os.environ[VARIABLE]).resolve()
    if missing := [slug for slug in slugs if not (folder / slug).is_dir()]:
        raise LookupError(f"{folder}, which {VARIABLE} names, lacks {', '.join(missing)}.")
    return folder


def build(servers, folder, slugs=SLUGS, redis=None):
    """A site with those plugins, which stops with `servers`. `redis` becomes its object cache."""
    constants = {"WP_REDIS_SCHEME": "unix", "WP_REDIS_PATH": str(redis.socket)} if redis else {}
    if "wp-super-cache" in slugs:
        constants |= {"WP_CACHE": True, "WPCACHEHOME": f"{folder / 'wp-super-cache'}/"}
    wordpress = servers.new_wordpress(database="mariadb", plugin=True, constants=constants)
    servers.callback(wordpress.stop)
    shutil.copy2(Path(__file__).with_name("shut-in.php"), wordpress.content / "mu-plugins")
    for slug in slugs:
        (wordpress.content / "plugins" / slug).symlink_to(folder / slug)
    if "wp-super-cache" in slugs:
        shutil.copy(folder / "wp-super-cache/advanced-cache.php", wordpress.content)
        shutil.copy(
            folder / "wp-super-cache/wp-cache-config-sample.php", wordpress.content / "wp-cache-config.php"
        )
    wordpress.php("switch_theme( 'twentytwentyfive' );")
    # WooCommerce's commands start the REST API as it loads, too early for a plugin activated along with it.
    if "woocommerce" in slugs:
        wordpress.wp("plugin", "activate", "woocommerce")
    if others := [slug for slug in slugs if slug != "woocommerce"]:
        wordpress.wp("plugin", "activate", *others)
    if "redirection" in slugs:
        wordpress.wp("redirection", "database", "install")
    if settings := "".join(code for slug, code in _SETTINGS.items() if slug in slugs):
        wordpress.wp("eval", f"--user={wordpress.env['RESPIRA_USER']}", settings)
    # Some plugins finish installing on a later load, or in a background job.
    wordpress.php("flush_rewrite_rules();")
    # For 30 seconds, Polylang would send every visit to wp-admin to its wizard.
    wordpress.php("delete_transient( 'pll_activation_redirect' );")
    run_cron(wordpress)
    if redis:
        shutil.copy(folder / "redis-cache/includes/object-cache.php", wordpress.content)
        assert wordpress.php("return $GLOBALS['wp_object_cache']->redis_status();")
    assert visit(wordpress, "/").status_code == 200, wordpress.debug_log()[-2000:]
    return wordpress


def visit(wordpress, address):
    """What a visitor gets. Redirects are not followed."""
    return httpx.get(httpx.URL(wordpress.url).join(address), timeout=120, trust_env=False)


def run_cron(wordpress, *, ahead=3600):
    """Runs the events of the next hour, Action Scheduler's queue among them."""
    wordpress.php(_CRON, user=None, ahead=ahead)
