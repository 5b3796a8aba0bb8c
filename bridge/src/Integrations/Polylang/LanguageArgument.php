<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Polylang;

use Closure;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\ReadableArgument;
use RespiraTui\Model\ScopeArgument;
use RespiraTui\Schema\Schema;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Refusal;
use stdClass;

/** The `language` of a post or a term. */
final class LanguageArgument implements ReadableArgument, ScopeArgument {
	private string $kind;

	public function __construct( string $kind ) {
		$this->kind = $kind;
	}

	public function schema(): stdClass {
		return Schema::text( 'Its language, by code, locale or name.', array( 'examples' => Languages::slugs() ) );
	}

	public function result_schema(): ?stdClass {
		return Schema::text( 'Its language\'s code; empty for none.' );
	}

	public function read( string $subtype, int $id ): string {
		return Languages::of( $this->kind, $id );
	}

	public function plan( string $subtype, ?int $id, $value ): array {
		if ( '' === $value ) {
			return array();
		}
		$old   = $id ? $this->read( $subtype, $id ) : '';
		$new   = Languages::named( $value )->slug;
		$other = $id && $old !== $new ? Languages::translations( $this->kind, $id )[ $new ] ?? null : null;
		if ( $other ) {
			$message = 'Its translation ' . Labels::object( (string) ObjectId::of( $this->kind, $other ) ) . " is already in the language $new.";
			throw new Refusal( 'respira_translation_exists', $message, 409, '', array( 'id' => $other ) );
		}
		return array( 'language' => array( $old ?: null, $new ) );
	}

	public function write( string $subtype, int $id, $value ): void {
		if ( '' === $value || ! PLL()->model->{$this->kind}->set_language( $id, Languages::named( $value ) ) || 'term' === $this->kind ) {
			return;
		}
		// On this hook Polylang swaps each term for its translation.
		foreach ( array_filter( get_object_taxonomies( $subtype ), 'pll_is_translated_taxonomy' ) as $taxonomy ) {
			wp_set_object_terms( $id, wp_get_object_terms( $id, $taxonomy, array( 'fields' => 'ids' ) ), $taxonomy );
		}
	}

	public function scope_for( string $subtype, ?int $id, array $args ): ?string {
		$given = $args['language'] ?? '';
		if ( '' !== $given ) {
			Languages::require_translated( $this->kind, $subtype );
		} elseif ( ! Languages::translates( $this->kind, $subtype ) ) {
			return null;
		}
		$parent = $args['post_parent'] ?? $args['parent'] ?? 0;
		$above  = $parent ? Languages::of( $this->kind, $parent ) : '';
		if ( '' !== $given ) {
			$language = Languages::named( $given )->slug;
		} else {
			$language = $id ? $this->read( $subtype, $id ) : ( $above ?: self::of_terms( $args ) ?: (string) pll_default_language() );
		}
		// Polylang would put it under the parent's translation, or under none.
		if ( $above && $language && $above !== $language && ( ! $id || $this->parent_of( $id ) !== $parent ) ) {
			$message = 'The parent, ' . Labels::object( (string) ObjectId::of( $this->kind, $parent ) ) . ", is in the language $above, not $language.";
			throw new Refusal( 'respira_language_mismatch', $message, 400, 'respira_get_translations gives its translations.' );
		}
		return $language ?: null;
	}

	public function admits( string $scope, string $kind, int $id ): bool {
		return in_array( Languages::of( $kind, $id ), array( $scope, '' ), true );
	}

	public function query_vars( string $subtype, string $value ): array {
		Languages::require_translated( $this->kind, $subtype );
		return array( 'lang' => Languages::named( $value )->slug );
	}

	/** As on wp-admin's edit screens, which have the language of what they edit. */
	public function within( string $scope, Closure $work ) {
		$polylang = PLL();
		$outer    = array( $polylang->curlang ?? null, $polylang->pref_lang ?? null );
		$language = $polylang->model->get_language( $scope );
		$parent   = 0;
		$filters  = array(
			// Polylang gives a term whose name another language has a slug of its own, if it is told these two.
			'pll_inserted_term_language' => static fn() => $language,
			'pll_inserted_term_parent'   => static function () use ( &$parent ): int {
				return $parent;
			},
			'pre_insert_term'            => static function ( $name, $taxonomy, $columns = array() ) use ( &$parent ) {
				$parent = (int) ( $columns['parent'] ?? 0 );
				return $name;
			},
		);

		$polylang->curlang   = $language;
		$polylang->pref_lang = $language;
		array_walk( $filters, static fn( Closure $filter, string $hook ): bool => add_filter( $hook, $filter, 20, 3 ) );
		try {
			return $work();
		} catch ( Refusal $refusal ) {
			if ( 'respira_term_not_found' === $refusal->name ) {
				$refusal->hint = trim( "Only terms in the language $scope count here. $refusal->hint" );
			}
			throw $refusal;
		} finally {
			array_walk( $filters, static fn( Closure $filter, string $hook ): bool => remove_filter( $hook, $filter, 20 ) );
			list( $polylang->curlang, $polylang->pref_lang ) = $outer;
		}
	}

	private function parent_of( int $id ): int {
		return (int) ( 'post' === $this->kind ? wp_get_post_parent_id( $id ) : get_term( $id )->parent ?? 0 );
	}

	/** The language of the first term that a new post is given by id. */
	private static function of_terms( array $args ): string {
		$terms = array_merge( $args['categories'] ?? array(), $args['tags'] ?? array(), ...array_values( (array) ( $args['taxonomies'] ?? array() ) ) );
		return (string) current( array_filter( array_map( static fn( int $id ): string => Languages::of( 'term', $id ), array_filter( $terms, 'is_int' ) ) ) );
	}
}
