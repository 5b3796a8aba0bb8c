<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Usage;

use RespiraTui\Model\Integrations;

/**
 * Reads the site's own addresses out of text, however they are spelled, as keys that can be compared:
 * "/about" for a path, "?p=12" for a query, and "file:2030/01/hero.png" for an upload.
 */
final class Addresses {
	private const PATH  = '[\w.\~%+@/\x80-\xff-]';
	private const MONTH = '\d{4}/\d\d/';
	/** How a path from the site's folder, or from its content folder, begins. */
	private const IN_UPLOADS = '(?:(?:wp-content/)?uploads/)?';

	/** @var array<string, true> */
	private array $hosts = array();
	private string $home;
	private string $uploads;
	private string $pattern = '';

	public function __construct() {
		$uploads       = wp_get_upload_dir()['baseurl'];
		$this->home    = self::path_key( get_option( 'home' ) );
		$this->uploads = self::path_key( $uploads ) . '/';
		array_map( array( $this, 'add_host' ), array( get_option( 'home' ), home_url(), site_url(), $uploads ) );
	}

	/** Languages and offloaded media can have hosts of their own. */
	public function add_host( string $url ): void {
		$host = preg_match( '~//([^/?#]+)~', $url, $found ) ? self::host_key( $found[1] ) : '';
		if ( '' === $host || isset( $this->hosts[ $host ] ) ) {
			return;
		}
		$this->hosts[ $host ] = true;

		$own = implode( '|', array_map( static fn( string $name ): string => preg_quote( $name, '~' ), array_keys( $this->hosts ) ) );
		// Any host after two slashes, ours without them, or no host. A query is left unread, since it may hold another address.
		$start = "//([\\w.-]++(?::\\d++)?)|(?<![\\w.@-])(?i:(?:www\\.)?(?:$own))(?=[/?])|(?<![\\w./<-])(?=/\\w|/[\\x80-\\xff?]|\\?\\w|"
			. self::IN_UPLOADS . self::MONTH . ')';
		$this->pattern = "~(?:$start)(" . self::PATH . '*+)(?=(?:\?([\w.=&;+\x80-\xff-]{1,500}))?)~';
	}

	/** @return string[] */
	public function hosts(): array {
		return array_keys( $this->hosts );
	}

	public static function path_key( string $url ): string {
		return rtrim( rawurldecode( preg_replace( '~^(\w+:)?//[^/?]*|[?#].*~s', '', $url ) ), '/' );
	}

	/** WordPress finds a post or a term by its slug in any letter case. A file's name has only one. */
	public static function fold( string $key ): string {
		$can_fold = function_exists( 'mb_strtolower' ) && preg_match( '/[^\x00-\x7f]/u', $key );
		return $can_fold ? mb_strtolower( $key, 'UTF-8' ) : strtolower( $key );
	}

	/** @param string $path Within the uploads folder. */
	public static function file_key( string $path ): string {
		return "file:$path";
	}

	/** @return array<string, true> */
	public function in( string $text ): array {
		$keys = array();
		$text = self::decode( $text );
		preg_replace_callback(
			$this->pattern,
			function ( array $found ) use ( &$keys ): string {
				$keys += array_fill_keys( $this->keys( self::host_key( $found[1] ), $found[2], $found[3] ?? '' ), true );
				return '';
			},
			$text
		);
		return $keys;
	}

	/** @return string[] */
	private function keys( string $host, string $path, string $query ): array {
		$is_own = '' === $host || isset( $this->hosts[ $host ] );
		$keys   = array();
		foreach ( self::readings( $path ) as $reading ) {
			$file = $this->upload( $reading );
			if ( null === $file ) {
				$keys[] = $is_own ? self::fold( $reading ) : '';
			} elseif ( $is_own || $this->may_serve_uploads( $host, $reading ) ) {
				$keys[] = self::file_key( $file );
			}
		}
		return $is_own && '' !== $query ? array_merge( $keys, $this->query_keys( $path, $query ) ) : $keys;
	}

	/** @return string[] WordPress's own arguments count only at the home page. */
	private function query_keys( string $path, string $query ): array {
		$is_home = preg_match( '~^(' . preg_quote( $this->home, '~' ) . ')?(/[a-z]{2})?(/|/index\.php)?$~D', $path );
		$keys    = array();
		foreach ( preg_split( '/[&;]/', $query ) as $pair ) {
			list( $name, $value ) = explode( '=', "$pair=" );
			if ( in_array( $name, Integrations::data()->post_arguments, true ) ) {
				$keys[] = '?p=' . (int) $value;
			} elseif ( $is_home ) {
				$keys[] = '?' . self::fold( rtrim( $pair, '.' ) );
			}
		}
		return $keys;
	}

	/** @return string[] The path, and what it is without the punctuation of a sentence or the endings that show the same page. */
	private static function readings( string $path ): array {
		$paths = array( rtrim( $path, './' ) );
		if ( preg_match( '~^(.+?)(?![\x00-\x7f])[\p{P}\p{Z}]~u', $path, $cut ) ) {
			$paths[] = rtrim( $cut[1], './' );
		}
		if ( preg_match( '~^(.+)/(feed|embed|amp|page/\d+)$~D', $paths[0], $cut ) ) {
			$paths[] = $cut[1];
		}
		return $paths;
	}

	/** The path within the uploads folder, which is all that some plugins store. */
	private function upload( string $path ): ?string {
		$start = strpos( $path, $this->uploads );
		if ( false !== $start && ( '/' !== $this->uploads || preg_match( '/\.\w+$/D', $path ) ) ) {
			return substr( $path, $start + strlen( $this->uploads ) );
		}
		return preg_match( '~^/?' . self::IN_UPLOADS . '(' . self::MONTH . '[^/]+\.\w+)$~D', $path, $found ) ? $found[1] : null;
	}

	/** A CDN is a subdomain of the site, or has the site's host in its path. */
	private function may_serve_uploads( string $host, string $path ): bool {
		foreach ( array_keys( $this->hosts ) as $own ) {
			if ( substr( $host, -strlen( ".$own" ) ) === ".$own" || false !== strpos( $path, "/$own/" ) ) {
				return true;
			}
		}
		return false;
	}

	private static function host_key( string $host ): string {
		return '' === $host ? '' : preg_replace( '/^www\.|:(80|443)$/D', '', strtolower( $host ) );
	}

	/** Undoes JSON's, HTML's and URLs' escapes. An address inside a query has been encoded twice. */
	private static function decode( string $text ): string {
		if ( false !== strpos( $text, '\\' ) ) {
			$unescape = static fn( array $run ): string => (string) json_decode( '"' . preg_replace( '/\\\\+/', '\\\\', $run[0] ) . '"' );
			$text     = preg_replace_callback( '/(?:\\\\++u[0-9a-f]{4}){1,200}/i', $unescape, $text );
			$text     = preg_replace( array( '~\\\\++/~', '/\\\\++[nrt]/' ), array( '/', ' ' ), $text );
		}
		$text = false === strpos( $text, '&#' ) ? $text : html_entity_decode( $text );
		return false === strpos( $text, '%' ) ? $text : rawurldecode( rawurldecode( $text ) );
	}
}
