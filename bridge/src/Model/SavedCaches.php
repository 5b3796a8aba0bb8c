<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/**
 * The caches that plugins drop when something is saved, and which a restore of that save must drop too. The log names each by
 * its transient's name, or as option:NAME or meta:POST:KEY.
 */
final class SavedCaches {
	/** A shorter value is more likely a setting about a cache. */
	private const SHORTEST_BYTES = 16;

	/** For an option or meta that a hook deletes. That alone proves nothing: plugins also delete the settings that a form left out. */
	public static function is_name( string $name ): bool {
		return preg_match( '/(^|[_-])(cached[_-]|cached?([_-](html|output|data|v?\d+|[0-9a-f]{32}))?$)/Di', $name )
			&& ! preg_match( '/(^|[_-])(no|not|dont|never|disable|exclude|bypass|skip)/i', $name );
	}

	public static function is_row( array $row ): bool {
		$name = (string) ( $row['option_name'] ?? $row['meta_key'] ?? '' );
		return self::is_name( $name ) && self::is_value( $row['option_value'] ?? $row['meta_value'] ?? '' );
	}

	public static function drop( string $name ): void {
		if ( preg_match( '/^option:(.+)$/sD', $name, $found ) ) {
			self::is_value( get_option( $found[1] ) ) && delete_option( $found[1] );
		} elseif ( preg_match( '/^meta:(\d+):(.+)$/sD', $name, $found ) ) {
			self::is_value( get_post_meta( (int) $found[1], $found[2], true ) ) && delete_metadata( 'post', (int) $found[1], wp_slash( $found[2] ) );
		} else {
			delete_transient( $name );
		}
	}

	/** @param mixed $value */
	private static function is_value( $value ): bool {
		return strlen( is_string( $value ) ? $value : serialize( $value ) ) >= self::SHORTEST_BYTES;
	}
}
