<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Model\ObjectId;
use RespiraTui\Support\Refusal;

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
			$id = ObjectId::parse( $object );
			if ( ! self::may_edit( $id->kind, $id->number() ) ) {
				throw Refusal::forbidden( "edit $id->kind {$id->number()} any more, which this session changed" );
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
}
