<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Usage;

use RespiraTui\Model\Integrations;

/** Reads the names by which shortcodes pick posts and terms, such as a SKU or a category's slug, as keys that can be compared. */
final class ShortcodeNames {
	/** @param string $holder Where objects keep the name: "meta:KEY" for posts, "slug:TAXONOMY" for terms. */
	public static function key( string $holder, string $name ): string {
		return "$holder=" . Addresses::fold( trim( $name ) );
	}

	/** @return string[] The meta keys that hold such names. */
	public static function meta_keys(): array {
		return preg_filter( '/^meta:/', '', array_keys( Integrations::data()->shortcode_names ) );
	}

	/** What every use of such a name holds. Null where no shortcode takes it. */
	public static function mark( string $holder ): ?string {
		return Integrations::data()->shortcode_names[ $holder ]['attribute'] ?? null;
	}

	/** @return string[] */
	public static function in( string $text ): array {
		$keys = array();
		foreach ( false === strpos( $text, '[' ) ? array() : Integrations::data()->shortcode_names as $holder => $use ) {
			$tags = implode( '|', array_map( 'preg_quote', $use['tags'] ) );
			// Inside JSON, quotes and slashes are escaped.
			$value = '(?|\\\\*+"([^"]*+)|\'([^\']*+)|([^\s\]]++))';
			preg_match_all( "/\\[(?:$tags)\\s(?:[^\\]]{0,500}?\\s)?{$use['attribute']}s?=$value/", $text, $found );
			foreach ( $found[1] as $list ) {
				foreach ( explode( ',', rtrim( $list, '\\' ) ) as $name ) {
					$keys[] = self::key( $holder, json_decode( "\"$name\"" ) ?? $name );
				}
			}
		}
		return $keys;
	}
}
