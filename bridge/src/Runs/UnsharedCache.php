<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Model\Integrations;
use RespiraTui\Support\Refusal;

/**
 * An object cache that the web server keeps and the command line cannot clear, as APCu's memory belongs to one server process and its
 * children. After a write from here, the site would show the old values, and save them back with the next edit.
 */
final class UnsharedCache {
	/** Empty where there is none, or this is the web server. */
	public static function name(): string {
		$drop_in   = WP_CONTENT_DIR . '/object-cache.php';
		$is_shared = 'cli' !== PHP_SAPI || ( defined( 'RESPIRA_TUI_SHARED_CACHE' ) && RESPIRA_TUI_SHARED_CACHE );
		$code      = ! $is_shared && is_readable( $drop_in ) ? (string) file_get_contents( $drop_in ) : '';
		foreach ( '' === $code ? array() : Integrations::data()->unshared_caches as $marker => $cache ) {
			if ( false !== strpos( $code, (string) $marker ) ) {
				return $cache;
			}
		}
		return preg_match( '/\bapcu?_(store|add|fetch)\b/', $code ) ? 'APCu' : '';
	}

	public static function refuse_writes(): void {
		$name = self::name();
		if ( $name ) {
			$message = "Nothing was written. The site's object cache is $name, so the web server would not see a change made through WP-CLI.";
			$hint    = 'Connect over REST: upload the zip from `respira-tui install --zip` in wp-admin. If WP-CLI does share the cache, as with Redis or'
				. ' Memcached, define RESPIRA_TUI_SHARED_CACHE as true in wp-config.php.';
			throw new Refusal( 'respira_unshared_cache', $message, 409, $hint );
		}
	}
}
