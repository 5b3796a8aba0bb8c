<?php
declare( strict_types=1 );

namespace RespiraTui\Storage;

use RespiraTui\Support\RequestState;

/** Tables' names as the log stores them: without the prefix, so that a copy of the site finds its own tables and never the original's. */
final class TableNames {
	private const SITE     = '{site}';
	private const NETWORK  = '{network}';
	private const DATABASE = '{database}';

	/** @var array<string, bool> */
	private array $foreign = array();

	public static function portable( string $name ): string {
		list( $scope, $rest ) = self::split( $name );
		return $scope . $rest;
	}

	public static function without_prefix( string $name ): string {
		return self::split( $name )[1];
	}

	/** Schema 1 stored whole names, which come back as they are. */
	public static function actual( string $stored ): string {
		$scope = strstr( $stored, '}', true ) . '}';
		return self::is_portable( $stored ) ? self::prefixes()[ $scope ] . substr( $stored, strlen( $scope ) ) : $stored;
	}

	public static function is_portable( string $stored ): bool {
		return isset( self::prefixes()[ strstr( $stored, '}', true ) . '}' ] );
	}

	/** What this site's table would be called on a site with those prefixes. */
	public static function elsewhere( string $name, string $site_prefix, string $network_prefix ): string {
		list( $scope, $rest ) = self::split( $name );
		return array( self::SITE => $site_prefix, self::NETWORK => $network_prefix, self::DATABASE => '' )[ $scope ] . $rest;
	}

	/**
	 * Whether a whole name from schema 1 belongs to another site, or to this one under an earlier prefix.
	 *
	 * @param bool $as_core Whether the session took the row for a post, a term or the like, as it did only for its own site.
	 */
	public static function is_foreign( string $name, bool $as_core ): bool {
		return RequestState::of( self::class )->foreign[ self::site_prefix() . " $name $as_core" ] ??= self::belongs_elsewhere( $name, $as_core );
	}

	public static function site_prefix(): string {
		return $GLOBALS['wpdb']->get_blog_prefix( SiteLock::blog() );
	}

	private static function belongs_elsewhere( string $name, bool $as_core ): bool {
		global $wpdb;
		$core = $wpdb->tables( 'all', true, SiteLock::blog() );
		// A hook may write to another site of the same network.
		if ( in_array( $name, $core, true ) || ( is_multisite() && ! $as_core && 0 === strpos( $name, $wpdb->base_prefix ) ) ) {
			return false;
		}
		$tables = Db::column( 'SHOW TABLES' );
		$owners = array_filter( preg_filter( '/respira_tui_log$/D', '', $tables ), static fn( string $prefix ): bool => self::has_prefix( $name, $prefix ) );
		if ( $owners ) {
			// Of prefixes of one name, the longest sorts last.
			sort( $owners, SORT_STRING );
			return self::site_prefix() !== end( $owners );
		}
		return ! in_array( $name, $tables, true ) || preg_match( '/(' . implode( '|', array_keys( $core ) ) . ')$/D', $name );
	}

	/** @return array{string, string} */
	private static function split( string $name ): array {
		$prefixes = self::prefixes();
		// The main site of a network shares its prefix with the network's own tables.
		if ( is_multisite() && in_array( $name, $GLOBALS['wpdb']->tables( 'global' ), true ) ) {
			unset( $prefixes[ self::SITE ] );
		}
		$prefixes = array_filter( $prefixes, static fn( string $prefix ): bool => self::has_prefix( $name, $prefix ) );
		return array( key( $prefixes ), substr( $name, strlen( current( $prefixes ) ) ) );
	}

	/** @return array<string, string> The narrowest scope first. */
	private static function prefixes(): array {
		return array( self::SITE => self::site_prefix(), self::NETWORK => $GLOBALS['wpdb']->base_prefix, self::DATABASE => '' );
	}

	private static function has_prefix( string $name, string $prefix ): bool {
		return 0 === strncmp( $name, $prefix, strlen( $prefix ) );
	}
}
