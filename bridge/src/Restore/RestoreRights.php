<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Journal\LongValues;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use WP_Post_Type;

/** A raw write passes none of WordPress's checks, so an owner's restore makes them here. */
final class RestoreRights {
	/** @param Edit[] $edits */
	public static function require_for( array $edits ): void {
		if ( current_user_can( 'manage_options' ) ) {
			return;
		}
		foreach ( $edits as $edit ) {
			$row = $edit->target ?? $edit->current;
			if ( 'posts' === $edit->role() && 'revision' !== $row['post_type'] ) {
				self::require_for_post( $edit, (int) $row['ID'], get_post_type_object( $row['post_type'] ) );
			} elseif ( 'users' === $edit->role() ) {
				Refusal::unless_allowed( "restore user {$row['ID']}", $edit->deletes() ? 'delete_user' : 'edit_user', (int) $row['ID'] );
			} elseif ( 'usermeta' === $edit->role() && "{$GLOBALS['wpdb']->prefix}capabilities" === $row['meta_key'] ) {
				Refusal::unless_allowed( "restore the role of user {$row['user_id']}", 'promote_user', (int) $row['user_id'] );
			}
		}
	}

	private static function require_for_post( Edit $edit, int $id, ?WP_Post_Type $type ): void {
		if ( ! $type || ! $edit->target ) {
			Refusal::unless_allowed( "delete post $id", 'delete_post', $id );
			return;
		}
		$changed = $edit->changed();
		if ( in_array( $changed['post_status'] ?? null, array( 'publish', 'future', 'private' ), true ) ) {
			Refusal::unless_allowed( "publish post $id again", $type->cap->publish_posts );
		}
		foreach ( array( 'post_title', 'post_content', 'post_excerpt' ) as $column ) {
			$html = LongValues::value( $changed[ $column ] ?? '' );
			if ( strlen( Html::normalize( wp_kses_post( $html ) ) ) < strlen( Html::normalize( $html ) ) ) {
				Refusal::unless_allowed( "put unfiltered HTML back into post $id", 'unfiltered_html' );
			}
		}
	}
}
