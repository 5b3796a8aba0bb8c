<?php
declare( strict_types=1 );

namespace RespiraTui\Schedules;

use RespiraTui\Storage\Db;
use RespiraTui\Storage\Tables;
use RespiraTui\Support\Json;
use stdClass;

/** One run or restore that a schedule has queued, and afterwards how it ended. */
final class Task {
	public const RUN     = 'run';
	public const RESTORE = 'restore';

	/** A run's session has this id too. */
	public string $id;
	public string $schedule;
	public string $kind;
	/** The id of the event's object, or of the session to restore. */
	public string $subject;
	public int $due_at;
	/** waiting or running; then succeeded, failed, interrupted, skipped or conflict. */
	public string $status;
	/** tries, ended_at, session_id and message; only, the objects to restore; and postponed, the seconds that due_at has been moved by. */
	public stdClass $facts;

	public function __construct( array $row ) {
		$this->id       = $row['id'];
		$this->schedule = $row['schedule'];
		$this->kind     = $row['kind'];
		$this->subject  = $row['subject'];
		$this->due_at   = (int) $row['due_at'];
		$this->status   = $row['status'];
		$this->facts    = Json::decode( $row['facts'] );
	}

	public function is_open(): bool {
		return in_array( $this->status, array( 'waiting', 'running' ), true );
	}

	public function needs_attention(): bool {
		return ! $this->is_open() && 'succeeded' !== $this->status && empty( $this->facts->is_harmless );
	}

	public function save( string $status, array $facts = array() ): void {
		$this->status = $status;
		$this->facts  = (object) ( $facts + ( $this->is_open() ? array() : array( 'ended_at' => time() ) ) + (array) $this->facts );
		Db::update( Tables::name( 'tasks' ), array( 'status' => $status, 'facts' => Json::encode( $this->facts ) ), "id = '$this->id'" );
		Db::update( Tables::name( 'schedules' ), array( 'stamp' => ScheduleStore::new_stamp() ), "id = '$this->schedule'" );
	}

	/** When it was due before any postponement. */
	public function first_due_at(): int {
		return $this->due_at - ( $this->facts->postponed ?? 0 );
	}

	public function postpone( int $until ): void {
		$postponed    = $until - $this->first_due_at();
		$this->due_at = $until;
		Db::update( Tables::name( 'tasks' ), array( 'due_at' => $until ), "id = '$this->id'" );
		$this->save( 'waiting', compact( 'postponed' ) + array( 'tries' => 0 ) );
	}

	public function describe(): array {
		return array(
			'id'              => $this->id,
			'kind'            => $this->kind,
			'status'          => $this->status,
			'needs_attention' => $this->needs_attention(),
			'due_at'          => Json::time( $this->due_at ),
			'ended_at'        => Json::time( $this->facts->ended_at ?? null ),
			'session_id'      => $this->facts->session_id ?? null,
			'message'         => $this->facts->message ?? '',
		);
	}
}
