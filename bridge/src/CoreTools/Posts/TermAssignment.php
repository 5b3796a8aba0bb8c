<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Posts;

use RespiraTui\CoreTools\Terms\TermLookup;
use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Runs\Guard\WriteGuard;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use WP_Taxonomy;
use WP_Term;

/** The terms that a post's arguments name, by id, slug, name or path. */
final class TermAssignment {
	/** @var array<string, array<WP_Term|string>> By taxonomy; a string is the name or path of a term to create. */
	private array $terms = array();
	private bool $append;
	/** @var string[] The taxonomies in which it replaces an existing post's terms. */
	private array $replaced = array();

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
			foreach ( array_filter( $terms, 'is_string' ) as $reference ) {
				list( $parent, $names ) = TermLookup::missing( $taxonomy, $reference );

				$path = $parent ? array( TermLookup::path_of( get_term( $parent ) ) ) : array();
				foreach ( $names as $name ) {
					$path[] = $name;
					$object = Terms::reference( $taxonomy, implode( ' > ', $path ) );
					$label  = Labels::named( 'New ' . Labels::noun( get_taxonomy( $taxonomy ) ), Html::escape( implode( ' > ', $path ) ) );

					$changes[ $object ] = Plan::change( $object, $label, 'created', array( 'name' => array( null, $name ) ) );
				}
			}
		}
		return array_values( $changes );
	}

	/** @return array<string, array{?string, ?string}> The removed terms and the added ones. */
	public function fields( ?int $post_id ): array {
		$fields = array();
		$name   = static fn( $term ): string => is_string( $term ) ? $term : TermLookup::path_of( $term );
		$names  = static fn( array $terms ): ?string => $terms ? implode( ', ', array_map( $name, $terms ) ) : null;
		foreach ( $this->terms as $taxonomy => $terms ) {
			$old     = array_column( $post_id ? wp_get_object_terms( $post_id, $taxonomy ) : array(), null, 'term_id' );
			$added   = array_filter( $terms, static fn( $term ): bool => ! isset( $old[ $term->term_id ?? 0 ] ) );
			$removed = $this->append ? array() : array_diff_key( $old, array_column( array_filter( $terms, 'is_object' ), null, 'term_id' ) );

			$fields[ Labels::taxonomy( $taxonomy ) ] = array( $names( $removed ), $names( $added ) );
		}
		return $fields;
	}

	/** Call for an existing post, before planning from its terms, which may have changed since they were cached. */
	public function take_baseline( int $post_id ): void {
		$named = array_map( 'strval', array_keys( $this->terms ) );
		Baseline::terms_of( $post_id, $named, true );
		$this->replaced = $this->append ? array() : $named;
	}

	/** Throws where it would replace terms that someone else has changed since the run read them. */
	public function require_as_read( int $post_id ): void {
		$fields = $this->replaced ? $this->fields( $post_id ) : array();
		foreach ( $this->replaced as $taxonomy ) {
			if ( array_filter( $fields[ Labels::taxonomy( $taxonomy ) ], 'is_string' ) ) {
				WriteGuard::replacing_terms( $post_id, $taxonomy );
			}
		}
	}

	public function write( int $post_id ): void {
		if ( $this->replaced ) {
			WriteGuard::before_terms( $post_id, $this->replaced );
		}
		foreach ( $this->terms as $taxonomy => $terms ) {
			$ids = array_map( static fn( $term ): int => $term->term_id ?? TermLookup::find_or_create( $taxonomy, $term ), array_values( $terms ) );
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
		// Tags such as 2030 and sizes such as 12 are common, and nothing tells them from an id.
		if ( $term && ! $taxonomy->hierarchical && ctype_digit( $reference ) && ! in_array( $reference, array( $term->name, $term->slug ), true ) ) {
			$message = "\"$reference\" may be a new term of $taxonomy->name, or the id of \"" . Html::to_text( $term->name ) . '".';
			throw new Refusal( 'respira_ambiguous_match', $message, 409, 'Give the existing term by its name, or create the new one first.' );
		}
		if ( $term ) {
			return $term;
		}
		Terms::require_right_to_create( $taxonomy );
		return trim( $reference );
	}
}
