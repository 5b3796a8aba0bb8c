<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Journal\Log;
use RespiraTui\Model\ObjectId;
use RespiraTui\Sessions\Access;
use RespiraTui\Sessions\OpenEditors;
use RespiraTui\Sessions\Session;
use RespiraTui\Sessions\SessionStore;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;

/** Takes a session back: checks everything first, then writes chunk by chunk, in a way that can be repeated if its process is killed. */
final class Restorer {
	/** A request stops here and asks for another, to stay inside a host's 30 seconds. */
	private const BUDGET_SECONDS = 15;

	private Session $session;
	private array $options;
	private RestorePlan $plan;
	private float $deadline;
	/** @var string[] */
	private array $notes = array();
	private ?string $earlier_restore = null;

	private function __construct( Session $session, array $options ) {
		$this->session  = $session;
		$this->options  = $options;
		$this->deadline = microtime( true ) + self::BUDGET_SECONDS;
	}

	/**
	 * Needs the write lock, and the caller's check that the user owns the session.
	 *
	 * @param array{only: string[], force: bool, skip_conflicts: bool, dry_run: bool} $options
	 * @param array                                                                  $origin  The transport and client.
	 */
	public static function restore( string $id, array $options, array $origin ): array {
		$restorer = new self( SessionStore::get( $id ), $options );
		$restorer->check_request();
		return self::without_mail( static fn(): array => $restorer->run( $origin ) );
	}

	/**
	 * Takes back one run that failed, as if it had never written. Needs the lock, but no room in the log.
	 *
	 * @param ?callable $listener Hears of the entries of what is written back.
	 * @return array The conflicts of the objects that had to stay.
	 */
	public static function undo_run( Session $session, string $run_id, ?callable $listener = null ): array {
		$log      = $session->log();
		$is_saved = $log->try_to_flush();
		$unsaved  = $is_saved ? array() : $log->discard_unsaved( $run_id );
		$plan     = new RestorePlan( new Selection( $log, array(), $run_id, $unsaved ), RestorePlan::SKIP, true, false );
		$writer   = new PlanWriter( $plan, null, $listener );
		self::without_mail(
			static function () use ( $writer, $log, $run_id, $is_saved ): void {
				try {
					if ( $is_saved ) {
						$writer->hide_posts_to_delete( $log );
					}
					$writer->write( static fn( array $objects ) => $log->delete_entries( $run_id, $objects ) );
				} finally {
					$writer->finish( $log->transients( $run_id ) );
				}
			}
		);
		foreach ( CacheInvalidator::take_failures() as $effect ) {
			$log->add( 'effect', $effect );
		}
		return $plan->conflicts_as_arrays();
	}

	private function check_request(): void {
		Access::require_reader( $this->session );
		if ( $this->options['force'] ) {
			Refusal::unless_allowed( 'force a restore', 'manage_options' );
		}
		if ( 'restore' === $this->session->kind ) {
			Refusal::unless_allowed( 'undo a restore', 'manage_options' );
		}
		$known = $this->options['only'] ? $this->session->log()->object_names() : array();
		foreach ( $this->options['only'] as $object ) {
			if ( ! in_array( $object, $known, true ) ) {
				throw new Refusal( 'respira_object_not_found', "This session did not change \"$object\".", 404, Suggest::hint( $object, $known ) );
			}
		}
	}

	private function run( array $origin ): array {
		$attempt     = $this->interrupted_attempt();
		$selection   = new Selection( $this->session->log(), $this->options['only'] );
		$on_conflict = $this->options['force'] ? RestorePlan::FORCE : ( $this->options['skip_conflicts'] ? RestorePlan::SKIP : RestorePlan::STOP );
		$this->plan  = new RestorePlan( $selection, $on_conflict, $attempt || 'interrupted' === $this->session->status, true );
		$open        = OpenEditors::among( $this->options['force'] ? ObjectId::numbers( 'post', array_column( $this->plan->conflicts, 'object' ) ) : array() );
		$this->notes = $open->notes();
		if ( $this->plan->is_blocked() ) {
			return $this->outcome( 'conflict' );
		}
		$has_work = $this->plan->shown || ( $this->plan->chunks && ! $selection->is_partial() );
		if ( ! $has_work && ! $attempt ) {
			return $this->outcome( 'nothing' );
		}
		if ( $this->options['dry_run'] ) {
			return $this->outcome( 'ready' );
		}
		$open->take_over();
		if ( $attempt ) {
			$attempt->reopen();
		}
		$own     = $attempt ?? $this->begin_own_session( $origin );
		$status  = $this->write( $own );
		$outcome = $this->outcome( $status, 'conflict' === $status ? null : $own );
		// Its own session has counted the earlier attempts' objects too.
		return $attempt && 'restored' === $status ? array_replace( $outcome, array( 'count' => $attempt->facts->change_count ) ) : $outcome;
	}

	private function interrupted_attempt(): ?Session {
		$earlier = SessionStore::find( $this->session->facts->restored_by ?? '' );
		return $earlier && 'interrupted' === $earlier->status ? $earlier : null;
	}

	private function begin_own_session( array $origin ): Session {
		$facts = $this->session->facts;
		$lead  = 'restore' === $this->session->kind ? 'Undo: ' : 'Restore: ';
		$label = $lead . preg_replace( '/^(Restore|Undo): /', '', $facts->label );
		$about = array( 'label' => $label, 'restores' => $this->session->id, 'needs' => $facts->needs );
		$own   = Session::begin( SessionStore::new_id(), 'restore', '', $about + $origin );

		$this->earlier_restore = $facts->restored_by ?? null;
		$facts->restored_by    = $own->id;
		$this->session->save();
		return $own;
	}

	/** @return string restored; unfinished, where the time ran out; or conflict, where one arose before anything was written. */
	private function write( Session $own ): string {
		$writer      = new PlanWriter( $this->plan, $own->log() );
		$lineage     = $this->lineage();
		$is_complete = false;
		// Undoing a restore brings back what that restore took back, and so on down the line.
		$mark = static function ( array $objects ) use ( $lineage ): void {
			foreach ( $lineage as $depth => $session ) {
				$session->log()->mark( $objects, 0 === $depth % 2 );
			}
		};
		try {
			$writer->note_earlier_attempts();
			$writer->hide_posts_to_delete( $own->log() );
			$is_complete = $writer->write( $mark, $this->deadline ) && ! $this->plan->is_blocked();
		} finally {
			$own->log()->discard_unsaved();
			$writer->finish( end( $lineage )->log()->transients() );
			foreach ( $lineage as $session ) {
				$session->recount();
			}
			// Last, since only an attempt that is still open gets finished after a kill.
			$this->close( $own, $is_complete );
		}
		if ( ! $this->plan->is_blocked() ) {
			$this->refuse_if_incomplete( $own, $is_complete );
			return $is_complete ? 'restored' : 'unfinished';
		}
		if ( $writer->has_written ) {
			$message = 'Someone changed ' . end( $this->plan->conflicts )->label . ' during the restore, so it stopped part way.';
			throw new Refusal( 'respira_restore_overtaken', $message, 409, 'Nothing is lost. Restore again to see the conflict.' );
		}
		return 'conflict';
	}

	/** One that was stopped before its first write leaves no session behind. */
	private function close( Session $own, bool $is_complete ): void {
		if ( $is_complete || $own->log()->object_names() ) {
			$own->close( $is_complete ? 'succeeded' : 'interrupted' );
			return;
		}
		$own->set( array( 'kind' => Session::VOID, 'status' => 'cancelled' ) );
		$this->session->facts->restored_by = $this->earlier_restore;
		$this->session->save();
	}

	private function refuse_if_incomplete( Session $own, bool $is_complete ): void {
		if ( $is_complete && $this->plan->unwritable && $this->options['force'] ) {
			$tables  = implode( ', ', array_unique( $this->plan->unwritable ) );
			$message = "The rows of $tables could not be put back, because there is no such table. All else was restored.";
			throw new Refusal( 'respira_restore_incomplete', $message, 409, 'Restore again once the table is back.', array( 'session_id' => $own->id ) );
		}
	}

	/** @return Session[] This session, the one that it restored if it is a restore, and so on back to a run. */
	private function lineage(): array {
		$lineage = array();
		$session = $this->session;
		while ( $session ) {
			$lineage[] = $session;
			$session   = SessionStore::find( $session->facts->restores ?? '' );
		}
		return $lineage;
	}

	private function outcome( string $status, ?Session $own = null ): array {
		$effects = array_merge( $this->plan->effects, CacheInvalidator::take_failures() );
		return array(
			'status'     => $status,
			'session_id' => $own->id ?? null,
			'count'      => count( $this->plan->shown ),
			'conflicts'  => $this->plan->conflicts_as_arrays(),
			'effects'    => array_merge( $this->session->log()->effects(), Log::tally( $effects ) ),
			'notes'      => array_merge( $this->notes, $this->plan->skipped_fields->notes() ),
		);
	}

	/**
	 * Cache hooks still run plugins' code, and none of it may send mail in a restore's name.
	 *
	 * @return mixed
	 */
	private static function without_mail( callable $work ) {
		$refuse = static fn(): bool => false;
		add_filter( 'pre_wp_mail', $refuse, PHP_INT_MAX );
		try {
			return $work();
		} finally {
			remove_filter( 'pre_wp_mail', $refuse, PHP_INT_MAX );
		}
	}
}
