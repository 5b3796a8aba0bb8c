<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Routes;

use RespiraTui\Api\ActingUser;
use RespiraTui\Api\Request;
use RespiraTui\Model\Event;
use RespiraTui\Runs\WriteLock;
use RespiraTui\Schedules\Events;
use RespiraTui\Schedules\NewSchedule;
use RespiraTui\Schedules\Schedule;
use RespiraTui\Schedules\ScheduleStore;
use RespiraTui\Schedules\TaskQueue;
use RespiraTui\Schedules\WakeUp;
use RespiraTui\Support\Package;
use RespiraTui\Support\Refusal;
use WP_User;

/** Adding, pausing and removing schedules. */
final class ScheduleRoutes {
	public static function list(): array {
		$tasks    = TaskQueue::by_schedule();
		$describe = static fn( Schedule $schedule ): array => $schedule->describe( $tasks[ $schedule->id ] ?? array() );
		return array( 'schedules' => array_map( $describe, ScheduleStore::allowed() ), 'cron' => WakeUp::describe() );
	}

	public static function events(): array {
		$events   = Events::all();
		$describe = static fn( string $name, Event $event ): array => array( 'name' => $name, 'label' => $event->label, 'fields' => $event->fields );
		return array_map( $describe, array_keys( $events ), $events );
	}

	public static function add( Request $request ): array {
		if ( ! Package::is_installed() ) {
			$message = 'Schedules run inside WordPress with no client connected, so they need this version of the bridge as an active plugin.';
			throw new Refusal( 'respira_needs_plugin', $message, 409, 'Run `respira-tui install`.' );
		}
		$asked = array( 'args' => $request->args(), 'failures_only' => $request->flag( 'failures_only' ) );
		foreach ( array( 'playbook', 'session', 'label', 'cron', 'at', 'on', 'until', 'notify' ) as $name ) {
			$asked[ $name ] = $request->optional( $name, 'string' );
		}
		$schedule = NewSchedule::of( $asked, self::stated_user( $request ) );
		if ( $request->flag( 'dry_run' ) ) {
			return $schedule->describe( array() );
		}
		self::change(
			static function () use ( $schedule ): void {
				ScheduleStore::add( $schedule );
				if ( isset( $schedule->facts->session ) ) {
					TaskQueue::add_restore( $schedule, $schedule->facts->session, $schedule->facts->until );
				}
			}
		);
		return self::describe( $schedule );
	}

	public static function pause( Request $request, string $id ): array {
		return self::edit(
			$id,
			static function ( Schedule $schedule ): void {
				if ( isset( $schedule->facts->session ) ) {
					$hint = 'Remove it to keep the changes.';
					throw new Refusal( 'respira_invalid_schedule', 'This schedule only restores, so it has no runs to pause.', 400, $hint );
				}
				$schedule->paused = true;
				TaskQueue::drop_waiting_runs( $schedule );
			}
		);
	}

	/** Times that passed during the pause give no run. */
	public static function resume( Request $request, string $id ): array {
		return self::edit(
			$id,
			static function ( Schedule $schedule ): void {
				if ( $schedule->paused || $schedule->is_copy() ) {
					TaskQueue::drop_waiting_runs( $schedule );
					$schedule->plan_next();
				}
				$schedule->paused            = false;
				$schedule->facts->was_copied = false;
				$schedule->adopt();
			}
		);
	}

	/** Answers with the schedule as it was. */
	public static function remove( Request $request, string $id ): array {
		$schedule = ScheduleStore::get( $id );
		$was      = self::describe( $schedule );
		self::change( static fn() => ScheduleStore::remove( $schedule ) );
		return $was;
	}

	private static function edit( string $id, callable $edit ): array {
		$id = ScheduleStore::get( $id )->id;
		self::change(
			static function () use ( $id, $edit ): void {
				// Read again under the lock, since a run may have moved its next time.
				$schedule = ScheduleStore::get( $id );
				$edit( $schedule );
				ScheduleStore::save( $schedule );
			}
		);
		return self::describe( ScheduleStore::get( $id ) );
	}

	private static function change( callable $work ): void {
		WriteLock::run(
			static function () use ( $work ): void {
				$work();
				ScheduleStore::announce();
			}
		);
	}

	private static function describe( Schedule $schedule ): array {
		return $schedule->describe( TaskQueue::by_schedule()[ $schedule->id ] ?? array() );
	}

	private static function stated_user( Request $request ): WP_User {
		$name = $request->optional( 'user', 'string' );
		$user = null === $name ? wp_get_current_user() : ActingUser::named( $name );
		if ( ! $user ) {
			throw new Refusal( 'respira_user_not_found', "This site has no user \"$name\".", 404, '', array( 'pointer' => '/user' ) );
		}
		return $user;
	}
}
