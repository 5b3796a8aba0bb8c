<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Replace;

use Closure;

/** Edits to the string values of a JSON text. Keys, numbers, spacing and the other escapes stay as they are. */
final class JsonText {
	private const ESCAPE = '/\\\\(?:u[dD][89abAB]\w\w\\\\u\w{4}|u\w{4}|.)/s';

	public static function is_one( string $text ): bool {
		return preg_match( '/^\s*[[{][^"]*+"/', $text ) && null !== json_decode( $text );
	}

	/** Escapes a new string in the same style as the text's other strings, or else as PHP does. */
	public static function encoder_like( string $json ): Closure {
		$flags = preg_match( '/[\x80-\xff]/', $json ) ? JSON_UNESCAPED_UNICODE : 0;
		if ( false !== strpos( $json, '/' ) && false === strpos( $json, '\/' ) ) {
			$flags |= JSON_UNESCAPED_SLASHES;
		}
		return static fn( string $text ): string => substr( json_encode( $text, $flags ), 1, -1 );
	}

	/**
	 * @param Closure(string): string $encode
	 * @param string[]                $path   The keys that lead to the JSON.
	 */
	public static function edits( string $json, Replacer $replacer, Closure $encode, array $path, bool $in_markup ): array {
		$edits  = array();
		$length = strlen( $json );
		for ( $start = strcspn( $json, '"[]{}' ); $start < $length; $start = $end + 1 + strcspn( $json, '"[]{}', $end + 1 ) ) {
			$end = $start;
			if ( '"' !== $json[ $start ] ) {
				// Each open list or object has one place in the path, for its current key.
				'[' === $json[ $start ] || '{' === $json[ $start ] ? array_push( $path, '' ) : array_pop( $path );
				continue;
			}
			$end = self::closing_quote( $json, $start );
			$raw = substr( $json, $start + 1, $end - $start - 1 );
			if ( ':' === $json[ $end + 1 + strspn( $json, " \t\r\n", $end + 1 ) ] ) {
				$path[ count( $path ) - 1 ] = $raw;
				continue;
			}
			$keys  = $replacer->phrase->may_be_in( $raw ) ? array( $path[0], ...array_diff( array_slice( $path, 1 ), array( '' ) ) ) : null;
			$inner = $keys ? $replacer->edits( json_decode( "\"$raw\"" ), $keys, false, $in_markup ) : array();
			array_push( $edits, ...Replacer::shift( self::in_raw_bytes( $inner, $raw, $encode ), $start + 1 ) );
		}
		return $edits;
	}

	private static function closing_quote( string $json, int $start ): int {
		$end = $start + 1 + strcspn( $json, '"\\', $start + 1 );
		while ( '\\' === $json[ $end ] ) {
			$end += 2 + strcspn( $json, '"\\', $end + 2 );
		}
		return $end;
	}

	/** Converts edits to a decoded string into edits to its JSON source, where escapes take more bytes. */
	private static function in_raw_bytes( array $edits, string $raw, Closure $encode ): array {
		if ( ! $edits ) {
			return array();
		}
		preg_match_all( self::ESCAPE, $raw, $found, PREG_OFFSET_CAPTURE );
		$next   = 0;
		$excess = 0;
		$locate = static function ( int $offset ) use ( $found, &$next, &$excess ): int {
			while ( isset( $found[0][ $next ] ) && $found[0][ $next ][1] < $offset + $excess ) {
				$escape  = $found[0][ $next++ ][0];
				$excess += strlen( $escape ) - strlen( json_decode( "\"$escape\"" ) );
			}
			return $offset + $excess;
		};
		foreach ( $edits as $index => list( $offset, $length, $text ) ) {
			$start           = $locate( $offset );
			$edits[ $index ] = array( $start, $locate( $offset + $length ) - $start, $encode( $text ) );
		}
		return $edits;
	}
}
