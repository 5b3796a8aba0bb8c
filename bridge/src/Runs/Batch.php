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

/** One run of a playbook or a tool for each of many rows, as many as fit one request. The client sends the rest again. */
final class Batch {
	/** @var string[] The ids of the rows that this request ran. */
	public array $ran = array();

	private Session $session;
	private BetweenStepsCheck $checks;
	private RowClaims $claims;
	private array $origin;

	public function __construct( Session $session, array $origin ) {
		$this->session = $session;
		$this->checks  = new BetweenStepsCheck( $session );
		$this->claims  = new RowClaims( true, $session->log() );
		$this->origin  = $origin;
	}

	/**
	 * @param stdClass[] $rows
	 * @return array[] A preview of each of the first rows.
	 */
	public static function preview( Job $first, array $rows ): array {
		$preview = static function ( stdClass $row ) use ( $first ): array {
			$outcome = Preview::of( $first->with( $row ), false, new RowClaims( true ) );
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
	 * @return RunReport[] One for each of the first rows, without secrets.
	 */
	public function run( array $ids, array $jobs, float $seconds ): array {
		$deadline = microtime( true ) + $seconds;
		$earlier  = $this->earlier_runs( $ids );
		$inputs   = array_column( $jobs, 'input' );
		$runs     = array();
		foreach ( $ids as $index => $id ) {
			UpcomingRows::note( $inputs, $index );
			$run    = $earlier[ $id ] ?? $this->run_row( $id, $jobs[ $index ] );
			$runs[] = $run;
			if ( 'cancelled' === $run->outcome->status || microtime( true ) > $deadline ) {
				break;
			}
		}
		return $runs;
	}

	private function run_row( string $id, Job $job ): RunReport {
		$live         = new LiveRun( $id, $this->checks, null );
		$live->claims = $this->claims;

		$run         = $live->execute( $job, $this->origin, true );
		$this->ran[] = $id;
		LogCompactor::now_and_then( $this->session->log() );
		return $run;
	}

	/**
	 * @param string[] $ids
	 * @return array<string, ?RunReport> By id, for the rows that an earlier request began. Null where the row is to run again.
	 */
	private function earlier_runs( array $ids ): array {
		$begun = array_keys( LogIndex::sessions_of_runs( $ids ), $this->session->number, true );
		$runs  = array();
		foreach ( RunHistory::read( $this->session, array_map( 'strval', $begun ) ) as $run ) {
			$has_ended        = in_array( $run->outcome->status, array( 'succeeded', 'failed' ), true );
			$runs[ $run->id ] = $has_ended ? $run : $this->undo_half_done( $run );
		}
		if ( $runs ) {
			$this->session->log()->flush();
			$this->session->recount_runs();
		}
		return $runs;
	}

	/** Null where the row is to run again. */
	private function undo_half_done( RunReport $run ): ?RunReport {
		$log  = $this->session->log();
		$kept = Restorer::undo_run( $this->session, $run->id );
		if ( $kept ) {
			$message = "This row was interrupted, and someone has changed {$kept[0]['label']} since, so it was not run again.";
			$run->outcome->fail( ( new Refusal( 'respira_restore_conflict', $message ) )->body() );
			return $run;
		}
		$death = $log->last( array( 'death' ), array( $run->id ) );
		if ( ! $death ) {
			$log->delete_records( array( 'run', 'inputs', 'step', 'claim', 'end' ), $run->id );
			return null;
		}
		// A row that crashed PHP would do so again, and the rows after it would never run.
		$message  = "PHP stopped during this row: {$death->data['cause']}.";
		$failure  = RunOutcome::unfinished( 'failed', new Refusal( 'respira_php_died', $message, 500, '', array( 'undone' => true ) ) );
		$log->run = $run->id;
		$log->add( 'end', $failure->to_stored(), 'failed' );
		$run->outcome->fail( $failure->error );
		return $run;
	}
}
