<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Journal\LongValues;
use RespiraTui\Restore\Edit;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use WP_Post_Type;

/** Who may read or restore a session: an administrator, or its owner while they may still edit all that it touched. */
final class Access {
	public static function require_owner( Session $session ): void {
		if ( ! current_user_can( 'manage_options' ) && get_current_user_id() !== $session->user_id ) {
			throw Refusal::forbidden( 'use a session that someone else made' );
		}
	}

	public static function require_reader( Session $session ): void {
		self::require_owner( $session );
		if ( current_user_can( 'manage_options' ) ) {
			return;
		}
		foreach ( $session->facts->needs as $capability ) {
			Refusal::unless_allowed( 'use this session any more', $capability );
		}
		foreach ( array_keys( $session->log()->shown_objects() ) as $object ) {
			list( $kind, $id ) = explode( ':', $object, 2 );
			if ( ! self::may_edit( $kind, (int) $id ) ) {
				throw Refusal::forbidden( "edit $kind $id any more, which this session changed" );
			}
		}
	}

	/**
	 * A raw write passes none of WordPress's checks, so an owner's restore makes them here.
	 *
	 * @param Edit[] $edits
	 */
	public static function require_rights_for( array $edits ): void {
		if ( current_user_can( 'manage_options' ) ) {
			return;
		}
		foreach ( $edits as $edit ) {
			$row = $edit->target ?? $edit->current;
			if ( 'posts' === $edit->role() && 'revision' !== $row['post_type'] ) {
				self::require_rights_for_post( $edit, (int) $row['ID'], get_post_type_object( $row['post_type'] ) );
			}
		}
	}

	/** What is gone, or was only written by a hook, stands in nobody's way. */
	private static function may_edit( string $kind, int $id ): bool {
		switch ( $kind ) {
			case 'post':
				return ! get_post( $id ) || current_user_can( 'edit_post', $id );
			case 'term':
				return ! get_term( $id ) || current_user_can( 'assign_term', $id );
			case 'comment':
				return ! get_comment( $id ) || current_user_can( 'edit_comment', $id );
			default:
				return true;
		}
	}

	private static function require_rights_for_post( Edit $edit, int $id, ?WP_Post_Type $type ): void {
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
			if ( strlen( Html::bare( wp_kses_post( $html ) ) ) < strlen( Html::bare( $html ) ) ) {
				Refusal::unless_allowed( "put unfiltered HTML back into post $id", 'unfiltered_html' );
			}
		}
	}
}
