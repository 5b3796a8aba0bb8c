<?php
declare( strict_types=1 );

namespace RespiraTui\Journal\Sql;

/** Splits SQL without regular expressions, which give up on values of several megabytes. */
final class Tokens {
	public const WORD   = 'word';
	public const NAME   = 'name';
	public const TEXT   = 'text';
	public const SYMBOL = 'symbol';

	/** A token is a list of these, which is quicker to make than an object. A word is spelt in capitals, and what is quoted as nothing. */
	public const KIND     = 0;
	public const SPELLING = 1;
	public const START    = 2;
	public const END      = 3;

	private const SPACE      = " \t\r\n";
	private const WORD_BYTES = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$';
	private const ESCAPES    = array( '0' => "\0", 'b' => "\x08", 'n' => "\n", 'r' => "\r", 't' => "\t", 'Z' => "\x1a", '%' => '\%', '_' => '\_' );

	/** @return array<array{string, string, int, int}> */
	public static function split( string $sql, int $most = PHP_INT_MAX ): array {
		$tokens = array();
		$length = strlen( $sql );
		$at     = strspn( $sql, self::SPACE );
		while ( $at < $length && count( $tokens ) < $most ) {
			$byte = $sql[ $at ];
			$end  = $at + strspn( $sql, self::WORD_BYTES, $at );
			// A name may have letters beyond ASCII, too many to list.
			while ( $end < $length && $sql[ $end ] > "\x7f" ) {
				$end += 1 + strspn( $sql, self::WORD_BYTES, $end + 1 );
			}
			if ( $end > $at ) {
				$tokens[] = array( self::WORD, strtoupper( substr( $sql, $at, $end - $at ) ), $at, $end );
			} elseif ( "'" === $byte || '"' === $byte || '`' === $byte ) {
				$end      = self::closing_quote( $sql, $at, $byte );
				$tokens[] = array( '`' === $byte ? self::NAME : self::TEXT, '', $at, $end );
			} elseif ( '#' === $byte || ( '-' === $byte && '--' === rtrim( substr( $sql, $at, 3 ) ) ) ) {
				$end = $at + strcspn( $sql, "\n", $at );
			} elseif ( '/' === $byte && '/*' === substr( $sql, $at, 2 ) && '/*!' !== substr( $sql, $at, 3 ) && '/*M!' !== substr( $sql, $at, 4 ) ) {
				$end = ( strpos( $sql, '*/', $at + 2 ) ?: $length - 2 ) + 2;
			} else {
				$tokens[] = array( self::SYMBOL, $byte, $at, ++$end );
			}
			$at = $end + strspn( $sql, self::SPACE, $end );
		}
		return $tokens;
	}

	/** A word as it was written, or what stands between a token's quotes. */
	public static function value( string $sql, array $token ): string {
		list( $kind, , $start, $end ) = $token;
		if ( self::TEXT !== $kind && self::NAME !== $kind ) {
			return substr( $sql, $start, $end - $start );
		}
		$quote = $sql[ $start ];
		$inner = substr( $sql, $start + 1, $end - $start - 2 );
		if ( self::NAME === $kind || false === strpos( $inner, '\\' ) ) {
			return str_replace( $quote . $quote, $quote, $inner );
		}
		return strtr( $inner, self::escapes() + array( $quote . $quote => $quote ) );
	}

	/** @return array<string, string> A backslash before any other byte only drops out. */
	private static function escapes(): array {
		static $escapes = array();
		for ( $byte = count( $escapes ); $byte < 256; $byte++ ) {
			$escapes[ '\\' . chr( $byte ) ] = self::ESCAPES[ chr( $byte ) ] ?? chr( $byte );
		}
		return $escapes;
	}

	private static function closing_quote( string $sql, int $at, string $quote ): int {
		$stops  = '`' === $quote ? $quote : "$quote\\";
		$length = strlen( $sql );
		for ( ++$at; $at < $length; $at += 2 ) {
			$at += strcspn( $sql, $stops, $at );
			if ( $quote === ( $sql[ $at ] ?? '' ) && $quote !== ( $sql[ $at + 1 ] ?? '' ) ) {
				return $at + 1;
			}
		}
		return $length;
	}
}
