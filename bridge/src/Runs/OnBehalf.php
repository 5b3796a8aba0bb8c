<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

/**
 * Acts as another user, with only the rights that both have. A proposal's HTML is so filtered as its author's,
 * its new posts are theirs, and whoever approves it gains no right by doing so.
 */
final class OnBehalf {
	private int $user_id;
	private int $limit_id;

	/** @param int $limit_id The user who must have each right too. */
	public function __construct( int $user_id, int $limit_id ) {
		$this->user_id  = $user_id;
		$this->limit_id = $limit_id;
	}

	/** @return mixed What $work returns. */
	public function run( callable $work ) {
		$before = get_current_user_id();
		$limit  = get_userdata( $this->limit_id );
		$narrow = fn( $needed, $capability, $user_id, $objects ) =>
			(int) $user_id !== $this->user_id || $limit->has_cap( $capability, ...array_values( (array) $objects ) ) ? $needed : array( 'do_not_allow' );
		if ( $this->user_id !== $this->limit_id ) {
			add_filter( 'map_meta_cap', $narrow, PHP_INT_MAX, 4 );
		}
		try {
			wp_set_current_user( $this->user_id );
			return $work();
		} finally {
			remove_filter( 'map_meta_cap', $narrow, PHP_INT_MAX );
			wp_set_current_user( $before );
		}
	}
}
