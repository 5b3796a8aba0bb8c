<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Journal\LogCompactor;
use RespiraTui\Journal\LogIndex;
use RespiraTui\Restore\Restorer;
use RespiraTui\Schema\Secrets;
use RespiraTui\Sessions\Session;
use RespiraTui\Support\Json;
use RespiraTui\Support\Limits;
use RespiraTui\Support\Refusal;
use stdClass;

/** One playbook run for each of many rows, as many as fit one request. The client sends the rest again. */
final class Batch {
	/** @var string[] The ids of the rows that this request ran. */
	public array $ran = array();

	private Session $session;
	private BetweenStepsCheck $lookout;
	private array $origin;

	public function __construct( Session $session, array $origin ) {
		$this->session = $session;
		$this->lookout = new BetweenStepsCheck( $session );
		$this->origin  = $origin;
	}

	/**
	 * @param stdClass[] $rows
	 * @return array[] A preview of each of the first rows.
	 */
	public static function preview( stdClass $playbook, array $rows ): array {
		$first   = Job::of_playbook( $playbook, $rows[0] );
		$preview = static function ( stdClass $row ) use ( $first ): array {
			$outcome = Preview::of( $first->with( $row ) );
			$input   = $outcome['values']->input ?? null;
			unset( $outcome['steps'], $outcome['values'] );
			// Only the site knows which of a row's values a step has put where a secret goes.
			$is_masked = false !== strpos( Json::encode( $input ), trim( Json::encode( Secrets::MASK ), '"' ) );
			return $outcome + ( $is_masked ? array( 'values' => compact( 'input' ) ) : array() );
		};
		return Limits::map_in_time( $preview, $rows );
	}

	/**
	 * Needs the lock.
	 *
	 * @param string[] $ids
	 * @param Job[]    $jobs One for each id.
	 * @return array[] An outcome for each of the first rows, without secrets.
	 */
	public function run( array $ids, array $jobs, float $seconds ): array {
		$deadline = microtime( true ) + $seconds;
		$earlier  = $this->earlier_outcomes( $ids );
		$outcomes = array();
		foreach ( $ids as $index => $id ) {
			$outcome           = $earlier[ $id ] ?? $this->run_row( $id, $jobs[ $index ] );
			$outcome['steps']  = array();
			$outcome['inputs'] = empty( $outcome['has_secrets'] ) ? null : $outcome['inputs'];
			$outcomes[]        = $outcome;
			if ( 'cancelled' === $outcome['status'] || microtime( true ) > $deadline ) {
				break;
			}
		}
		return $outcomes;
	}

	private function run_row( string $id, Job $job ): array {
		$outcome     = ( new LiveRun( $id, $this->lookout, null ) )->execute( $job, $this->origin, true );
		$this->ran[] = $id;
		LogCompactor::now_and_then( $this->session->log() );
		return $outcome;
	}

	/**
	 * @param string[] $ids
	 * @return array<string, ?array> By id, for the rows that an earlier request began. Null where the row is to run again.
	 */
	private function earlier_outcomes( array $ids ): array {
		$begun    = array_keys( LogIndex::sessions_of_runs( $ids ), $this->session->number, true );
		$outcomes = array();
		foreach ( Runs::read( $this->session, array_map( 'strval', $begun ) ) as $run ) {
			$has_ended              = in_array( $run['status'], array( 'succeeded', 'failed' ), true );
			$outcomes[ $run['id'] ] = $has_ended ? $run : $this->undo_half_done( $run );
		}
		if ( $outcomes ) {
			$this->session->log()->flush();
			$this->session->recount_runs();
		}
		return $outcomes;
	}

	/** The row's outcome, or null where it is to run again. */
	private function undo_half_done( array $run ): ?array {
		$log  = $this->session->log();
		$kept = Restorer::undo_run( $this->session, $run['id'] );
		if ( $kept ) {
			$message = "This row was interrupted, and someone has changed {$kept[0]['label']} since, so it was not run again.";
			return array_replace( $run, self::failure( new Refusal( 'respira_restore_conflict', $message ) ) );
		}
		$death = $log->last( array( 'death' ), array( $run['id'] ) );
		if ( ! $death ) {
			$log->delete_records( array( 'run', 'inputs', 'step', 'end' ), $run['id'] );
			return null;
		}
		// A row that crashed PHP would do so again, and the rows after it would never run.
		$message  = "PHP stopped during this row: {$death->data['cause']}.";
		$failure  = self::failure( new Refusal( 'respira_php_died', $message, 500, '', array( 'undone' => true ) ) );
		$log->run = $run['id'];
		$log->add( 'end', $failure, 'failed' );
		return array_replace( $run, $failure );
	}

	private static function failure( Refusal $refusal ): array {
		return array( 'status' => 'failed', 'error' => $refusal->body() );
	}
}
