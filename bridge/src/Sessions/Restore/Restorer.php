<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Restore;

use RespiraTui\Refusal;
use RespiraTui\Sessions\Access;
use RespiraTui\Sessions\History;
use RespiraTui\Sessions\Log;
use RespiraTui\Sessions\Recovery;
use RespiraTui\Sessions\Session;
use RespiraTui\Storage\Db;
use RespiraTui\Suggest;

/** Takes a session back: checks everything first, then writes page by page, in a way that can be repeated after a death. */
final class Restorer {
	/** A request stops here and asks for another, to stay inside a host's 30 seconds. */
	private const BUDGET_SECONDS = 15;

	private Session $session;
	private array $options;
	private Survey $survey;
	private float $deadline;

	private function __construct( Session $session, array $options ) {
		$this->session  = $session;
		$this->options  = $options;
		$this->deadline = microtime( true ) + self::BUDGET_SECONDS;
	}

	/**
	 * @param array{only: string[], force: bool, skip_conflicts: bool, dry_run: bool} $options
	 * @param array                                                                  $origin  The door and client.
	 */
	public static function restore( string $id, array $options, array $origin ): array {
		Access::require_owner( History::get( $id ) );
		return Recovery::then(
			static function () use ( $id, $options, $origin ): array {
				$restorer = new self( History::get( $id ), $options );
				$restorer->check_request();
				return self::without_mail( static fn(): array => $restorer->run( $origin ) );
			}
		);
	}

	/**
	 * Takes back one run that failed, as if it had never written. Needs the lock.
	 *
	 * @param ?callable $listener Hears of the entries of what is written back.
	 * @return array The conflicts of the objects that had to stay.
	 */
	public static function undo_run( Session $session, string $run_id, ?callable $listener = null ): array {
		$log = $session->log();
		$log->flush();
		$survey = new Survey( new Selection( $log, array(), $run_id ), true, false );
		$survey->skip_conflicts();
		self::without_mail(
			static function () use ( $survey, $log, $run_id, $listener ): void {
				$rewind = new Rewind( null, $listener );
				foreach ( array_keys( $survey->pages ) as $index ) {
					$page = $survey->page_to_write( $index );
					$rewind->write( $page );
					$log->delete( "kind = 'entry' AND run = '$run_id' AND object IN " . Db::list( $page->finished_objects() ) );
				}
				$rewind->finish( $log->transients( "run = '$run_id'" ) );
			}
		);
		return array_values( $survey->conflicts );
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
		$attempt      = $this->interrupted_attempt();
		$selection    = new Selection( $this->session->log(), $this->options['only'] );
		$this->survey = new Survey( $selection, $attempt || 'interrupted' === $this->session->status, true );
		if ( $this->survey->conflicts && ! $this->options['force'] ) {
			if ( ! $this->options['skip_conflicts'] ) {
				return $this->outcome( 'conflict' );
			}
			$this->survey->skip_conflicts();
		}
		$has_work = $this->survey->shown || ( $this->survey->pages && ! $selection->is_partial() );
		if ( ! $has_work && ! $attempt ) {
			return $this->outcome( 'nothing' );
		}
		if ( $this->options['dry_run'] ) {
			return $this->outcome( 'ready' );
		}
		if ( ! $attempt ) {
			$own = $this->begin_own_session( $origin );
			return $this->outcome( $this->write( $own ) ? 'restored' : 'unfinished', $own );
		}
		$attempt->reopen();
		if ( ! $this->write( $attempt ) ) {
			return $this->outcome( 'unfinished', $attempt );
		}
		// Its own session has counted the earlier attempts' objects too.
		return array_replace( $this->outcome( 'restored', $attempt ), array( 'count' => $attempt->facts->change_count ) );
	}

	private function interrupted_attempt(): ?Session {
		$earlier = History::find( $this->session->facts->restored_by ?? '' );
		return $earlier && 'interrupted' === $earlier->status ? $earlier : null;
	}

	private function begin_own_session( array $origin ): Session {
		$facts = $this->session->facts;
		$lead  = 'restore' === $this->session->kind ? 'Undo: ' : 'Restore: ';
		$label = $lead . preg_replace( '/^(Restore|Undo): /', '', $facts->label );
		$about = array( 'label' => $label, 'restores' => $this->session->id, 'needs' => $facts->needs );
		$own   = Session::begin( History::new_id(), 'restore', '', $about + $origin );

		$facts->restored_by = $own->id;
		$this->session->save();
		return $own;
	}

	/** False where the time ran out first. */
	private function write( Session $own ): bool {
		$rewind  = new Rewind( $own->log() );
		$lineage = $this->lineage();
		$written = 0;
		try {
			while ( $written < count( $this->survey->pages ) && ( ! $written || microtime( true ) < $this->deadline ) ) {
				$page = $this->survey->page_to_write( $written );
				$this->stop_if_overtaken( $page );
				$rewind->write( $page );
				// Undoing a restore brings back what that restore took back, and so on down the line.
				foreach ( $lineage as $depth => $session ) {
					$session->log()->mark( $page->finished_objects(), 0 === $depth % 2 );
				}
				++$written;
			}
		} finally {
			$is_complete = count( $this->survey->pages ) === $written;
			$rewind->finish( end( $lineage )->log()->transients() );
			foreach ( $lineage as $session ) {
				$session->recount();
			}
			$own->close( $is_complete ? 'succeeded' : 'interrupted' );
		}
		return $is_complete;
	}

	private function stop_if_overtaken( Page $page ): void {
		$new_conflicts = array_diff_key( $page->conflicts, $this->survey->conflicts );
		if ( $new_conflicts && ! $this->options['force'] ) {
			$message = 'Someone changed ' . reset( $new_conflicts )['label'] . ' during the restore, so it stopped part way.';
			throw new Refusal( 'respira_restore_overtaken', $message, 409, 'Nothing is lost. Restore again to see the conflict.' );
		}
	}

	/** @return Session[] This session, the one that it restored if it is a restore, and so on back to a run. */
	private function lineage(): array {
		$lineage = array();
		$session = $this->session;
		while ( $session ) {
			$lineage[] = $session;
			$session   = History::find( $session->facts->restores ?? '' );
		}
		return $lineage;
	}

	private function outcome( string $status, ?Session $own = null ): array {
		return array(
			'status'     => $status,
			'session_id' => $own->id ?? null,
			'count'      => count( $this->survey->shown ),
			'conflicts'  => array_values( $this->survey->conflicts ),
			'effects'    => array_merge( $this->session->log()->effects(), Log::tally( $this->survey->effects ) ),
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
