<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Storage\Db;

/** Who has a post open in the editor. That tab holds the old text, and its next save writes it back, whoever's tab it is. */
final class OpenEditors {
	/** WordPress's own default. An open editor renews its lock more often than this. */
	private const FRESH_SECONDS = 150;

	/**
	 * @param int[] $post_ids
	 * @return string[] A sentence for each that is open.
	 */
	public static function notes( array $post_ids ): array {
		if ( ! $post_ids ) {
			return array();
		}
		$where = "meta_key = '_edit_lock' AND post_id IN " . Db::list( array_map( 'intval', $post_ids ) );
		$notes = array();
		foreach ( Db::rows( "SELECT post_id, meta_value FROM {$GLOBALS['wpdb']->postmeta} WHERE $where ORDER BY post_id" ) as $row ) {
			$notes[] = self::note( (int) $row['post_id'], (string) $row['meta_value'] );
		}
		return array_values( array_unique( array_filter( $notes ) ) );
	}

	/**
	 * Null unless the lock is fresh.
	 *
	 * @param string $lock The post's _edit_lock: a time and a user's id.
	 */
	public static function note( int $post_id, string $lock ): ?string {
		list( $time, $user_id ) = array_map( 'intval', explode( ':', "$lock:" ) );
		if ( $time <= time() - (int) apply_filters( 'wp_check_post_lock_window', self::FRESH_SECONDS ) ) {
			return null;
		}
		$name = get_userdata( $user_id )->display_name ?? 'Someone';
		$who  = get_current_user_id() === $user_id ? "You ($name) have" : "$name has";
		return "$who " . Labels::object( "post:$post_id" ) . ' open in the editor. Saving there without a reload may overwrite this change.';
	}
}
