<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Refusal;
use RespiraTui\Sessions\Restore\Edit;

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
		$capabilities = array( 'post' => 'edit_post', 'term' => 'assign_term', 'comment' => 'edit_comment' );
		$finders      = array( 'post' => 'get_post', 'term' => 'get_term', 'comment' => 'get_comment' );
		foreach ( array_column( $session->log()->objects( 'shown = 1' ), 'object' ) as $object ) {
			list( $kind, $id ) = explode( ':', $object, 2 );
			$number            = (int) $id;
			if ( isset( $finders[ $kind ] ) && $finders[ $kind ]( $number ) && ! current_user_can( $capabilities[ $kind ], $number ) ) {
				throw Refusal::forbidden( "edit $kind $id any more, which this session changed" );
			}
		}
	}

	/** A raw write passes none of WordPress's checks, so an owner's restore makes them here. */
	public static function require_rights_for( Edit $edit ): void {
		$row = $edit->target ?? $edit->current;
		if ( current_user_can( 'manage_options' ) || ! $edit->table || 'posts' !== $edit->table->role || 'revision' === $row['post_type'] ) {
			return;
		}
		$type = get_post_type_object( $row['post_type'] );
		if ( ! $type || ! $edit->target ) {
			Refusal::unless_allowed( "delete post {$row['ID']}", 'delete_post', (int) $row['ID'] );
			return;
		}
		$changed = $edit->changed();
		if ( isset( $changed['post_status'] ) && in_array( $row['post_status'], array( 'publish', 'future', 'private' ), true ) ) {
			Refusal::unless_allowed( "publish post {$row['ID']} again", $type->cap->publish_posts );
		}
		foreach ( array_intersect_key( $changed, array_flip( array( 'post_title', 'post_content', 'post_excerpt' ) ) ) as $html ) {
			// kses also respells harmless HTML, so only what it would remove counts.
			if ( self::markup_size( wp_kses_post( $html ) ) < self::markup_size( $html ) ) {
				Refusal::unless_allowed( "put unfiltered HTML back into post {$row['ID']}", 'unfiltered_html' );
			}
		}
	}

	private static function markup_size( string $html ): int {
		return strlen( preg_replace( '/[\s"\'\/;]+/', '', html_entity_decode( $html, ENT_QUOTES | ENT_HTML5 ) ) );
	}
}
