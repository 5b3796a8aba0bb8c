<?php
declare( strict_types=1 );

namespace RespiraTui\Storage;

/** Reads a stored option or meta value without waking any object inside it. */
final class Serialized {
	/** @return mixed The text itself where it is not serialized, or is broken. */
	public static function read( string $text ) {
		// phpcs:ignore Generic.PHP.NoSilencedErrors -- unserialize reports broken data only as a warning.
		$value = is_serialized( $text ) ? @unserialize( $text, array( 'allowed_classes' => false ) ) : $text;
		return false === $value && 'b:0;' !== $text ? $text : $value;
	}

	/** Null where the text is not a serialized array. */
	public static function read_array( ?string $text ): ?array {
		$value = self::read( (string) $text );
		return is_array( $value ) ? $value : null;
	}
}
