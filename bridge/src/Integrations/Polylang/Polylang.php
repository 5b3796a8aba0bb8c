<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Polylang;

use RespiraTui\CoreTools\References\Portable;
use RespiraTui\CoreTools\References\Rules;
use RespiraTui\Model\AddsArguments;
use RespiraTui\Model\BaseIntegration;
use RespiraTui\Model\KnowsLanguages;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\OwnsFields;
use RespiraTui\Model\PluginData;

/** Polylang. Until a site has a language, it does nothing. */
final class Polylang extends BaseIntegration implements AddsArguments, KnowsLanguages, OwnsFields, Portable {
	private const TAXONOMIES = array( 'language', 'term_language', 'post_translations', 'term_translations' );

	public function name(): string {
		return 'polylang';
	}

	public function label(): string {
		return 'Polylang';
	}

	public function is_active(): bool {
		return defined( 'POLYLANG_VERSION' );
	}

	public function describe( PluginData $data ): void {
		// It limits every query to one language, unless the query says otherwise.
		$data->query_vars( array( 'lang' => '' ) );
		$data->string_translations( '_pll_strings_translations' );
	}

	public function tools(): array {
		return Languages::slugs() ? TranslationTools::tools() : array();
	}

	public function arguments( string $kind ): array {
		return Languages::slugs() ? array( 'language' => new LanguageArgument( $kind ) ) : array();
	}

	public function language_of( int $post_id ): string {
		return Languages::slugs() ? Languages::of( 'post', $post_id ) : '';
	}

	public function instead_of( string $kind, string $subtype, ?int $id, string $field, $value ): ?string {
		if ( 'term' === $kind && in_array( $subtype, self::TAXONOMIES, true ) ) {
			return 'Change languages in wp-admin, and link translations with respira_create_translation.';
		}
		return array( 'taxonomies.language' => 'Use "language".', 'taxonomies.post_translations' => 'Use respira_create_translation.' )[ $field ] ?? null;
	}

	public function portability( Rules $rules ): void {
		// It rewrites all of a language's strings whenever one setting, such as the site's title, changes.
		$rules->left_behind['_pll_strings_translations'] = "Polylang's string translations";
		$rules->slug_prefixes['term_language']           = 'pll_';
		foreach ( Languages::slugs() ? array( 'post' => 'language', 'term' => 'term_language' ) : array() as $kind => $taxonomy ) {
			$language = static fn( int $term ): string => preg_replace( '/^pll_/', '', get_term( $term )->slug );

			$rules->identifying_taxonomies[]          = $taxonomy;
			$rules->term_writers[ $taxonomy ]         = static fn( int $id, int $term ) => PLL()->model->$kind->set_language( $id, $language( $term ) );
			$rules->records[ "{$kind}_translations" ] = new TranslationRecord( $kind );
		}
	}

	public function rebuild( array $objects ): void {
		if ( ! Languages::slugs() ) {
			return;
		}
		foreach ( array( 'post', 'term' ) as $kind ) {
			TranslationLinks::repair( $kind, ObjectId::numbers( $kind, $objects ) );
		}
		// The list of languages holds each one's front page and its number of posts.
		PLL()->model->clean_languages_cache();
	}
}
