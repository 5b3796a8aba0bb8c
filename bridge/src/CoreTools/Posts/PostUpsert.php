<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Posts;

use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;

/** Updates the post that has a slug or a meta value, or creates it. */
final class PostUpsert {
	public static function plan( array $args, StepContext $context ): Plan {
		$type = Posts::type( $args['type'] )->name;
		$of   = "SELECT ID FROM {$GLOBALS['wpdb']->posts} WHERE post_type = " . Db::quote( $type ) . " AND post_status NOT IN ('trash', 'auto-draft')";
		$by   = isset( $args['match_meta_key'] ) ? array( 'meta' ) : array( 'slug', 'post_parent' );
		if ( array_intersect( $by, $context->unknown_args() ) ) {
			$id = null; // In a preview, a value from an earlier write is unknown, so no existing term can match it.
		} elseif ( isset( $args['match_meta_key'] ) ) {
			$id = self::single_match( Meta::matching( 'post', $args, "$of AND ID" ), "$type has that \"{$args['match_meta_key']}\"" );
		} else {
			$args['slug'] = self::slug( $args );
			$is_nested    = isset( $args['post_parent'] ) && is_post_type_hierarchical( $type );
			$of          .= $is_nested ? " AND post_parent = {$args['post_parent']}" : '';
			$ids          = Db::column( "$of AND post_name = " . Db::quote( $args['slug'] ) );
			$id           = self::single_match( $ids, "$type has the slug \"{$args['slug']}\"" );
			if ( ! $id ) {
				self::require_free_slug( $type, $args );
			}
		}
		if ( $id && ( $args['keep_existing'] ?? false ) ) {
			return Plan::nothing( Posts::result( Posts::get( $id, $type ), $context ) )->with_outcome( false );
		}
		return PostWrite::plan( $type, $id, $args, $context )->with_outcome( ! $id );
	}

	/**
	 * A draft copy shares its original's meta, and must not be taken for it.
	 *
	 * @param string[] $ids
	 */
	private static function single_match( array $ids, string $what ): ?int {
		$is_original = static fn( string $id ): bool => ! in_array( (string) Duplicates::original_of( (int) $id ), $ids, true );
		return Writes::single_match( count( $ids ) > 1 ? array_filter( $ids, $is_original ) : $ids, $what );
	}

	private static function slug( array $args ): string {
		$slug = sanitize_title( $args['slug'] ?? $args['title'] );
		if ( '' === $slug ) {
			throw new Refusal( 'respira_invalid_args', 'There is no slug to match by: give a "slug" with letters or digits in it.' );
		}
		return $slug;
	}

	/** WordPress would store another slug, and then every run would create the post again. */
	private static function require_free_slug( string $type, array $args ): void {
		if ( wp_unique_post_slug( $args['slug'], 0, 'publish', $type, $args['post_parent'] ?? 0 ) !== $args['slug'] ) {
			$message = "A $type cannot have the slug \"{$args['slug']}\": WordPress reserves it, or a media file has it.";
			throw new Refusal( 'respira_slug_taken', $message, 409, 'Give another slug, or match by meta.' );
		}
		if ( 'pending' === ( $args['status'] ?? '' ) ) {
			Refusal::unless_allowed( "give a pending $type its slug", get_post_type_object( $type )->cap->publish_posts );
		}
	}
}
