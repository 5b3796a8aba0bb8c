<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Respira;

use Generator;
use RespiraTui\Journal\LogIndex;
use RespiraTui\Sessions\Access;
use RespiraTui\Sessions\Session;
use RespiraTui\Sessions\SessionStore;
use RespiraTui\Support\Refusal;

/** Listing, reading, comparing and restoring snapshots. */
final class Snapshots {
	/** A cursor is one number: a session's, times this, plus how many of its posts have been seen. */
	private const CURSOR_BASE = 10000000;
	private const PAGE        = 200;

	public static function list( Call $call ): array {
		$limit  = min( 100, self::number( $call, 'limit' ) ?: 20 );
		$wanted = array_intersect_key( $call->args, array_flip( array( 'post_type', 'kind' ) ) );
		$found  = array();
		foreach ( self::newest_first( self::number( $call, 'post_id' ), self::number( $call, 'cursor' ) ) as $cursor => $snapshot ) {
			$facts = $snapshot->describe();
			if ( array_intersect_key( $facts, $wanted ) != $wanted ) {
				continue;
			}
			if ( count( $found ) === $limit ) {
				return array( 'snapshots' => $found, 'next_cursor' => $cursor );
			}
			$found[] = $facts;
		}
		return array( 'snapshots' => $found, 'next_cursor' => null );
	}

	public static function get( Call $call ): array {
		$snapshot = Snapshot::get( $call->args['snapshot_uuid'] );
		$values   = $snapshot->values( 'before' );
		$facts    = $snapshot->describe() + array( 'changed_fields' => array_keys( $values ) );
		$include  = wp_parse_list( $call->typed()->optional( 'include', 'string' ) ?? '' );
		return in_array( 'content', $include, true ) ? $facts + array( 'fields' => (object) $values ) : $facts;
	}

	/** Of the fields that sessions changed between the two. The journal knows nothing of the others. */
	public static function diff( Call $call ): array {
		$a = Snapshot::get( $call->typed()->required( 'snapshot_uuid_a', 'string' ) );
		$b = Snapshot::get( $call->typed()->required( 'snapshot_uuid_b', 'string' ) );
		if ( $a->post_id !== $b->post_id ) {
			throw new Refusal( 'respira_invalid_args', "These are snapshots of two posts, $a->post_id and $b->post_id." );
		}
		$is_forward            = $a->session->number <= $b->session->number;
		list( $older, $newer ) = $is_forward ? array( $a, $b ) : array( $b, $a );

		$then = array();
		$now  = array();
		foreach ( self::newest_first( $a->post_id, ( $newer->session->number - 1 ) * self::CURSOR_BASE ?: -1 ) as $between ) {
			if ( $between->session->number < $older->session->number ) {
				break;
			}
			$then = $between->values( 'before' ) + $then;
			$now += $between->values( 'after' );
		}
		$now     = array_intersect_key( $newer->values( 'before' ), $now ) + $now;
		$changes = array();
		foreach ( $then as $field => $value ) {
			if ( $value !== $now[ $field ] ) {
				$changes[] = array( 'field' => $field, 'a' => $is_forward ? $value : $now[ $field ], 'b' => $is_forward ? $now[ $field ] : $value );
			}
		}
		return array( 'post_id' => $a->post_id, 'changes' => $changes );
	}

	public static function restore( Call $call ): array {
		$snapshot = Snapshot::get( $call->typed()->required( 'snapshot_uuid', 'string' ) );
		// Where the post is all that the session changed, WordPress's bookkeeping for it goes back too.
		$only = 1 === $snapshot->session->describe()['change_count'] ? array() : array( $snapshot->object() );
		return array( 'post_id' => $snapshot->post_id ) + Sessions::restore_objects( $call, $snapshot->session->id, $only );
	}

	/**
	 * @param int $post_id 0 for any.
	 * @param int $cursor  0 to start at the newest.
	 * @return Generator<int, Snapshot> Those that the user may read, each under its cursor.
	 */
	private static function newest_first( int $post_id, int $cursor ): Generator {
		$first   = $cursor ? intdiv( $cursor, self::CURSOR_BASE ) : PHP_INT_MAX;
		$highest = $first;
		do {
			$sessions = SessionStore::up_to( $highest, self::PAGE );
			$posts    = $sessions ? LogIndex::changed_posts( array_column( $sessions, 'number' ), $post_id ) : array();
			foreach ( $sessions as $session ) {
				$highest = $session->number - 1;
				$ids     = isset( $posts[ $session->number ] ) && self::may_read( $session ) ? $posts[ $session->number ] : array();
				foreach ( array_slice( $ids, $session->number === $first ? $cursor % self::CURSOR_BASE : 0, null, true ) as $index => $id ) {
					$snapshot = new Snapshot( $session, $id );
					if ( $snapshot->change() ) {
						yield $session->number * self::CURSOR_BASE + $index => $snapshot;
					}
				}
			}
		} while ( self::PAGE === count( $sessions ) );
	}

	private static function may_read( Session $session ): bool {
		try {
			Access::require_reader( $session );
			return true;
		} catch ( Refusal $refusal ) {
			return false;
		}
	}

	private static function number( Call $call, string $name ): int {
		$text = $call->typed()->optional( $name, 'string' ) ?? '0';
		if ( ! preg_match( '/^\d{1,18}$/D', $text ) ) {
			throw new Refusal( 'respira_invalid_args', "\"$name\" must be a whole number." );
		}
		return (int) $text;
	}
}
