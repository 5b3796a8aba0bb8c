<?php
declare( strict_types=1 );

namespace RespiraTui\Journal;

use RespiraTui\Model\ObjectId;
use RespiraTui\Storage\Db;
use RespiraTui\Storage\Tables;

/** Questions to the logs of several sessions at once. Sessions are named by their numbers. */
final class LogIndex {
	/**
	 * @param string[] $run_ids
	 * @return array<string, int> Each run's session, for those that have begun.
	 */
	public static function sessions_of_runs( array $run_ids ): array {
		$sql = 'SELECT run, session FROM ' . Tables::name( 'log' ) . ' WHERE run IN ' . Db::list( $run_ids ) . " AND kind = 'run'";
		return Tables::exist() ? array_map( 'intval', array_column( Db::rows( $sql ), 'session', 'run' ) ) : array();
	}

	/**
	 * @param int[] $sessions
	 * @param int   $post_id  0 for any.
	 * @return array<int, int[]> The posts that each has visibly changed.
	 */
	public static function changed_posts( array $sessions, int $post_id ): array {
		$objects = $post_id ? "object = 'post:$post_id'" : "object LIKE 'post:%'";
		$where   = 'session IN ' . Db::list( $sessions ) . " AND kind = 'entry' AND $objects AND shown = 1";
		$posts   = array();
		foreach ( Db::rows( 'SELECT DISTINCT session, object FROM ' . Tables::name( 'log' ) . " WHERE $where ORDER BY session, object" ) as $row ) {
			$posts[ $row['session'] ][] = ObjectId::parse( $row['object'] )->number();
		}
		return $posts;
	}

	/**
	 * @param int[] $sessions
	 * @return array<int, bool> The posts with writes that are not undone, and for each whether a session other than $own made one.
	 */
	public static function written_posts( array $sessions, int $own, int $limit ): array {
		$entries = Tables::name( 'log' ) . " WHERE kind = 'entry' AND undone = 0 AND object LIKE 'post:%' AND session IN " . Db::list( $sessions );
		$posts   = array();
		foreach ( Db::rows( "SELECT object, MAX(CASE WHEN session = $own THEN 0 ELSE 1 END) AS others FROM $entries GROUP BY object LIMIT $limit" ) as $row ) {
			$posts[ ObjectId::parse( $row['object'] )->number() ] = (bool) $row['others'];
		}
		return $posts;
	}

	/** @param int[] $sessions */
	public static function delete( array $sessions ): void {
		Db::run( 'DELETE FROM ' . Tables::name( 'log' ) . ' WHERE session IN ' . Db::list( $sessions ) );
	}
}
