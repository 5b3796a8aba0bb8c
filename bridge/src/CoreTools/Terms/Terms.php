<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Terms;

use RespiraTui\CoreTools\AddedArguments;
use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\Integrations;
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

	/** @param int|string $reference An id, a name, a slug or a path. */
	public static function find( string $taxonomy, $reference ): ?WP_Term {
		return TermLookup::find( $taxonomy, $reference );
	}

	/**
	 * Like find, but it refuses where there is none.
	 *
	 * @param int|string $reference
	 */
	public static function named( string $taxonomy, $reference, string $hint = '' ): WP_Term {
		$term = self::find( $taxonomy, $reference );
		if ( ! $term ) {
			$data = array( 'missing' => self::reference( $taxonomy, (string) $reference ) );
			throw new Refusal( 'respira_term_not_found', "There is no term \"$reference\" in $taxonomy.", 400, $hint, $data );
		}
		return $term;
	}

	/** @return int[] */
	public static function ids_with( string $taxonomy, array $query ): array {
		$query += array( 'taxonomy' => $taxonomy, 'hide_empty' => false, 'fields' => 'ids', 'hierarchical' => false );
		return array_values( get_terms( $query + Integrations::data()->query_vars ) );
	}

	/** @return int[] */
	public static function ids_named( string $taxonomy, string $name, ?int $parent ): array {
		return array_column( TermLookup::by_name( $taxonomy, TermName::clean( $name ), $parent ), 'term_id' );
	}

	/** How a preview names a term that an earlier step would have made. By a digest, since no mask would find a secret once it is respelled. */
	public static function reference( string $taxonomy, string $name ): string {
		return "term:new-$taxonomy-" . md5( strtolower( html_entity_decode( TermName::clean( $name ), ENT_QUOTES | ENT_HTML5 ) ) );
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
			) + AddedArguments::result_schemas( 'term' )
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
		) + AddedArguments::read( 'term', $term->taxonomy, $term->term_id );
	}
}
