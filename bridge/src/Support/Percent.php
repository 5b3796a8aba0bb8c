<?php
declare( strict_types=1 );

namespace RespiraTui\Support;

/** WordPress takes the %10 of "%100 Pamuk" for an escape in an address. It drops that from a name, and leaves it in a slug that then leads nowhere. */
final class Percent {
	/** A noncharacter, which stands for % while WordPress filters a text. */
	private const STAND_IN = "\u{fdd0}";

	public static function is_in( string $text ): bool {
		return (bool) preg_match( '/%[\da-f]{2}/i', $text );
	}

	public static function hide( string $text ): string {
		return str_replace( '%', self::STAND_IN, $text );
	}

	public static function show( string $text ): string {
		return str_replace( self::STAND_IN, '%', $text );
	}

	/** A title's slug. The escapes that WordPress itself puts in one, for letters past ASCII, stay. */
	public static function slug( string $title ): string {
		$is_letters = static fn( string $escapes ): bool => '%' !== $escapes && preg_match( '//u', rawurldecode( $escapes ) );
		$read       = static fn( array $found ): string => $is_letters( $found[0] ) ? $found[0] : strtr( $found[0], '%', ' ' );
		return sanitize_title( preg_replace_callback( '/(?:%[89a-f][\da-f])++|%(?=[\da-f]{2})/i', $read, $title ) );
	}
}
