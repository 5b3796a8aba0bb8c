<?php
declare( strict_types=1 );

namespace RespiraTui\Support;

/** Reads a stored option or meta value without creating any object in it, so no __wakeup() runs. */
final class Serialized {
	/** @return mixed The text itself where it is not serialized, or is broken. */
	public static function read( string $text ) {
		// phpcs:ignore Generic.PHP.NoSilencedErrors -- unserialize reports broken data only as a warning.
		$value = is_serialized( $text ) ? @unserialize( $text, array( 'allowed_classes' => false ) ) : $text;
		return false === $value && 'b:0;' !== $text ? $text : $value;
	}

	/** @return mixed The value, to be stored again. One that holds an object of any class but stdClass is refused. */
	public static function read_plain( string $text ) {
		// phpcs:ignore Generic.PHP.NoSilencedErrors -- As above.
		$value = is_serialized( $text ) ? @unserialize( $text, array( 'allowed_classes' => array( 'stdClass' ) ) ) : $text;
		$frame = is_serialized( $text ) ? self::map_strings( $text, static fn(): string => '' ) : '';
		if ( preg_match( '/(?:^|[;{}])(?:[OCE]:\+?\d+:"(?!stdClass")|[rRS]:)/', $frame ) ) {
			throw new Refusal( 'respira_holds_objects', 'The value holds PHP objects, which cannot be copied safely.' );
		}
		return false === $value && 'b:0;' !== $text ? $text : $value;
	}

	/**
	 * Changes each string in a serialized value, and its length with it. Any other text is changed whole.
	 *
	 * @param callable(string): string $change
	 */
	public static function map_strings( string $text, callable $change ): string {
		if ( ! is_serialized( $text ) ) {
			return $change( $text );
		}
		$changed = '';
		$at      = 0;
		// C: starts an object in a custom format, which is skipped.
		while ( preg_match( '/s:(\d+):"|C:\d+:"[^"]*":(\d+):\{/', $text, $header, PREG_OFFSET_CAPTURE, $at ) ) {
			$start  = $header[0][1] + strlen( $header[0][0] );
			$length = (int) end( $header )[0];
			if ( $length > strlen( $text ) - $start ) {
				return $text;
			}
			$inner    = isset( $header[2] ) ? null : self::map_strings( substr( $text, $start, $length ), $change );
			$changed .= null === $inner
				? substr( $text, $at, $start + $length - $at )
				: substr( $text, $at, $header[0][1] - $at ) . 's:' . strlen( $inner ) . ':"' . $inner;
			$at       = $start + $length;
		}
		return $changed . substr( $text, $at );
	}

	/** Null where the text is not a serialized array. */
	public static function read_array( ?string $text ): ?array {
		$value = self::read( (string) $text );
		return is_array( $value ) ? $value : null;
	}
}
