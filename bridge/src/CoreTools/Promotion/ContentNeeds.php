<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use RespiraTui\CoreTools\References\Rules;
use WP_Block_Type_Registry;

/** Shortcodes, blocks that PHP draws and a builder's widgets show only on a site that has their plugin or theme. */
final class ContentNeeds {

	/** @return string[][] On the source: the kind and name of each that the session brought into a part. */
	public static function of( array $part ): array {
		$needs = array();
		foreach ( self::kinds() as $kind => list( $key, $pattern, $is_known ) ) {
			$names = static fn( array $texts ): array => preg_match_all( $pattern, implode( ' ', $texts ), $found ) ? array_unique( $found[1] ) : array();
			$field = null === $key ? $part['columns']['post_content'] ?? null : $part['meta'][ $key ] ?? null;
			$sides = array_map( $names, $field ?? array( array(), array() ) );
			foreach ( array_filter( array_diff( $sides[1], $sides[0] ), $is_known ) as $name ) {
				// Any other block keeps its HTML in the content.
				if ( 'block' !== $kind || WP_Block_Type_Registry::get_instance()->get_registered( $name )->is_dynamic() ) {
					$needs[] = array( $kind, $name );
				}
			}
		}
		return $needs;
	}

	/** On the target. */
	public static function is_lacking( string $kind, string $name ): bool {
		$is_known = self::kinds()[ $kind ][2] ?? null;
		return $is_known && ! $is_known( $name );
	}

	/** In the form of `Rules::$elements`, with null for the post's content. */
	private static function kinds(): array {
		return array(
			'shortcode' => array( null, '~(?<!\[)\[([\w-]++)[\s\]/]~', 'shortcode_exists' ),
			'block'     => array( null, '~<!--\s+wp:([\w-]++/[\w-]++)~', array( WP_Block_Type_Registry::get_instance(), 'is_registered' ) ),
		) + Rules::get()->elements;
	}
}
