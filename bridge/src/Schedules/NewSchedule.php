<?php
declare( strict_types=1 );

namespace RespiraTui\Schedules;

use DateTimeImmutable;
use RespiraTui\Playbooks\Store;
use RespiraTui\Runs\Job;
use RespiraTui\Runs\Preview;
use RespiraTui\Runs\Runner;
use RespiraTui\Schema\Inputs;
use RespiraTui\Sessions\Access;
use RespiraTui\Sessions\SessionStore;
use RespiraTui\Support\Dates;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Catalogue;
use stdClass;
use WP_User;

/** Checks all that can be known about a schedule before its time comes. */
final class NewSchedule {
	/**
	 * @param array{playbook: ?string, args: stdClass, session: ?string, cron: ?string, at: ?string, on: ?string, until: ?string,
	 *     notify: ?string, failures_only: bool} $asked
	 */
	public static function of( array $asked, WP_User $user ): Schedule {
		self::check_rights( $user, $asked['notify'] );
		$triggers = array_filter( array_intersect_key( $asked, array_flip( array( 'cron', 'at', 'on', 'session' ) ) ), 'is_string' );
		if ( 1 !== count( $triggers ) || isset( $asked['playbook'] ) === isset( $asked['session'] ) || isset( $asked['session'] ) > isset( $asked['until'] ) ) {
			throw self::refusal( '', 'A schedule takes a playbook with one of "cron", "at" and "on", or else a session with "until".' );
		}
		$facts = array_diff_key( $asked, array( 'on' => true ) ) + array( 'created_by' => wp_get_current_user()->user_login, 'created_at' => time() );
		$row   = array( 'id' => bin2hex( random_bytes( 4 ) ), 'user_id' => $user->ID, 'next_at' => 0, 'paused' => 0, 'event' => $asked['on'] ?? '' );

		$facts['at']    = isset( $asked['at'] ) ? self::time( $asked['at'], 'at', time() ) : null;
		$facts['until'] = isset( $asked['until'] ) ? self::until( $asked['until'], $facts['at'], isset( $asked['cron'] ) || isset( $asked['on'] ) ) : null;
		$facts['label'] = isset( $asked['session'] ) ? self::session_label( $asked['session'], $asked['label'] ?? null ) : '';
		$schedule       = new Schedule( $row + array( 'facts' => Json::encode( array_filter( $facts, static fn( $fact ): bool => null !== $fact ) ) ) );
		$schedule->adopt();
		$schedule->plan_next();
		StatedUser::act( $user->ID, static fn() => isset( $asked['playbook'] ) && self::check_run( $schedule ) );
		return $schedule;
	}

	private static function check_rights( WP_User $user, ?string $notify ): void {
		if ( get_current_user_id() !== $user->ID ) {
			Refusal::unless_allowed( 'schedule a run as someone else', 'manage_options' );
			Refusal::unless_allowed( "schedule a run as $user->user_login", 'edit_user', $user->ID );
		}
		if ( null !== $notify && ! is_email( $notify ) ) {
			throw self::refusal( 'notify', "\"$notify\" is not an email address." );
		}
		if ( null !== $notify && 0 !== strcasecmp( $notify, wp_get_current_user()->user_email ) ) {
			Refusal::unless_allowed( 'send mail to someone else', 'manage_options' );
		}
	}

	/** The session may be one whose run is about to begin. */
	private static function session_label( string $id, ?string $label ): string {
		Runner::require_ids( $id );
		$session = null === $label ? SessionStore::get( $id ) : SessionStore::find( $id );
		if ( $session ) {
			Access::require_reader( $session );
		}
		return $session->facts->label ?? $label;
	}

	private static function check_run( Schedule $schedule ): void {
		$args     = $schedule->facts->args;
		$playbook = Store::get( $schedule->facts->playbook );
		$schema   = $playbook->definition->input_schema;
		if ( false !== strpos( Json::encode( $args ), '"upload:' ) ) {
			throw self::refusal( 'args', 'A schedule cannot keep a file from your machine.', 'Upload it first, and give its id or address.' );
		}
		foreach ( array_column( $playbook->definition->steps, 'tool' ) as $name ) {
			Refusal::unless_allowed( "use $name", Catalogue::get( $name )->capability );
		}
		$later = $schedule->event ? self::inputs_from_event( $schedule, $schema ) : array();
		if ( is_array( $schema->required ?? null ) ) {
			$schema->required = array_values( array_diff( $schema->required, $later ) );
		}
		foreach ( $later as $name ) {
			unset( $schema->properties->$name->required );
		}
		Inputs::accept( $schema, $args );
		// Other failures may have passed by then, such as a page that is still to be made.
		$error = $schedule->event ? null : Preview::of( Job::of_playbook( $playbook, $args ) )['error'] ?? null;
		if ( 'respira_insufficient_permissions' === ( $error['code'] ?? '' ) ) {
			throw new Refusal( $error['code'], $error['message'], 403 );
		}
	}

	/** @return string[] */
	private static function inputs_from_event( Schedule $schedule, stdClass $schema ): array {
		$offered = Events::get( $schedule->event )->fields;
		$given   = array_keys( (array) $schedule->facts->args );
		return array_diff( array_intersect( $offered, array_keys( (array) ( $schema->properties ?? array() ) ) ), $given );
	}

	/** @return int|string A timestamp, or for a schedule that repeats, how long each run lasts. */
	private static function until( string $text, ?int $at, bool $repeats ) {
		$time = self::time( $text, 'until', $at ?? time() );
		if ( $repeats && Dates::parse( trim( $text ) ) ) {
			throw self::refusal( 'until', 'A schedule that repeats needs a span, not one time, for when each run is restored.', 'Give one such as "+2 days".' );
		}
		return $repeats ? trim( $text ) : $time;
	}

	/** @param int $from What a span counts from, and what the time must be later than. */
	private static function time( string $text, string $name, int $from ): int {
		$start = ( new DateTimeImmutable( "@$from" ) )->setTimezone( wp_timezone() );
		$time  = Dates::parse( trim( $text ) ) ?? Dates::shift( $start, $text );
		if ( ! $time ) {
			throw self::refusal( $name, "\"$text\" is not a time.", 'Give one such as "2030-01-31 09:00", or "+2 hours".' );
		}
		if ( $time <= $start ) {
			throw self::refusal( $name, "\"$text\" is not later than " . $start->format( 'Y-m-d H:i T' ) . ', in the site\'s time.' );
		}
		return $time->getTimestamp();
	}

	private static function refusal( string $field, string $message, string $hint = '' ): Refusal {
		return new Refusal( 'respira_invalid_schedule', $message, 400, $hint, array( 'pointer' => '' === $field ? '' : "/$field" ) );
	}
}
