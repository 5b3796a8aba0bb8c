<?php
declare( strict_types=1 );

namespace RespiraTui\Tools\Terms;

use RespiraTui\Playbooks\Templates\Html;
use RespiraTui\Refusal;
use RespiraTui\Runs\Execution;
use RespiraTui\Sessions\Labels;
use RespiraTui\Tools\Meta;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\Writes;
use WP_Taxonomy;
use WP_Term;

/** Creates or updates one term. */
final class TermWrite {
	public static function plan( ?int $id, array $args, Execution $execution ): Plan {
		$taxonomy = Terms::taxonomy( $args['taxonomy'] );
		$term     = null;
		if ( null === $id ) {
			Terms::require_right_to_create( $taxonomy );
		} else {
			wp_cache_delete( $id, 'terms' );
			$term = Terms::get( $taxonomy->name, $id );
			Refusal::unless_allowed( "edit term $id", 'edit_term', $id );
		}
		self::check_parent( $taxonomy, $term, $args['parent'] ?? 0 );
		$given  = array_intersect_key( $args, array_flip( array( 'name', 'slug', 'description', 'parent' ) ) );
		$meta   = new Meta( 'term', $id, $args['meta'] ?? null );
		$old    = $term ? Terms::result( $term ) : array();
		$fields = array();
		foreach ( $given as $name => $value ) {
			$fields[ $name ] = array( $old[ $name ] ?? null, $value );
		}
		$change = $term
			? Plan::change( "term:$id", Labels::object( "term:$id" ), 'updated', $fields + $meta->fields( $id ) )
			: Plan::change( 'term:new', Labels::named( "New $taxonomy->name term", Html::escape( $args['name'] ) ), 'created', $fields + $meta->fields( null ) );

		$apply = static function () use ( $taxonomy, $id, $given, $meta, $change, $old, $execution ): array {
			if ( ! $change['fields'] ) {
				return $old;
			}
			$columns = wp_slash( ( isset( $given['name'] ) ? array( 'name' => Html::escape_name( $given['name'] ) ) : array() ) + $given );
			$saved   = Refusal::unless_error( $id ? wp_update_term( $id, $taxonomy->name, $columns ) : wp_insert_term( $columns['name'], $taxonomy->name, $columns ) );
			$meta->write( (int) $saved['term_id'] );
			$result = Terms::result( Terms::get( $taxonomy->name, (int) $saved['term_id'] ) );
			self::verify( $given, $old, $result, $execution );
			return $result;
		};
		$plan  = new Plan(
			$apply,
			static fn(): array => $change['fields'] ? array( $change ) : array(),
			static fn(): array => array_diff_key( $given + $old + array( 'taxonomy' => $taxonomy->name ), array( 'meta' => true ) )
		);

		$names          = array_filter( array( $given['name'] ?? '', $given['slug'] ?? '' ) );
		$plan->provides = array_map( static fn( string $name ): string => Terms::reference( $taxonomy->name, $name ), array_values( $names ) );
		return $plan;
	}

	private static function check_parent( WP_Taxonomy $taxonomy, ?WP_Term $term, int $parent ): void {
		if ( ! $parent ) {
			return;
		}
		if ( ! $taxonomy->hierarchical ) {
			throw new Refusal( 'respira_invalid_args', "Terms of $taxonomy->name have no parents." );
		}
		Terms::get( $taxonomy->name, $parent );
		if ( $term && ( $term->term_id === $parent || term_is_ancestor_of( $term, $parent, $taxonomy->name ) ) ) {
			throw new Refusal( 'respira_invalid_args', 'A term cannot be its own ancestor.' );
		}
	}

	/** wp_update_term does not look at whether the database took its write. */
	private static function verify( array $given, array $old, array $saved, Execution $execution ): void {
		$texts = array();
		foreach ( array_intersect_key( $given, array_flip( array( 'name', 'description' ) ) ) as $name => $text ) {
			if ( preg_match( '/[\x{10000}-\x{10FFFF}]/u', $text ) && $saved[ $name ] !== $text && $saved[ $name ] === ( $old[ $name ] ?? '' ) ) {
				throw new Refusal( 'respira_write_failed', "WordPress did not save the term's $name.", 400, Writes::CHARSET_HINT );
			}
			$texts[ $name ] = $text;
		}
		Writes::note_differences( $execution, $texts, $saved );
	}
}
