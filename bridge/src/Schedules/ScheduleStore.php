<?php
declare( strict_types=1 );

namespace RespiraTui\Schedules;

use RespiraTui\Storage\Db;
use RespiraTui\Storage\ObjectCache;
use RespiraTui\Storage\Tables;
use RespiraTui\Support\Limits;
use RespiraTui\Support\Refusal;

/** Keeps schedules in a table of their own, which no session records and so no restore touches. */
final class ScheduleStore {
	/** The actions that schedules wait for. WordPress loads it with its other options, so that a page view needs no query. */
	public const HOOKS_OPTION = 'respira_tui_hooks';

	public static function new_stamp(): int {
		return (int) ( microtime( true ) * 1e6 );
	}

	/** @return Schedule[] Oldest first. */
	public static function all(): array {
		return self::select( '1 = 1' );
	}

	/** @return Schedule[] Those that the current user may see and change. */
	public static function allowed(): array {
		return self::select( current_user_can( 'manage_options' ) ? '1 = 1' : 'user_id = ' . get_current_user_id() );
	}

	/** @return Schedule[] */
	public static function listening_to( string $event ): array {
		return array_filter( self::select( 'paused = 0 AND event = ' . Db::quote( $event ) ), static fn( Schedule $one ): bool => ! $one->is_copy() );
	}

	public static function find( string $id ): ?Schedule {
		return self::select( 'id = ' . Db::quote( $id ) )[0] ?? null;
	}

	/** By its id, the start of it, or its playbook's id. */
	public static function get( string $name ): Schedule {
		$is_named = static fn( Schedule $one ): bool => ( $one->facts->playbook ?? '' ) === $name || ( strlen( $name ) > 3 && 0 === strpos( $one->id, $name ) );
		$found    = array_values( array_filter( self::allowed(), $is_named ) );
		if ( ! $found ) {
			throw new Refusal( 'respira_schedule_not_found', "There is no schedule \"$name\".", 404 );
		}
		if ( isset( $found[1] ) ) {
			throw new Refusal( 'respira_schedule_ambiguous', "Several schedules match \"$name\": " . implode( ', ', array_column( $found, 'id' ) ) . '.' );
		}
		return $found[0];
	}

	public static function add( Schedule $schedule ): void {
		Limits::enforce( 'schedules', 1 + (int) Db::value( 'SELECT COUNT(*) FROM ' . Tables::name( 'schedules' ) ), 'The number of schedules' );
		Db::insert( Tables::name( 'schedules' ), array( $schedule->to_row() ) );
	}

	public static function save( Schedule $schedule ): void {
		Db::update( Tables::name( 'schedules' ), $schedule->to_row(), "id = '$schedule->id'" );
	}

	public static function remove( Schedule $schedule ): void {
		Db::run( 'DELETE FROM ' . Tables::name( 'schedules' ) . " WHERE id = '$schedule->id'" );
		TaskQueue::remove( "schedule = '$schedule->id'" );
	}

	/** Tells WordPress what to listen for, and when to call next. Needs the lock. */
	public static function announce(): void {
		ObjectCache::forget_runtime();
		$active = self::select( "paused = 0 AND (next_at > 0 OR event <> '')" );
		$events = array_intersect_key( Events::all(), array_column( $active, 'event', 'event' ) );
		$hooks  = implode( ' ', array_unique( array_column( $events, 'hook' ) ) );
		'' === $hooks ? delete_option( self::HOOKS_OPTION ) : update_option( self::HOOKS_OPTION, $hooks, true );
		$times = array_filter( array( TaskQueue::next_due(), ...array_column( $active, 'next_at' ) ) );
		WakeUp::at( $times || $active ? min( array( PHP_INT_MAX, ...$times ) ) : null );
	}

	/** Changes when a schedule or its history does. Empty while there are none. */
	public static function stamp(): string {
		$row = self::exist() ? Db::rows( 'SELECT MAX(stamp) AS stamp, COUNT(*) AS total FROM ' . Tables::name( 'schedules' ) )[0] : array();
		return empty( $row['stamp'] ) ? '' : implode( ' ', $row );
	}

	public static function exist(): bool {
		return Tables::exist( 'schedules', 'tasks' );
	}

	/** @return Schedule[] */
	private static function select( string $where ): array {
		$rows = self::exist() ? Db::rows( 'SELECT * FROM ' . Tables::name( 'schedules' ) . " WHERE $where ORDER BY number" ) : array();
		return array_map( static fn( array $row ): Schedule => new Schedule( $row ), $rows );
	}
}
