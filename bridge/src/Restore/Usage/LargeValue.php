<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Usage;

use Closure;
use Generator;

/** Decodes JSON or serialized data that is too large to hold whole. It keeps only the branches that hold a number which is looked for. */
final class LargeValue {
	private const DEEPEST = 512;
	private const OPEN    = 0;
	private const CLOSE   = 1;
	private const SCALAR  = 2;

	/**
	 * @param Closure(string): bool $is_wanted Asked of each scalar.
	 * @return array What is left. Broken data gives what was read up to the fault.
	 */
	public static function pruned( string $text, Closure $is_wanted ): array {
		$tokens = ':' === $text[1] ? self::serialized( $text ) : self::json( $text );
		$outer  = array();
		$level  = array( 'key' => 0, 'members' => array(), 'is_kept' => false );
		foreach ( $tokens as list( $kind, $key, $value ) ) {
			if ( self::OPEN === $kind ) {
				if ( count( $outer ) > self::DEEPEST ) {
					break;
				}
				$outer[] = $level;
				$level   = array( 'key' => $key, 'members' => array(), 'is_kept' => false );
			} elseif ( self::SCALAR === $kind ) {
				$is_kept = $is_wanted( $value );
				// A named member may say what the number beside it is.
				if ( $is_kept || is_string( $key ) ) {
					self::put( $level, $key, $value, $is_kept );
				}
			} elseif ( self::CLOSE === $kind && $outer ) {
				self::close( $level, $outer );
			}
		}
		while ( $outer ) {
			self::close( $level, $outer );
		}
		return $level['members'][0] ?? array();
	}

	private static function close( array &$level, array &$outer ): void {
		$inner = $level;
		$level = array_pop( $outer );
		if ( $inner['is_kept'] ) {
			self::put( $level, $inner['key'], $inner['members'], true );
		}
	}

	/**
	 * @param int|string|null $key
	 * @param mixed           $value
	 */
	private static function put( array &$level, $key, $value, bool $is_kept ): void {
		$level['members'][ $key ?? count( $level['members'] ) ] = $value;

		$level['is_kept'] = $level['is_kept'] || $is_kept;
	}

	/** @return Generator<array{int, ?string, string}> */
	private static function json( string $text ): Generator {
		$key = null;
		for ( $at = 0, $end = strlen( $text ); $at < $end; $at += $length + strspn( $text, " \t\r\n,:", $at + $length ) ) {
			$length = 1;
			if ( '{' === $text[ $at ] || '[' === $text[ $at ] ) {
				yield array( self::OPEN, $key, '' );
			} elseif ( '}' === $text[ $at ] || ']' === $text[ $at ] ) {
				yield array( self::CLOSE, null, '' );
			} elseif ( '"' !== $text[ $at ] ) {
				$length = max( 1, strcspn( $text, " \t\r\n,]}", $at ) );
				$word   = substr( $text, $at, $length );
				yield array( self::SCALAR, $key, 'null' === $word || 'false' === $word ? '' : $word );
			} else {
				$length = self::string_length( $text, $at );
				$string = (string) json_decode( substr( $text, $at, $length ) );
				if ( ':' === ( $text[ $at + $length + strspn( $text, " \t\r\n", $at + $length ) ] ?? '' ) ) {
					$key = $string;
					continue;
				}
				yield array( self::SCALAR, $key, $string );
			}
			$key = null;
		}
	}

	/** With both of its quotes. */
	private static function string_length( string $text, int $start ): int {
		$at = $start + 1 + strcspn( $text, '"\\', $start + 1 );
		while ( '\\' === ( $text[ $at ] ?? '' ) ) {
			$at += 2 + (int) strcspn( $text, '"\\', min( $at + 2, strlen( $text ) ) );
		}
		return min( $at + 1, strlen( $text ) ) - $start;
	}

	/** @return Generator<array{int, int|string|null, string}> */
	private static function serialized( string $text ): Generator {
		$pattern = '/\G(?:(a:\d+:\{|O:\d+:"[^"]*+":\d+:\{)|(\})|([sE]):(\d+):"|C:\d+:"[^"]*+":(\d+):\{|[idbrR]:([^;]*+);|N;)/';
		$at      = 0;
		$key     = 0;
		while ( $at < strlen( $text ) && preg_match( $pattern, $text, $found, 0, $at ) ) {
			$found += array_fill( 0, 7, '' );
			$at    += strlen( $found[0] );
			$value  = 'i' === $found[0][0] ? (int) $found[6] : '';
			if ( $found[3] ) {
				$value = (string) substr( $text, $at, (int) $found[4] );
				$at   += strlen( $value ) + 2;
			} elseif ( '' !== $found[5] ) {
				$at += min( (int) $found[5], strlen( $text ) ) + 1;
			}
			if ( null === $key && ! $found[2] ) {
				$key = $value;
				continue;
			}
			yield array( $found[1] ? self::OPEN : ( $found[2] ? self::CLOSE : self::SCALAR ), $key, (string) $value );
			$key = null;
		}
	}
}
