<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Polylang;

use PLL_Language;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;

/** Polylang's languages, and the same questions for posts and for terms. */
final class Languages {
	/** @return string[] */
	public static function slugs(): array {
		return function_exists( 'PLL' ) && isset( $GLOBALS['polylang'] ) ? array_values( pll_languages_list() ) : array();
	}

	/** @param string $given A code such as fr, a locale or a name. */
	public static function named( string $given ): PLL_Language {
		$plain = static fn( string $text ): string => mb_strtolower( strtr( trim( $text ), '-', '_' ) );
		foreach ( array( 'slug', 'locale', 'name' ) as $key ) {
			$found = array_filter( PLL()->model->get_languages_list(), static fn( PLL_Language $one ): bool => $plain( $one->$key ) === $plain( $given ) );
			if ( 1 === count( $found ) ) {
				return reset( $found );
			}
		}
		throw new Refusal( 'respira_language_not_found', "The site has no language \"$given\".", 400, Suggest::hint( $given, self::slugs() ) );
	}

	public static function translates( string $kind, string $subtype ): bool {
		return 'post' === $kind ? pll_is_translated_post_type( $subtype ) : pll_is_translated_taxonomy( $subtype );
	}

	public static function require_translated( string $kind, string $subtype ): void {
		if ( ! self::translates( $kind, $subtype ) ) {
			throw new Refusal( 'respira_not_translated', "Polylang does not translate $subtype.", 400, 'Turn that on in Languages > Settings.' );
		}
	}

	/** Empty where it has none. */
	public static function of( string $kind, int $id ): string {
		return self::translates( $kind, get_object_subtype( $kind, $id ) ) ? PLL()->model->$kind->get_language( $id )->slug ?? '' : '';
	}

	/** @return array<string, int> By language, with the object itself. */
	public static function translations( string $kind, int $id ): array {
		$exists = static fn( int $one ): bool => '' !== get_object_subtype( $kind, $one );
		return array_filter( array_map( 'intval', PLL()->model->$kind->get_translations( $id ) ), $exists );
	}
}
