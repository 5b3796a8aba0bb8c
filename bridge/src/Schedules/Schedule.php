<?php
declare( strict_types=1 );

namespace RespiraTui\Schedules;

use DateTimeImmutable;
use RespiraTui\Playbooks\Store;
use RespiraTui\Schema\Secrets;
use RespiraTui\Support\Dates;
use RespiraTui\Support\Json;
use stdClass;

/** A playbook that runs by itself, or a session that is to be restored at a set time. */
final class Schedule {
	public string $id;
	public int $user_id;
	/** 0 where no time is to come. */
	public int $next_at;
	public bool $paused;
	public string $event;
	/** playbook and args, or session; cron, at, until, notify, failures_only; and where, when and by whom it was made. */
	public stdClass $facts;

	public function __construct( array $row ) {
		$this->id      = $row['id'];
		$this->user_id = (int) $row['user_id'];
		$this->next_at = (int) $row['next_at'];
		$this->paused  = (bool) $row['paused'];
		$this->event   = $row['event'];
		$this->facts   = Json::decode( $row['facts'] );
	}

	public function to_row(): array {
		return array(
			'id'      => $this->id,
			'user_id' => $this->user_id,
			'next_at' => $this->next_at,
			'paused'  => (int) $this->paused,
			'event'   => $this->event,
			'stamp'   => ScheduleStore::new_stamp(),
			'facts'   => Json::encode( $this->facts ),
		);
	}

	public function is_copy(): bool {
		return ! Place::is_here( $this->facts->place );
	}

	/** From now, so that times which were missed give no further runs. */
	public function plan_next(): void {
		$this->facts->zone = wp_timezone_string();
		if ( isset( $this->facts->cron ) ) {
			$this->next_at = ( new Cron( $this->facts->cron ) )->next( time(), wp_timezone() );
		} else {
			$this->next_at = ( $this->facts->at ?? 0 ) > time() ? $this->facts->at : 0;
		}
	}

	/** Of several times that were missed, the latest counts. */
	public function last_due(): int {
		return isset( $this->facts->cron ) ? max( $this->next_at, ( new Cron( $this->facts->cron ) )->last( time(), wp_timezone() ) ) : $this->next_at;
	}

	/** When the run that was due then is to be restored; 0 for never. `until` is a timestamp, or a span such as "+2 days". */
	public function end_of( int $due ): int {
		$until = $this->facts->until ?? 0;
		return is_int( $until ) ? $until : Dates::shift( ( new DateTimeImmutable( "@$due" ) )->setTimezone( wp_timezone() ), $until )->getTimestamp();
	}

	/** Makes this site, and the playbook that now has the id, the ones that it is for. */
	public function adopt(): void {
		$this->facts->place = Place::here();
		if ( isset( $this->facts->playbook ) ) {
			$playbook                         = Store::saved( $this->facts->playbook );
			$this->facts->label               = $playbook->label;
			$this->facts->playbook_created_at = $playbook->created_at;
		}
	}

	/** @param Task[] $tasks Its own, newest first. */
	public function describe( array $tasks ): array {
		$facts   = $this->facts;
		$open    = array_filter( $tasks, static fn( Task $task ): bool => $task->is_open() );
		$due     = static fn( string $kind ): array => array_column( array_filter( $open, static fn( Task $task ): bool => $kind === $task->kind ), 'due_at' );
		$ended   = array_slice( array_diff_key( $tasks, $open ), 0, TaskQueue::KEPT );
		$until   = $facts->until ?? null;
		$is_done = ! $this->next_at && ! $this->event && ! $open;
		$is_held = ! $is_done && ( $this->paused || $this->is_copy() );
		$times   = $is_held ? array() : array_filter( array( $this->next_at, ...$due( Task::RUN ) ) );
		$ends    = $due( Task::RESTORE ) ?: array( $times && $until ? $this->end_of( min( $times ) ) : 0 );
		return array(
			'id'            => $this->id,
			'label'         => $facts->label,
			'playbook'      => $facts->playbook ?? null,
			'session_id'    => $facts->session ?? null,
			'args'          => $this->masked_args(),
			'cron'          => $facts->cron ?? null,
			'at'            => Json::time( $facts->at ?? null ),
			'on'            => $this->event ?: null,
			'lasts'         => is_string( $until ) ? $until : null,
			'user'          => get_userdata( $this->user_id )->user_login ?? "deleted user $this->user_id",
			'notify'        => $facts->notify ?? null,
			'failures_only' => $facts->failures_only ?? false,
			'state'         => $is_done ? 'done' : ( $is_held ? 'paused' : 'active' ),
			'is_copy'       => $this->is_copy() || ! empty( $facts->was_copied ),
			'next_at'       => Json::time( $times ? min( $times ) : null ),
			'restore_at'    => Json::time( min( $ends ) ),
			'is_up'         => (bool) $due( Task::RESTORE ),
			'queued'        => count( $due( Task::RUN ) ),
			'is_postponed'  => (bool) array_filter( $open, static fn( Task $task ): bool => isset( $task->facts->postponed ) ),
			'history'       => array_map( static fn( Task $task ): array => $task->describe(), $ended ),
			'created_by'    => $facts->created_by,
			'created_at'    => Json::time( $facts->created_at ),
		);
	}

	/** Without its playbook, nothing says which inputs are secret. */
	private function masked_args(): stdClass {
		if ( ! Store::find( $this->facts->playbook ?? '' ) ) {
			return new stdClass();
		}
		$secrets = new Secrets();
		$secrets->learn( $this->facts->args, Store::get( $this->facts->playbook )->definition->input_schema );
		return $secrets->scrub( $this->facts->args );
	}
}
