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
		$id = self::first_barred( array_keys( $session->log()->shown_objects() ) );
		if ( $id ) {
			throw Refusal::forbidden( "edit $id->kind {$id->number()} any more, which this session changed" );
		}
	}

	/**
	 * @param string[] $objects
	 * @return ?ObjectId The first that the current user may not edit.
	 */
	public static function first_barred( array $objects ): ?ObjectId {
		foreach ( $objects as $object ) {
			$id = ObjectId::parse( $object );
			if ( ! self::may_edit( $id->kind, $id->number() ) ) {
				return $id;
			}
		}
		return null;
	}

	/** @param array{door: string, client: string} $origin */
	public static function is_agent( array $origin ): bool {
		return 'mcp' === $origin['client'] || in_array( $origin['door'], array( 'wire', 'ability' ), true );
	}

	/** An agent often acts as the same user as a person, so owning a session says too little. */
	public static function require_made_by_agents( Session $session ): void {
		if ( ! self::is_agent( (array) $session->facts ) || ! empty( $session->facts->has_persons_work ) ) {
			$message = 'A person made or approved this session, and an agent restores only sessions that agents made.';
			throw new Refusal( 'respira_not_an_agents_session', $message, 403, "Ask a person to run `respira-tui restore $session->id`." );
		}
	}

	/** What is gone, or was only written by a hook, stands in nobody's way. */
	private static function may_edit( string $kind, int $id ): bool {
		switch ( $kind ) {
			case 'post':
				return ! $id || ! get_post( $id ) || current_user_can( 'edit_post', $id );
			case 'term':
				return ! $id || ! get_term( $id ) || current_user_can( 'assign_term', $id );
			case 'comment':
				return ! $id || ! get_comment( $id ) || current_user_can( 'edit_comment', $id );
			default:
				return true;
		}
	}
}
