"""The agency site: seven common plugins together, on Twenty Twenty-Five and MariaDB."""

import os
import shutil
from pathlib import Path

import httpx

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

_SETTINGS = """
    update_option( 'woocommerce_coming_soon', 'no' );
    update_option( 'woocommerce_cod_settings', array( 'enabled' => 'yes' ) );
    wc_get_container()->get( Automattic\\WooCommerce\\Internal\\DataStores\\Orders\\DataSynchronizer::class )
        ->create_database_tables();
    update_option( 'woocommerce_custom_orders_table_enabled', 'yes' );
    foreach ( array( 'en_US', 'fr_FR' ) as $order => $locale ) {
        $added = PLL()->model->languages->add( array( 'locale' => $locale, 'term_group' => $order ) );
        if ( is_wp_error( $added ) ) { throw new Exception( $added->get_error_message() ); }
    }
    PLL()->model->set_language_in_mass();
    $group = acf_update_field_group( array(
        'key' => 'group_page', 'title' => 'Page', 'active' => true,
        'location' => array( array( array( 'param' => 'post_type', 'operator' => '==', 'value' => 'page' ) ) ),
    ) );
    $types = array( 'hero' => 'image', 'photos' => 'gallery', 'related' => 'relationship', 'seats' => 'number' );
    foreach ( $types as $name => $type ) {
        acf_update_field( array( 'key' => "field_$name", 'label' => $name, 'parent' => $group['ID'] ) + compact( 'name', 'type' ) );
    }"""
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


def plugins_folder():
    """Raises a LookupError that says what is missing."""
    if not os.environ.get(VARIABLE):
        raise LookupError(f"Set {VARIABLE} to a folder that holds these plugins: {', '.join(SLUGS)}.")
    folder = Path(os.environ[VARIABLE]).resolve()
    if missing := [slug for slug in SLUGS if not (folder / slug).is_dir()]:
        raise LookupError(f"{folder}, which {VARIABLE} names, lacks {', '.join(missing)}.")
    return folder


def build(servers, folder):
    """The site, which stops with `servers`."""
    wordpress = servers.new_wordpress(database="mariadb", plugin=True)
    servers.callback(wordpress.stop)
    shutil.copy2(Path(__file__).with_name("shut-in.php"), wordpress.content / "mu-plugins")
    for slug in SLUGS:
        (wordpress.content / "plugins" / slug).symlink_to(folder / slug)
    wordpress.php("switch_theme( 'twentytwentyfive' );")
    # WooCommerce's commands start the REST API as it loads, too early for a plugin activated along with it.
    wordpress.wp("plugin", "activate", "woocommerce")
    wordpress.wp("plugin", "activate", *(slug for slug in SLUGS if slug != "woocommerce"))
    wordpress.wp("redirection", "database", "install")
    wordpress.wp("eval", f"--user={wordpress.env['RESPIRA_USER']}", _SETTINGS)
    # Some plugins finish installing on a later load, or in a background job.
    wordpress.php("flush_rewrite_rules();")
    run_cron(wordpress)
    assert visit(wordpress, "/").status_code == 200, wordpress.debug_log()[-2000:]
    return wordpress


def visit(wordpress, address):
    """What a visitor gets. Redirects are not followed."""
    return httpx.get(httpx.URL(wordpress.url).join(address), timeout=120, trust_env=False)


def run_cron(wordpress, *, ahead=3600):
    """Runs the events of the next hour, Action Scheduler's queue among them."""
    wordpress.php(_CRON, user=None, ahead=ahead)
