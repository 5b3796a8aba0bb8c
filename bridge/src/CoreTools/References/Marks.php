<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\References;

/**
 * What stands in a portable value for an id or an address: a position in the list of references, or in that of addresses.
 * An id's mark is itself a number, so JSON and serialized data keep their types.
 */
final class Marks {
	public const PREFIX = '918273645';
	/** An address's mark ends with its spelling: the number of backslashes before each slash, or e where it is URL-encoded. */
	public const ADDRESS = '/x' . self::PREFIX . '(\d{6})(\d|e)x/';
	public const ID      = '/(?<![\dx])' . self::PREFIX . '(\d{6})(?!\d)/';

	public static function id( int $position ): string {
		return sprintf( '%s%06d', self::PREFIX, $position );
	}

	public static function address( int $position, string $spelling ): string {
		return 'x' . self::id( $position ) . "{$spelling}x";
	}

	/** @return array<string, string> This site's addresses, by the names that portable addresses start from. The most particular is first. */
	public static function bases(): array {
		return array_map( 'untrailingslashit', array( 'uploads' => wp_get_upload_dir()['baseurl'], 'home' => get_option( 'home' ), 'site' => site_url() ) );
	}
}
