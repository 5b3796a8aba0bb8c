<?php
declare( strict_types=1 );

namespace RespiraTui\Schedules;

use RespiraTui\Sessions\ReviewRule;
use RespiraTui\Support\Refusal;

/** Acting as a schedule's user, with the rights that they have now. */
final class StatedUser {
	/** @return mixed What $work returns. */
	public static function act( int $id, callable $work ) {
		if ( ! get_userdata( $id ) ) {
			throw new Refusal( 'respira_unknown_user', "The user $id, whom it runs as, has been deleted.", 403 );
		}
		$before = get_current_user_id();
		// Setting the user who is already set does nothing.
		wp_set_current_user( 0 );
		wp_set_current_user( $id );
		try {
			Refusal::unless_allowed( 'use playbooks', 'edit_posts' );
			ReviewRule::refuse_if_applies( 'run a schedule' );
			return $work();
		} finally {
			wp_set_current_user( $before );
		}
	}
}
