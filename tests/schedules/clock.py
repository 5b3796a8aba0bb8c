"""Letting time pass for a site's schedules, and calling its wp-cron.php as a crontab does."""

from concurrent.futures import ThreadPoolExecutor

import httpx

_PASS = """
    $wpdb->query( "UPDATE wp_respira_tui_schedules SET next_at = next_at - $seconds WHERE next_at > 0" );
    $wpdb->query( "UPDATE wp_respira_tui_tasks SET due_at = due_at - $seconds" );
    foreach ( $wpdb->get_results( 'SELECT id, facts FROM wp_respira_tui_schedules' ) as $row ) {
        $facts = json_decode( $row->facts );
        foreach ( array( 'at', 'until' ) as $name ) {
            if ( is_int( $facts->$name ?? null ) ) { $facts->$name -= $seconds; }
        }
        $wpdb->update( 'wp_respira_tui_schedules', ['facts' => json_encode( $facts )], ['id' => $row->id] );
    }
    $due = get_option( 'respira_tui_due' );
    $due && update_option( 'respira_tui_due', $due - $seconds );
    // WordPress's own jobs are put off, since they would only make the test slow.
    $events = array();
    foreach ( _get_cron_array() as $time => $hooks ) {
        foreach ( $hooks as $hook => $event ) {
            $events[ 'respira_tui_due' === $hook ? $time - $seconds : time() + 9999 ][ $hook ] = $event;
        }
    }
    ksort( $events );
    _set_cron_array( $events );
    delete_transient( 'doing_cron' );"""


def let_pass(wordpress, seconds):
    wordpress.php(_PASS, seconds=seconds)


def call_cron(wordpress, at_once=1):
    def call(_):
        httpx.get(f"{wordpress.url}/wp-cron.php", timeout=120, trust_env=False)

    with ThreadPoolExecutor(at_once) as pool:
        list(pool.map(call, range(at_once)))


def later(wordpress, seconds, at_once=1):
    let_pass(wordpress, seconds)
    call_cron(wordpress, at_once)


def page(wordpress, path):
    return httpx.get(wordpress.url + path, trust_env=False).text
