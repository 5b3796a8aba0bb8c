<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use Closure;
use RespiraTui\Journal\Entry;
use RespiraTui\Journal\Journal;
use RespiraTui\Journal\Log;
use RespiraTui\Journal\LogCompactor;
use RespiraTui\Restore\Restorer;
use RespiraTui\Restore\Usage\EarlierLinks;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Runs\Guard\EditorGuard;
use RespiraTui\Runs\Guard\GuardState;
use RespiraTui\Runs\Guard\WriteGuard;
use RespiraTui\Sessions\Session;
use RespiraTui\Storage\Db;
use RespiraTui\Storage\ObjectCache;
use RespiraTui\Support\Fatal;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Tool;
use stdClass;
use Throwable;
use WP_Error;

/** One run inside a session, with the journal on: all of its steps take effect, or none. */
final class LiveRun extends StepRunner {
	private const COMPACT_STEPS = 20;
	private const DIE_HANDLERS  = array( 'wp_die_handler', 'wp_die_json_handler', 'wp_die_ajax_handler' );

	/** Static, because the process's exit handler looks for it. */
	private static ?self $current = null;

	private string $id;
	private Session $session;
	private BetweenStepsCheck $checks;
	private Journal $journal;
	private WriteGuard $guard;
	private ?Closure $watcher;
	/** @var callable(Entry[]): void Keeps the tools' own caches in step with the run's writes. */
	private $listener;
	private stdClass $input;
	private int $steps_begun = 0;
	/** How many secrets were known when the input was last recorded. */
	private int $secrets_recorded = 0;
	/** @var array<string, true> The objects that the current step has changed. */
	private array $touched = array();
	/** Of the write under way. */
	private ?EditorGuard $editors = null;

	/** @param ?Closure(array): bool $watcher Called as each step ends. It returns false where its client has to poll the log. */
	public function __construct( string $id, BetweenStepsCheck $checks, ?Closure $watcher ) {
		parent::__construct();
		$this->id      = $id;
		$this->checks  = $checks;
		$this->session = $checks->session;
		$this->watcher = $watcher;
		$this->journal = new Journal( static fn(): Log => $checks->session->log(), $this->secrets );
		$this->guard   = new WriteGuard();

		$this->listener       = apply_filters( 'respira_tui_change_listener', null );
		$this->journal->guard = $this->guard;
	}

	/**
	 * Needs the write lock.
	 *
	 * @param bool $masked Whether to answer as the log has it, without secrets, and with the inputs if they hold any.
	 */
	public function execute( Job $job, array $origin, bool $masked = false ): RunReport {
		$log         = $this->session->log();
		$log->run    = $this->id;
		$started     = hrtime( true );
		$this->input = $job->input;
		$this->secrets->learn( $job->input, $job->input_schema() );
		$log->add( 'run', array_merge( $job->subject(), $origin, $this->masked_input(), array( 'at' => time() ) ) );

		try {
			$outcome = new RunOutcome( 'succeeded', $this->journaled( fn() => FinalWrites::after( fn() => $this->start( $job ) ) ) );
		} catch ( Throwable $error ) {
			$failure = Refusal::from( $error );
			$status  = 'respira_run_cancelled' === $failure->name ? 'cancelled' : 'failed';
			$outcome = new RunOutcome( $status, null, $this->secrets->scrub_error( $this->undo( $failure->body() ) ) );
		}
		$outcome->ms      = self::milliseconds_since( $started );
		$outcome->notes   = $this->all_notes();
		$recorded         = clone $outcome;
		$recorded->result = $this->secrets->scrub( $outcome->result );
		$this->claims->end_row( ! $outcome->error );
		$log->add( 'end', $recorded->to_stored(), $outcome->status );
		ShutdownWrites::belongs_to( $this->session, $this->id, $this->secrets, ! $outcome->error );

		$subject = $job->subject() + ( $masked && $this->secrets->count() ? $this->masked_input() : array() );
		return new RunReport( $this->id, $this->session->id, $subject, $this->steps, $masked ? $recorded : $outcome );
	}

	/** At exit, in the middle of a step: saves what can be saved. The next process to take the lock does the rest. */
	public static function note_death(): void {
		$run = self::$current;
		if ( ! $run || Db::busy() || $run->journal->is_busy() ) {
			return;
		}
		$error = Fatal::error();
		$run->journal->finish_step( false );
		$run->journal->stop();
		$cause = $error ? $run->secrets->scrub( $error['message'] ) : 'A plugin ended the process';
		$run->session->log()->add( 'death', array( 'cause' => $cause ) );
		$run->session->log()->flush();
	}

	public function is_preview(): bool {
		return false;
	}

	/** @return mixed */
	protected function perform( Tool $tool, array $args ) {
		if ( 'edit_posts' !== $tool->capability && ! in_array( $tool->capability, $this->session->facts->needs, true ) ) {
			$this->session->facts->needs[] = $tool->capability;
			$this->session->save();
		}
		$this->journal->means_options = $tool->writes() && $tool->writes_options;
		DeferredTermCounts::before( $tool );
		$outer_overwrites        = $this->guard->overwrites;
		$this->guard->overwrites = $this->overwrites;

		$state           = GuardState::get();
		$state->reads    = $this->result_is_used ? $this->guard->reads : null;
		$state->baseline = new Baseline();
		try {
			return $tool->writes() ? $this->write( $tool, $args ) : $tool->read( $args, $this );
		} finally {
			$this->guard->overwrites = $outer_overwrites;
			$state->reads            = null;
			$state->baseline         = null;
		}
	}

	/** @return mixed */
	private function write( Tool $tool, array $args ) {
		$plan  = $tool->plan( $args, $this );
		$claim = $this->claims->check( $tool, $plan, $args, $this );
		if ( $this->planned ) {
			$this->planned->check( $tool, $args, $plan );
		}
		$this->editors = new EditorGuard( $tool, $this->overwrites, $this );
		$this->editors->check_plan( $plan );
		$this->mask_input_again();
		try {
			$result = $plan->apply();
		} catch ( Refusal $refusal ) {
			// WordPress takes a write that met someone else's for one that failed.
			$this->guard->check_last_write();
			throw $refusal;
		}
		$this->guard->check_step();
		$this->claims->add( $claim, $plan, $result );
		return $result;
	}

	protected function fields_read_by( Job $job ): ?array {
		return $job->fields_read();
	}

	protected function before_step(): void {
		$this->checks->check_if_due();
		// A sheet's short runs are compacted together, once they have ended.
		if ( 0 === ++$this->steps_begun % self::COMPACT_STEPS ) {
			LogCompactor::now_and_then( $this->session->log() );
		}
	}

	protected function end_step( bool $succeeded ): void {
		$this->journal->finish_step( $succeeded );
		$editors       = $this->editors;
		$this->editors = null;
		if ( $succeeded && $editors ) {
			$editors->check_written();
		}
	}

	protected function record( array $step ): void {
		$this->mask_input_again();
		$objects       = array_keys( $this->touched );
		$this->touched = array();
		// If the process is killed, its last record tells which step was under way.
		$this->session->log()->add( 'step', compact( 'step', 'objects' ) + array_filter( array( 'next' => $this->next ) ) );
		if ( $this->watcher && ! ( $this->watcher )( RunHistory::progress_event( $this->session, $step, $objects ) ) ) {
			$this->session->log()->flush();
		}
	}

	/** @return mixed */
	private function journaled( callable $work ) {
		// wp_die would end the process and leave half a step; as an exception it fails the step.
		$die = static fn(): Closure => static function ( $message ): void {
			$html = $message instanceof WP_Error ? $message->get_error_message() : (string) $message;
			throw new Refusal( 'respira_wp_die', 'A plugin stopped it: ' . Html::to_text( $html ) );
		};
		foreach ( self::DIE_HANDLERS as $hook ) {
			add_filter( $hook, $die, PHP_INT_MAX );
		}
		add_filter( 'wp_insert_post_empty_content', array( $this->guard, 'before_post_save' ), PHP_INT_MIN, 2 );
		self::$current           = $this;
		GuardState::get()->guard = $this->guard;
		ShutdownWrites::watch_for_exit();
		$this->journal->start( fn( array $entries ) => $this->note_changes( $entries ) );
		try {
			return $work();
		} finally {
			$this->journal->stop();
			self::$current           = null;
			GuardState::get()->guard = null;
			remove_filter( 'wp_insert_post_empty_content', array( $this->guard, 'before_post_save' ), PHP_INT_MIN );
			foreach ( self::DIE_HANDLERS as $hook ) {
				remove_filter( $hook, $die, PHP_INT_MAX );
			}
		}
	}

	/** @param Entry[] $entries */
	private function note_changes( array $entries ): void {
		DeferredTermCounts::note( $entries );
		StalePages::note( $entries );
		EarlierLinks::note( $entries );
		( $this->listener )( $entries );
		$this->guard->follow( $entries );
		if ( $this->editors ) {
			$this->editors->follow( $entries );
		}
		foreach ( $entries as $entry ) {
			if ( ! $entry->shown ) {
				continue;
			}
			$this->touched[ $entry->object ] = true;
			if ( $this->planned ) {
				$this->planned->note_written( $entry->object );
			}
		}
	}

	private function masked_input(): array {
		$this->secrets_recorded = $this->secrets->count();
		return array( 'inputs' => $this->secrets->scrub( $this->input ), 'has_secrets' => $this->secrets_recorded > 0 );
	}

	/** An input may prove to be secret only when a step puts it somewhere, such as into an option named api_key. */
	private function mask_input_again(): void {
		if ( $this->secrets->count() > $this->secrets_recorded ) {
			$this->session->log()->add( 'inputs', $this->masked_input() );
		}
	}

	/** The error, with what became of the earlier steps. */
	private function undo( array $error ): array {
		$kept = Restorer::undo_run( $this->session, $this->id, $this->listener );
		ObjectCache::forget_runtime();
		$error['data']->undone = ! $kept;
		if ( $kept ) {
			$error['data']->conflicts = $kept;
			$labels                   = implode( ', ', array_unique( array_column( $kept, 'label' ) ) );
			$error['message']        .= preg_match( '/[.!?…]$/u', $error['message'] ) ? '' : '.';
			$error['message']        .= " Its changes were undone, except to $labels, which someone has changed since.";
		}
		return $error;
	}
}
