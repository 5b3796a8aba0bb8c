<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Redirects;

use RespiraTui\Support\Refusal;

/** The addresses that people give for a redirect, as paths from the host's root. A path is taken as one within the site. */
final class Address {
	public static function source( string $given ): string {
		$address = self::local( self::cleaned( $given, 'from' ) );
		if ( null === $address ) {
			throw self::invalid( "\"$given\" is not on this site, so the site never sees a visit to it.", 'Give its path alone, such as /old-page/.' );
		}
		if ( false !== strpos( $address, '#' ) ) {
			throw self::invalid( "A browser does not send the part of \"$given\" after #, so no redirect can match it." );
		}
		if ( preg_match( '~^/?\^|\*|\$$~', $given ) ) {
			throw self::invalid( "\"$given\" looks like a pattern, and \"from\" is one address.", 'Make redirects with patterns in wp-admin.' );
		}
		if ( preg_match( '~/(wp-admin|wp-login\.php|' . preg_quote( rest_get_url_prefix(), '~' ) . ')(/|\?|$)|[?&]rest_route=~i', $address ) ) {
			throw self::invalid( "A redirect from \"$given\" could lock people out of the site." );
		}
		return rawurldecode( $address );
	}

	public static function target( string $given ): string {
		$text = self::cleaned( $given, 'to' );
		if ( preg_match( '~^[\w-]+(\.[\w-]+)+(/|$)~', $text ) && ! self::on_host( "//$text" ) ) {
			throw self::invalid( "\"$given\" may be a path or another site.", 'Begin it with / or with https://.' );
		}
		// WordPress drops a space from the address that it sends a visitor to.
		return str_replace( ' ', '%20', self::local( $text ) ?? $text );
	}

	/** Null for an address on another host. */
	public static function local( string $address ): ?string {
		$rest = self::on_host( $address ) ?? self::on_host( "//$address" );
		if ( null !== $rest || preg_match( '~^(https?:)?//~i', $address ) ) {
			return $rest;
		}
		$path = '/' . ltrim( $address, '/' );
		return preg_match( '~^' . preg_quote( self::home(), '~' ) . '([/?#]|$)~', $path ) ? $path : self::home() . $path;
	}

	/** The path of a stored target, which is already from the host's root. */
	public static function stored( string $target ): ?string {
		return preg_match( '~^/(?!/)~', $target ) ? $target : self::on_host( $target );
	}

	/** The site's folder, such as /blog; empty at the host's root. */
	public static function home(): string {
		return rtrim( (string) wp_parse_url( get_option( 'home' ), PHP_URL_PATH ), '/' );
	}

	public static function full( string $address ): string {
		return preg_match( '~^/(?!/)~', $address ) ? preg_replace( '~(?<=[^/])/(?!/).*~', '', get_option( 'home' ) ) . $address : $address;
	}

	/** The path of an address on the site's host, with or without www. */
	private static function on_host( string $address ): ?string {
		$host = preg_replace( '~^https?://(www\.)?|/.*~i', '', get_option( 'home' ) );
		return preg_match( '~^(?:https?:)?//(?:www\.)?' . preg_quote( $host, '~' ) . '([/?#].*|)$~iD', $address, $rest ) ? '/' . ltrim( $rest[1], '/' ) : null;
	}

	private static function cleaned( string $given, string $name ): string {
		$text = preg_replace( '/^[\s\x{a0}]+|[\s\x{a0}]+$/u', '', $given );
		if ( '' === $text || strlen( $text ) > 2000 || preg_match( '~[\p{C}<>"\\\\]|^(?!https?://)[a-z][a-z0-9+-]*:(?!\d)~iu', $text ) ) {
			throw self::invalid( "\"$name\" is not an address.", 'Give a path such as /about/, or an address that begins with https://.' );
		}
		return $text;
	}

	private static function invalid( string $message, string $hint = '' ): Refusal {
		return new Refusal( 'respira_invalid_args', $message, 400, $hint );
	}
}
