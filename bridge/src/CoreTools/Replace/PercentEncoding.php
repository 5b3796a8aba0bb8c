<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Replace;

/** Text as addresses spell it: `/caf%C3%A9/`, or a whole address inside another, as in `?u=https%3A%2F%2F`. */
final class PercentEncoding {
	/** One character. Page builders encode JSON, whose slashes have a backslash. */
	public const CHARACTER = '(?i:%5C%2F|%[2-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f])+)';
	/** These are encoded only where the text is one part of another address. */
	private const DELIMITER = '(?i:%(?:2[36F]|3[ADF]|40|5C))';

	public static function is_nested( string $text ): bool {
		return (bool) preg_match( '/' . self::DELIMITER . '/', $text );
	}

	/**
	 * A replacement, encoded as far as the match and its neighbours are.
	 *
	 * @param bool $is_address Whether the replacement's slashes and the like are delimiters, and not words' punctuation.
	 */
	public static function like( string $new, string $before, string $matched, string $after, bool $is_address ): string {
		$around = substr( $before, -3 ) . $matched . substr( $after, 0, 3 );
		if ( ! preg_match( '/' . self::CHARACTER . '/', $around ) ) {
			return $new;
		}
		if ( ! $is_address ) {
			return rawurlencode( $new );
		}
		$encode = static fn( array $found ): string => rawurlencode( $found[0] );
		if ( ! self::is_nested( $around ) ) {
			return preg_replace_callback( '/[^!-~]/', $encode, $new );
		}
		$bare = preg_replace( '/[^\/:@#?&=]/', '', $matched );
		return preg_replace_callback( '/[^\w' . preg_quote( $bare, '/' ) . ']/', $encode, rawurldecode( $new ) );
	}
}
