<?php
declare( strict_types=1 );

namespace RespiraTui\Schedules;

use RespiraTui\Sessions\SessionStore;
use RespiraTui\Storage\Db;
use RespiraTui\Storage\Tables;
use RespiraTui\Support\Json;

/** The runs and restores that are due or to come, and the last few that have ended. */
final class TaskQueue {
	public const KEPT = 10;

	private const OPEN = "status IN ('waiting', 'running')";

	/** A run that is still waiting stands for later ones with the same subject. An id is never queued twice. */
	public static function add_run( Schedule $schedule, string $id, int $due_at, string $subject = '' ): void {
		if ( ! self::select( self::like( $schedule->id, Task::RUN, $subject ) . " AND status = 'waiting' LIMIT 1" ) ) {
			self::add( $schedule, $id, Task::RUN, $subject, $due_at );
		}
	}

	/** @param string[] $only Empty for all of the session's objects. */
	public static function add_restore( Schedule $schedule, string $session_id, int $due_at, array $only = array() ): void {
		self::add( $schedule, SessionStore::new_id(), Task::RESTORE, $session_id, $due_at, array_filter( compact( 'only' ) ) );
	}

	public static function drop_restore( Schedule $schedule, string $session_id ): void {
		self::remove( self::like( $schedule->id, Task::RESTORE, $session_id ) );
	}

	public static function drop_waiting_runs( Schedule $schedule ): void {
		self::remove( "schedule = '$schedule->id' AND kind = 'run' AND status = 'waiting'" );
	}

	/** A restore goes before a run of the same moment, so that one week's sale is down before the next goes up. */
	public static function first_due(): ?Task {
		return self::select( self::may_start() . ' AND due_at <= ' . time() . " ORDER BY due_at, kind = 'run', number LIMIT 1" )[0] ?? null;
	}

	/** 0 where none waits. */
	public static function next_due(): int {
		return (int) Db::value( 'SELECT MIN(due_at) FROM ' . Tables::name( 'tasks' ) . ' WHERE ' . self::may_start() );
	}

	/** @return Task[] */
	public static function running(): array {
		return self::select( "status = 'running'" );
	}

	/** @return array<string, Task[]> By schedule, newest first. */
	public static function by_schedule(): array {
		$tasks = array();
		foreach ( ScheduleStore::exist() ? self::select( '1 = 1 ORDER BY due_at DESC, number DESC' ) : array() as $task ) {
			$tasks[ $task->schedule ][] = $task;
		}
		return $tasks;
	}

	/** @return Task[] The restores that met later work, newest first. */
	public static function blocked_restores( Schedule $schedule ): array {
		return self::select( "schedule = '$schedule->id' AND kind = 'restore' AND status = 'conflict' ORDER BY due_at DESC, number DESC" );
	}

	/** @return Task[] Of all schedules, the nearest first. */
	public static function restores_to_come(): array {
		return self::select( self::may_start() . " AND kind = 'restore' AND due_at > " . time() . ' ORDER BY due_at' );
	}

	public static function has_open( Schedule $schedule ): bool {
		return (bool) self::select( "schedule = '$schedule->id' AND " . self::OPEN . ' LIMIT 1' );
	}

	/** How many runs for the same object have ended within the hour. */
	public static function repeats( Task $task ): int {
		$where = self::like( $task->schedule, Task::RUN, $task->subject ) . ' AND NOT ' . self::OPEN . ' AND due_at > ' . ( time() - HOUR_IN_SECONDS );
		return (int) Db::value( 'SELECT COUNT(*) FROM ' . Tables::name( 'tasks' ) . " WHERE $where" );
	}

	/** Those of the last hour stay, for repeats(). */
	public static function trim( string $schedule ): void {
		$ended  = "schedule = '$schedule' AND NOT " . self::OPEN;
		$oldest = self::select( "$ended ORDER BY due_at DESC LIMIT " . ( self::KEPT - 1 ) . ', 1' )[0] ?? null;
		if ( $oldest ) {
			self::remove( "$ended AND due_at < " . min( $oldest->due_at, time() - HOUR_IN_SECONDS ) );
		}
	}

	public static function remove( string $where ): void {
		Db::run( 'DELETE FROM ' . Tables::name( 'tasks' ) . " WHERE $where" );
	}

	/** Pausing drops a schedule's waiting runs and lets its restores go on. On a copy of the site, those wait too. */
	private static function may_start(): string {
		$at_home = array_filter( ScheduleStore::all(), static fn( Schedule $one ): bool => ! $one->is_copy() );
		return "status = 'waiting' AND schedule IN " . Db::list( array_column( $at_home, 'id' ) );
	}

	private static function like( string $schedule, string $kind, string $subject ): string {
		return Db::pairs( compact( 'schedule', 'kind', 'subject' ), ' AND ' );
	}

	private static function add( Schedule $schedule, string $id, string $kind, string $subject, int $due_at, array $facts = array() ): void {
		$row  = compact( 'id', 'kind', 'subject', 'due_at' ) + array( 'schedule' => $schedule->id, 'status' => 'waiting' );
		$row += array( 'facts' => Json::encode( (object) $facts ) );
		Db::insert( Tables::name( 'tasks' ), array( $row ), 'INSERT IGNORE' );
	}

	/** @return Task[] */
	private static function select( string $where ): array {
		return array_map( static fn( array $row ): Task => new Task( $row ), Db::rows( 'SELECT * FROM ' . Tables::name( 'tasks' ) . " WHERE $where" ) );
	}
}
