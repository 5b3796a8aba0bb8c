<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use WP_Block_Type_Registry;

/** Shortcodes, and blocks that PHP draws, show only on a site that has their plugin or theme. */
final class ContentNeeds {
	private const NAMES = array( 'shortcode' => '~(?<!\[)\[([\w-]++)[\s\]/]~', 'block' => '~<!--\s+wp:([\w-]++/[\w-]++)~' );

	/** @return string[][] On the source: the kind and name of each that the session brought into a part. */
	public static function of( array $part ): array {
		$needs = array();
		foreach ( self::NAMES as $kind => $pattern ) {
			$names = static fn( array $texts ): array => preg_match_all( $pattern, implode( ' ', $texts ), $found ) ? array_unique( $found[1] ) : array();
			$sides = array_map( $names, $part['columns']['post_content'] ?? array( array(), array() ) );
			foreach ( array_diff( $sides[1], $sides[0] ) as $name ) {
				$needs[] = self::is_drawn( $kind, $name ) ? array( $kind, $name ) : null;
			}
		}
		return array_values( array_filter( $needs ) );
	}

	/** On the target. */
	public static function is_lacking( string $kind, string $name ): bool {
		return 'shortcode' === $kind ? ! shortcode_exists( $name ) : 'block' === $kind && ! WP_Block_Type_Registry::get_instance()->is_registered( $name );
	}

	private static function is_drawn( string $kind, string $name ): bool {
		return 'shortcode' === $kind ? shortcode_exists( $name ) : ! empty( WP_Block_Type_Registry::get_instance()->get_registered( $name )->render_callback );
	}
}
