<?php
declare( strict_types=1 );

namespace RespiraTui\Playbooks;

/** The name that a playbook has as a WordPress Ability. */
final class AbilityName {
	public const PREFIX = 'respira-playbooks/';

	/** The playbook that an Ability's name stands for, if it is one of ours. */
	public static function playbook_id( string $ability ): ?string {
		return 0 === strpos( $ability, self::PREFIX ) ? (string) substr( $ability, strlen( self::PREFIX ) ) : null;
	}
}
