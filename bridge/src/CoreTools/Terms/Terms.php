<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Terms;

use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use RespiraTui\Tools\StepContext;
use stdClass;
use WP_Taxonomy;
use WP_Term;

/** Finds taxonomies and terms, and gives terms as results. */
final class Terms {
	/** @return string[] The taxonomies that classify content, without WordPress's internal ones. */
	public static function taxonomies(): array {
		return array_merge( array( 'category', 'post_tag' ), array_keys( get_taxonomies( array( '_builtin' => false ) ) ) );
	}

	public static function taxonomy( string $name ): WP_Taxonomy {
		if ( ! in_array( $name, self::taxonomies(), true ) ) {
			throw new Refusal( 'respira_taxonomy_not_found', "There is no taxonomy \"$name\" to work on.", 404, Suggest::hint( $name, self::taxonomies() ) );
		}
		return get_taxonomy( $name );
	}

	public static function get( string $taxonomy, int $id ): WP_Term {
		$term = self::find( self::taxonomy( $taxonomy )->name, $id );
		if ( ! $term ) {
			throw new Refusal( 'respira_term_not_found', "There is no term with the id $id in $taxonomy.", 404 );
		}
		return $term;
	}

	/**
	 * A number is an id. Text is a name or a slug, never an id, so that a tag called 2030 is found.
	 *
	 * @param int|string $reference
	 */
	public static function find( string $taxonomy, $reference ): ?WP_Term {
		if ( is_int( $reference ) ) {
			$term = $reference > 0 ? get_term( $reference, $taxonomy ) : null;
			return $term instanceof WP_Term ? $term : null;
		}
		$text = trim( $reference );
		$term = get_term_by( 'name', wp_slash( Html::escape_name( $text ) ), $taxonomy );
		// Only what is already a slug: "C++" must not find the term "C".
		$term = $term ?: ( sanitize_title( $text ) === $text ? get_term_by( 'slug', $text, $taxonomy ) : null );
		return $term ?: null;
	}

	/**
	 * The term that a person means. A command line can give an id only as text, so that is tried last.
	 *
	 * @param int|string $reference
	 */
	public static function named( string $taxonomy, $reference, string $hint = '' ): WP_Term {
		$term = self::find( $taxonomy, $reference ) ?? ( ctype_digit( (string) $reference ) ? self::find( $taxonomy, (int) $reference ) : null );
		if ( ! $term ) {
			$data = array( 'missing' => self::reference( $taxonomy, (string) $reference ) );
			throw new Refusal( 'respira_term_not_found', "There is no term \"$reference\" in $taxonomy.", 400, $hint, $data );
		}
		return $term;
	}

	/** The name as WordPress stores it, without the escaping. */
	public static function sanitize_name( string $name ): string {
		return Html::to_text( sanitize_text_field( Html::escape_name( $name ) ) );
	}

	/** @return int[] */
	public static function ids_with( string $taxonomy, array $query ): array {
		return array_values( get_terms( $query + array( 'taxonomy' => $taxonomy, 'hide_empty' => false, 'fields' => 'ids', 'hierarchical' => false ) ) );
	}

	/**
	 * The database takes Resume for Résumé; WordPress ignores only case.
	 *
	 * @return int[]
	 */
	public static function ids_named( string $taxonomy, string $name, ?int $parent ): array {
		$name    = self::sanitize_name( $name );
		$ids     = '' === $name ? array() : self::ids_with( $taxonomy, array( 'name' => wp_slash( Html::escape_name( $name ) ), 'parent' => $parent ?? '' ) );
		$is_same = static fn( int $id ): bool => 0 === strcasecmp( Html::to_text( get_term( $id )->name ), $name );
		return array_values( array_filter( $ids, $is_same ) );
	}

	/** How a preview names a term that an earlier step would have made. */
	public static function reference( string $taxonomy, string $name ): string {
		return "term:new-$taxonomy-" . sanitize_title( $name );
	}

	/** As in the editor, whoever may assign tags may create them. Creating a category needs the right to edit terms. */
	public static function require_right_to_create( WP_Taxonomy $taxonomy ): void {
		Refusal::unless_allowed( "create terms in $taxonomy->name", $taxonomy->hierarchical ? $taxonomy->cap->edit_terms : $taxonomy->cap->assign_terms );
	}

	/** WordPress does not check whether the database accepted a term's write. */
	public static function verify( array $given, array $old, array $saved, StepContext $context ): void {
		$texts = array_diff_assoc( Writes::pick( $given, array( 'name', 'description' ) ), Writes::pick( $old, array( 'name', 'description' ) ) );
		foreach ( array_keys( preg_grep( '/[\x{10000}-\x{10FFFF}]/u', $texts ) ) as $name ) {
			if ( ( $old[ $name ] ?? '' ) === $saved[ $name ] ) {
				throw new Refusal( 'respira_write_failed', "WordPress did not save the $name.", 400, Writes::CHARSET_HINT );
			}
		}
		Writes::note_differences( $context, $texts, $saved );
	}

	public static function schema(): stdClass {
		return Schema::record(
			array(
				'id'          => Schema::integer( 'Its id.' ),
				'name'        => Schema::text( 'Its name.' ),
				'slug'        => Schema::text( 'The last part of its address.' ),
				'link'        => Schema::text( 'Its archive\'s address.', array( 'format' => 'uri' ) ),
				'taxonomy'    => Schema::text( 'Its taxonomy.' ),
				'description' => Schema::text( 'Its description.', Schema::HTML ),
				'parent'      => Schema::integer( 'Its parent\'s id, or 0.' ),
				'count'       => Schema::integer( 'How many published posts have it.' ),
				'meta'        => Meta::schema( 'term', self::taxonomies(), 'Custom fields by key.' ),
			)
		);
	}

	public static function result( WP_Term $term ): array {
		Reads::term( $term->term_id );
		return array(
			'id'          => $term->term_id,
			'name'        => Html::to_text( $term->name ),
			'slug'        => $term->slug,
			'link'        => Refusal::unless_error( get_term_link( $term ) ),
			'taxonomy'    => $term->taxonomy,
			'description' => $term->description,
			'parent'      => (int) $term->parent,
			'count'       => (int) $term->count,
			'meta'        => Meta::read( 'term', $term->term_id ),
		);
	}
}
