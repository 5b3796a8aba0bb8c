<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Posts;

use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use WP_Taxonomy;
use WP_Term;

/** The terms that a post's arguments name, by id, slug or name. */
final class TermAssignment {
	/** @var array<string, array<WP_Term|string>> By taxonomy; a string is the name of a term to create. */
	private array $terms = array();
	private bool $append;

	public function __construct( string $post_type, array $args ) {
		$this->append = $args['append_terms'] ?? false;
		$given        = array_filter( array( 'category' => $args['categories'] ?? null, 'post_tag' => $args['tags'] ?? null ), 'is_array' );
		foreach ( array_merge_recursive( $given, (array) ( $args['taxonomies'] ?? array() ) ) as $name => $references ) {
			$taxonomy = Terms::taxonomy( (string) $name );
			if ( ! is_object_in_taxonomy( $post_type, $taxonomy->name ) ) {
				throw new Refusal( 'respira_invalid_args', "The type \"$post_type\" does not use the taxonomy \"$name\"." );
			}
			Refusal::unless_allowed( "assign $name", $taxonomy->cap->assign_terms );
			$find                 = static fn( $reference ) => self::resolve( $taxonomy, $reference, $args['create_missing_terms'] ?? false );
			$this->terms[ $name ] = array_map( $find, array_filter( $references, static fn( $reference ): bool => '' !== trim( (string) $reference ) ) );
			array_map( array( self::class, 'require_right' ), array_filter( $this->terms[ $name ], 'is_object' ) );
		}
	}

	/** A site can deny single terms to users who may use their taxonomy. */
	public static function require_right( WP_Term $term ): void {
		Refusal::unless_allowed( 'assign "' . Html::to_text( $term->name ) . '"', 'assign_term', $term->term_id );
	}

	/** @return int[] So that a new post is not first given the default category. */
	public function known_categories(): array {
		return array_column( array_filter( $this->terms['category'] ?? array(), 'is_object' ), 'term_id' );
	}

	/** @return array[] A change for each term that is to be made, whose object is the name by which later steps look for it. */
	public function creations(): array {
		$changes = array();
		foreach ( $this->terms as $taxonomy => $terms ) {
			foreach ( array_filter( $terms, 'is_string' ) as $name ) {
				$label     = Labels::named( 'New ' . Labels::noun( get_taxonomy( $taxonomy ) ), Html::escape( $name ) );
				$changes[] = Plan::change( Terms::reference( $taxonomy, $name ), $label, 'created', array( 'name' => array( null, $name ) ) );
			}
		}
		return $changes;
	}

	/** @return array<string, array{?string, ?string}> The removed terms and the added ones. */
	public function fields( ?int $post_id ): array {
		$fields = array();
		$name   = static fn( $term ): string => is_string( $term ) ? $term : Html::to_text( $term->name );
		$names  = static fn( array $terms ): ?string => $terms ? implode( ', ', array_map( $name, $terms ) ) : null;
		foreach ( $this->terms as $taxonomy => $terms ) {
			$old     = array_column( $post_id ? wp_get_object_terms( $post_id, $taxonomy ) : array(), null, 'term_id' );
			$added   = array_filter( $terms, static fn( $term ): bool => ! isset( $old[ $term->term_id ?? 0 ] ) );
			$removed = $this->append ? array() : array_diff_key( $old, array_column( array_filter( $terms, 'is_object' ), null, 'term_id' ) );

			$fields[ Labels::taxonomy( $taxonomy ) ] = array( $names( $removed ), $names( $added ) );
		}
		return $fields;
	}

	public function write( int $post_id ): void {
		foreach ( $this->terms as $taxonomy => $terms ) {
			$ids = array();
			foreach ( $terms as $term ) {
				$term  = is_string( $term ) ? ( Terms::find( $taxonomy, $term ) ?? $term ) : $term;
				$ids[] = $term->term_id ?? (int) Writes::saved( wp_insert_term( wp_slash( Html::escape_name( $term ) ), $taxonomy ) )['term_id'];
			}
			// The terms that were just created have ids now.
			foreach ( array_intersect_key( $ids, array_filter( array_values( $terms ), 'is_string' ) ) as $id ) {
				self::require_right( get_term( $id, $taxonomy ) );
			}
			Refusal::unless_error( wp_set_object_terms( $post_id, array_unique( $ids ), $taxonomy, $this->append ) );
		}
	}

	/**
	 * @param int|string $reference
	 * @return WP_Term|string
	 */
	private static function resolve( WP_Taxonomy $taxonomy, $reference, bool $may_create ) {
		if ( ! $may_create || is_int( $reference ) ) {
			return Terms::named( $taxonomy->name, $reference, is_int( $reference ) ? '' : 'Set create_missing_terms to make it.' );
		}
		$term = Terms::find( $taxonomy->name, $reference );
		if ( $term ) {
			return $term;
		}
		Terms::require_right_to_create( $taxonomy );
		return trim( $reference );
	}
}
