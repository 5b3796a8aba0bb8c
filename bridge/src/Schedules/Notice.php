<?php
declare( strict_types=1 );

namespace RespiraTui\Schedules;

use RespiraTui\Sessions\Change;
use RespiraTui\Sessions\Diff;
use RespiraTui\Sessions\Session;
use RespiraTui\Sessions\SessionStore;
use RespiraTui\Support\Html;
use RespiraTui\Support\Json;
use Throwable;

/** The mail that says how a task ended. It is plain text, and holds no secrets. */
final class Notice {
	private const CHANGES_LISTED = 50;
	private const RESULT_BYTES   = 20000;

	private const ENDINGS = array(
		'succeeded'   => 'succeeded',
		'failed'      => 'failed',
		'interrupted' => 'was interrupted',
		'skipped'     => 'was skipped',
		'conflict'    => 'met later work',
	);

	/** @param mixed $result As the session records it. */
	public static function send( Schedule $schedule, Task $task, $result ): void {
		$to = self::recipient( $schedule, $task );
		if ( '' === $to ) {
			return;
		}
		$site    = Html::to_text( (string) get_option( 'blogname' ) );
		$what    = ( Task::RUN === $task->kind ? '' : 'The restore of ' ) . "\"{$schedule->facts->label}\" " . self::ENDINGS[ $task->status ];
		$session = SessionStore::find( $task->facts->session_id ?? '' );
		$parts   = array(
			"$what on " . home_url() . ', ' . wp_date( 'j F Y, H:i T' ) . '.',
			$task->facts->message,
			$result && (array) $result ? "Result\n" . mb_strcut( self::outline( $result ), 0, self::RESULT_BYTES ) : '',
			$session && 'succeeded' === $task->status ? self::changes( $session ) : '',
			$session ? "To see it: respira-tui diff $session->id" : '',
			$schedule->next_at || $schedule->event ? "To stop it: respira-tui schedule remove $schedule->id" : '',
		);
		try {
			$body    = implode( "\n\n", array_filter( $parts ) ) . "\n";
			$is_sent = wp_mail( $to, sanitize_text_field( "[$site] $what" ), $body, 'Content-Type: text/plain; charset=UTF-8' );
		} catch ( Throwable $from_a_plugin ) {
			$is_sent = false;
		}
		if ( ! $is_sent ) {
			$task->save( $task->status, array( 'message' => trim( "{$task->facts->message} The mail to $to could not be sent." ) ) );
		}
	}

	/** Someone must hear that what was to come down is still up, whether or not they asked for mail. */
	private static function recipient( Schedule $schedule, Task $task ): string {
		$asked = $schedule->facts->notify ?? '';
		if ( ! $task->needs_attention() ) {
			return 'succeeded' === $task->status && empty( $schedule->facts->failures_only ) ? $asked : '';
		}
		return $asked || Task::RUN === $task->kind ? $asked : ( get_userdata( $schedule->user_id )->user_email ?? get_option( 'admin_email' ) );
	}

	private static function changes( Session $session ): string {
		$page  = Diff::page( $session, 0, self::CHANGES_LISTED );
		$shown = array_filter( $page, static fn( Change $change ): bool => ! $change->is_internal ) ?: $page;
		$lines = array_map( static fn( Change $change ): string => "- $change->label: $change->action", $shown );
		$more  = $session->facts->change_count - count( $page );
		return $lines ? "Changes\n" . implode( "\n", $lines ) . ( $more > 0 ? "\n- and $more more" : '' ) : 'It changed nothing.';
	}

	/** @param mixed $value */
	private static function outline( $value, string $indent = '' ): string {
		$lines = array();
		foreach ( (array) $value as $key => $entry ) {
			$start = $indent . ( is_array( $value ) ? '-' : "$key:" );
			if ( Json::is_container( $entry ) ) {
				$lines[] = (array) $entry ? "$start\n" . self::outline( $entry, "$indent  " ) : "$start none";
			} else {
				$lines[] = "$start " . ( is_bool( $entry ) ? ( $entry ? 'yes' : 'no' ) : wp_specialchars_decode( (string) $entry, ENT_QUOTES ) );
			}
		}
		return implode( "\n", $lines );
	}
}
