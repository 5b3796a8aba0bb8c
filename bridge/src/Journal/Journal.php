<?php
declare( strict_types=1 );

namespace RespiraTui\Journal;

use Closure;
use RespiraTui\Journal\Sql\Statement;
use RespiraTui\Journal\Sql\Unfollowable;
use RespiraTui\Journal\Writes\Forecast;
use RespiraTui\Journal\Writes\IndirectWrites;
use RespiraTui\Journal\Writes\NewPost;
use RespiraTui\Journal\Writes\Write;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\RowKinds;
use RespiraTui\Model\SavesInHooks;
use RespiraTui\Model\Table;
use RespiraTui\Schema\Secrets;
use RespiraTui\Storage\Db;
use RespiraTui\Storage\SiteLock;
use RespiraTui\Storage\Tables;
use RespiraTui\Support\Refusal;
use Throwable;

/**
 * Records every row that passes through $wpdb, ahead of each write, with no transaction.
 *
 * A statement's intent reaches the log before the statement runs. Its entries follow with the next thing that is saved.
 */
final class Journal {
	private static ?self $active = null;

	public Secrets $secrets;
	/** Whether options written from now on are the step's own purpose. */
	public bool $means_options = false;
	public ?StatementGuard $guard = null;
	public Forecast $forecast;

	private Closure $open_log;
	private ?Closure $listener = null;
	private ?Log $log = null;
	private SideEffectRecorder $effects;
	/** @var Write[] */
	private array $pending = array();
	private string $pending_sql = '';
	private bool $pending_in_hook = false;
	/** How many hooks were running when the journal started. */
	private int $hook_depth = 0;
	private ?NewPost $new_post = null;
	private ?Transaction $transaction = null;
	private bool $watching = false;
	private ?Refusal $broken = null;

	/** @param Closure(): Log $open_log Called at the first write. */
	public function __construct( Closure $open_log, Secrets $secrets ) {
		$this->open_log = $open_log;
		$this->secrets  = $secrets;
		$this->forecast = new Forecast();
		$this->effects  = new SideEffectRecorder( $this );
	}

	public static function active(): ?self {
		return self::$active;
	}

	/** @param ?Closure(Entry[]): void $listener Hears of the entries as they are recorded. */
	public function start( ?Closure $listener = null ): void {
		self::$active     = $this;
		$this->listener   = $listener;
		$this->hook_depth = count( $GLOBALS['wp_current_filter'] );
		add_filter( 'query', array( $this, 'watch' ), PHP_INT_MAX );
		// LudicrousDB forgets a statement's outcome before the next one is filtered, and tells of it here.
		add_action( 'queried', array( $this, 'note_outcome' ) );
		$this->effects->start();
	}

	public function stop(): void {
		self::$active   = null;
		$this->listener = null;
		remove_filter( 'query', array( $this, 'watch' ), PHP_INT_MAX );
		remove_action( 'queried', array( $this, 'note_outcome' ) );
		$this->effects->stop();
	}

	/** Whether a statement is half recorded. */
	public function is_busy(): bool {
		return $this->watching;
	}

	/** For a filter's callback: whether another hook led to it, not the tool itself. */
	public function is_in_hook(): bool {
		$hooks = array_slice( $GLOBALS['wp_current_filter'], $this->hook_depth, -1 );
		foreach ( $hooks ? Integrations::offering( SavesInHooks::class ) : array() as $plugin ) {
			$hooks = array_filter( $hooks, static fn( string $hook ): bool => ! $plugin->is_saving_hook( $hook ) );
		}
		return (bool) $hooks;
	}

	public function log(): Log {
		return $this->log ??= ( $this->open_log )();
	}

	/** Records the rest of a step. Throws if a write had to be cancelled, even where a hook swallowed that. */
	public function finish_step( bool $succeeded ): void {
		if ( $this->transaction && $this->transaction->is_open ) {
			// Left open by a hook, it would keep the log and the site's rows locked.
			$GLOBALS['wpdb']->query( $succeeded ? 'COMMIT' : 'ROLLBACK' );
		}
		$this->catch_up_with_transaction();
		$this->start_afresh();
		$this->effects->finish_step();
		if ( $this->broken && $succeeded ) {
			throw $this->broken;
		}
	}

	/** @param mixed $sql */
	public function watch( $sql ): string {
		$sql = (string) $sql;
		if ( $this->watching ) {
			return $sql;
		}
		$this->note_outcome();
		if ( Db::busy() ) {
			return $sql;
		}
		$this->watching = true;
		try {
			return $this->before( $sql );
		} catch ( Throwable $error ) {
			// A write that the journal could not save must not happen.
			$cause        = Refusal::from( $error );
			$this->broken = StatementGuard::REFUSED === $cause->name
				? $cause
				: new Refusal( 'respira_journal_failed', 'The snapshot could not be saved. ' . $cause->getMessage(), 500 );
			throw $this->broken;
		} finally {
			$this->watching = false;
		}
	}

	/** Makes a write that no restore may take back, such as signing a user out. It is listed with the run's effects, and its rows are not recorded. */
	public function irreversibly( string $description, callable $write ): void {
		$this->save_ahead( 'effect', array( 'kind' => 'access', 'description' => $description ) );
		$this->watching = true;
		try {
			$write();
		} finally {
			$this->watching = false;
		}
	}

	/** Saves a record now, since what it tells of is about to happen. */
	public function save_ahead( string $kind, array $data ): void {
		$this->settle();
		// A recovery reads from the last intent on, so each one repeats what is still expected.
		$this->log()->add( $kind, 'intent' === $kind ? array_merge( $data, $this->forecast->take_intents() ) : $data );
		if ( 'intent' === $kind && $this->new_post ) {
			$this->new_post->follow_intent( $this->log() );
		}
		$this->log()->flush();
	}

	/**
	 * @param Entry[] $entries
	 * @param bool    $in_hook Whether a plugin's hook wrote them, not the tool.
	 */
	public function record( array $entries, bool $in_hook = false ): void {
		foreach ( $entries as $entry ) {
			$entry->is_side_write  = $entry->is_option()
				? ! $this->means_options && ! RowKinds::is_content_option( $entry->key )
				: $in_hook && $GLOBALS['wpdb']->postmeta === $entry->table;
			$entry->secret_columns = $this->secrets->columns_in( $entry->before ) + $this->secrets->columns_in( $entry->after );
		}
		if ( $entries ) {
			$this->log()->add_entries( $entries );
			$this->forecast->note( $entries );
		}
		if ( $this->listener ) {
			( $this->listener )( $entries );
		}
	}

	private function before( string $sql ): string {
		$verb = Statement::verb( $sql );
		if ( $this->transaction ) {
			$this->catch_up_with_transaction();
		}
		if ( $this->new_post ) {
			$this->new_post->overhear();
		}
		if ( $this->pending ) {
			if ( self::may_come_between( $verb, $sql ) ) {
				return $sql;
			}
			$this->settle_unless_new_post();
		}
		if ( $this->guard ) {
			$this->guard->check_last_write();
		}
		if ( 'SELECT' === $verb ) {
			$this->effects->on_select( $sql );
		} elseif ( Statement::is_transaction_control( $verb ) ) {
			return $this->before_transaction_control( $verb, $sql );
		} elseif ( Statement::writes( $verb, $sql ) ) {
			return $this->before_write( $verb, $sql );
		}
		return $sql;
	}

	/** wpdb may ask about character sets between this filter and the statement itself. */
	private static function may_come_between( string $verb, string $sql ): bool {
		if ( 'SELECT' === $verb ) {
			return 0 === strncmp( $sql, 'SELECT CONVERT(', 15 ) || false === stripos( $sql, 'FROM' );
		}
		return 'SHOW' === $verb;
	}

	/** The log shares the connection, so its rows must stand or fall with the rows that they describe. */
	private function before_transaction_control( string $verb, string $sql ): string {
		$this->start_afresh();
		$this->log()->flush();
		if ( 'START' === $verb || 'BEGIN' === $verb ) {
			$this->transaction = new Transaction( $this->log() );
		} elseif ( $this->transaction ) {
			$this->transaction->before( $verb, $sql );
		}
		return 'LOCK' === $verb ? rtrim( $sql, "; \n" ) . ', ' . Tables::name( 'log' ) . ' WRITE' : $sql;
	}

	private function catch_up_with_transaction(): void {
		if ( $this->transaction && ! $this->transaction->catch_up() ) {
			$this->transaction = null;
		}
	}

	/** Counts are never journaled and never compared: a restore counts again. */
	private static function only_counts( Statement $statement ): bool {
		global $wpdb;
		if ( $statement->joined || 1 !== count( $statement->assignments ) || get_current_blog_id() !== SiteLock::blog() ) {
			return false;
		}
		$counts = array( $wpdb->term_taxonomy => 'count', $wpdb->posts => 'comment_count' );
		return ( $counts[ current( $statement->targets ) ] ?? null ) === $statement->assignments[0]['column'];
	}

	/** Gives the statement to send. */
	private function before_write( string $verb, string $sql ): string {
		$writes  = array();
		$name    = '';
		$in_hook = $this->is_in_hook();
		try {
			$statement = new Statement( $sql );
			if ( self::only_counts( $statement ) || ( $this->new_post && $this->new_post->absorbs( $statement, $in_hook ) ) ) {
				return $sql;
			}
			$this->settle();
			$sql = $this->guard ? $this->guard->rewrite( $statement, $in_hook ) : $sql;
			if ( '' === $sql ) {
				return $sql;
			}
			$statement = $sql === $statement->sql ? $statement : new Statement( $sql );
			foreach ( $statement->targets as $alias => $name ) {
				$table = RowKinds::is_kept( $name ) ? null : Table::find( $name );
				$write = $table ? Write::ahead_of( $statement, (string) $alias, $table ) : null;
				if ( $write ) {
					$writes[] = $write;
				}
			}
		} catch ( Unfollowable $reason ) {
			Table::forget();
			IndirectWrites::forget();
			$name = $name ?: Statement::table_mentioned( $sql );
			$this->save_ahead( 'effect', SideEffectRecorder::unfollowed( $verb, $name, $reason->getMessage() ) );
		}
		if ( $writes && ! $this->forecast->covers( $writes ) ) {
			$this->save_ahead( 'intent', Write::intents( $writes ) );
		}
		$this->pending         = $writes;
		$this->pending_sql     = $sql;
		$this->pending_in_hook = $in_hook;
		return $sql;
	}

	/** Call while $wpdb still holds the outcome of its last statement. */
	public function note_outcome(): void {
		global $wpdb;
		if ( $this->guard ) {
			$this->guard->overhear();
		}
		if ( $wpdb->last_query === $this->pending_sql && 1 === count( $this->pending ) ) {
			$this->pending[0]->affected  = $wpdb->last_error ? null : (int) $wpdb->rows_affected;
			$this->pending[0]->insert_id = (int) $wpdb->insert_id;
		}
	}

	/** Then what differs from the rows that were read ahead is someone else's work. wpdb counts rows only where a statement begins with its verb. */
	private function changed_nothing( Write $write ): bool {
		return 0 === $write->affected && preg_match( '/^\s*(UPDATE|DELETE)\s/i', $this->pending_sql );
	}

	/** A new post is settled later, together with the parts that WordPress is about to give it. */
	private function settle_unless_new_post(): void {
		$post = 1 === count( $this->pending ) ? NewPost::after( $this->pending[0], $this->effects->announced ) : null;
		if ( $post ) {
			$this->close_new_post();
			$this->new_post = $post;
			$this->pending  = array();

			$this->effects->announced = array();
		} else {
			$this->settle();
		}
	}

	/** Records every write so far, and lets no later one rely on what the log holds. */
	private function start_afresh(): void {
		$this->settle();
		$this->close_new_post();
		$this->forecast = new Forecast();
	}

	private function close_new_post(): void {
		if ( $this->new_post ) {
			$this->new_post->close();
			$this->new_post = null;
		}
	}

	/** Records every write so far. */
	public function settle(): void {
		if ( $this->new_post ) {
			$this->new_post->settle( $this );
		}
		$this->note_outcome();
		while ( $this->pending ) {
			$write = $this->pending[0];
			$this->record( $this->changed_nothing( $write ) ? array() : $write->settle(), $this->pending_in_hook );
			if ( $write->doubt ) {
				$this->log()->add( 'effect', SideEffectRecorder::doubted( $write->table->name ) );
			}
			array_shift( $this->pending );
		}
	}
}
