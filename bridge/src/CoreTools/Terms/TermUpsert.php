<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Terms;

use RespiraTui\CoreTools\ArgumentScope;
use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Sessions\Labels;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;

/** Updates the term that has a slug, a meta value or else a name, or creates it. */
final class TermUpsert {
	public static function plan( array $args, StepContext $context ): Plan {
		$taxonomy = Terms::taxonomy( $args['taxonomy'] );
		Refusal::unless_allowed( "read $taxonomy->name", $taxonomy->cap->assign_terms );
		$by = isset( $args['match_meta_key'] ) ? 'meta' : ( isset( $args['slug'] ) ? 'slug' : 'parent' );
		// In a preview, a value from an earlier write is unknown, so no existing term can match it.
		$matches = in_array( $by, $context->unknown_args(), true ) ? array() : self::matches( $taxonomy->name, $args );
		$scope   = ArgumentScope::named( 'term', $taxonomy->name, $args );
		$id      = Writes::single_match( $scope->narrow( 'term', $matches ), "term of $taxonomy->name matches" );
		if ( $id && ( $args['keep_existing'] ?? false ) ) {
			return Plan::nothing( Terms::result( Terms::get( $taxonomy->name, $id ) ) )->with_outcome( false );
		}
		$plan = TermWrite::plan( $id, $args, $context )->with_outcome( ! $id );
		$key  = empty( $args['keep_existing'] ) ? self::key( $args, $context->unknown_args() ) : null;
		$name = Labels::named( 'the term', Html::escape( $args['name'] ) );
		return $key ? $plan->matching( 'term', $id, array( $taxonomy->name, $key, ...$scope->names() ), $name ) : $plan;
	}

	/** What it matches by. Null where a preview cannot tell. */
	private static function key( array $args, array $unknown ): ?array {
		if ( array_intersect( isset( $args['match_meta_key'] ) ? array( 'meta' ) : array( 'slug' ), $unknown ) ) {
			return null;
		}
		if ( isset( $args['match_meta_key'] ) ) {
			return array( 'meta', (string) $args['meta']->{$args['match_meta_key']} );
		}
		$slug = sanitize_title( $args['slug'] ?? '' );
		return '' === $slug ? array( 'name', mb_strtolower( TermName::clean( $args['name'] ) ), $args['parent'] ?? null ) : array( 'slug', $slug );
	}

	/** @return array<int|string> */
	private static function matches( string $taxonomy, array $args ): array {
		if ( isset( $args['match_meta_key'] ) ) {
			$of = "SELECT term_id FROM {$GLOBALS['wpdb']->term_taxonomy} WHERE taxonomy = " . Db::quote( $taxonomy );
			return Meta::matching( 'term', $args, "$of AND term_id" );
		}
		$slug = sanitize_title( $args['slug'] ?? '' );
		return '' === $slug ? Terms::ids_named( $taxonomy, $args['name'], $args['parent'] ?? null ) : Terms::ids_with( $taxonomy, compact( 'slug' ) );
	}
}
