<?php
declare( strict_types=1 );

namespace RespiraTui\Journal;

use RespiraTui\Storage\Db;
use RespiraTui\Storage\Tables;
use RespiraTui\Support\Refusal;

/**
 * A session's append-only record. Its kinds of row:
 *
 * run, step, end   a run's beginning, each finished step, its outcome
 * inputs           the run's inputs again, once a step has shown some to be secret
 * claim            what a batch's row says that an object should hold
 * death            why a run's process ended, where it could still say
 * entry            a changed row or file
 * intent, upload   what is about to be written; dropped once the session closes
 * parts            the terms and meta that a new post is about to get; dropped likewise
 * bytes            part of a file that was deleted or replaced
 * effect, cache    what no restore takes back; transients to drop
 * site             where the site lived at the time
 * hidden           the posts that a restore has taken out of reach, until it has deleted them
 * spare            an entry that is about to replace others, or one that has been replaced
 * piece            part of a record too large for one statement
 */
final class Log extends LogReader {
	/** Long records are saved as they are added, not held until the next flush. */
	private const HELD_BYTES = 2 * MB_IN_BYTES;
	/** Reading more would cost a request more than asking about each of its rows. */
	private const MOST_SUBJECTS = 5000;

	/** The run that new records belong to. */
	public string $run = '';

	private ?int $seq;
	/** @var array[] */
	private array $unsaved = array();
	/** @var array<int, array{run: string, entry: Entry}> The entries among them, by their last row's number. */
	private array $unsaved_entries = array();
	private bool $has_location     = false;
	/** @var array<string, true>|null The objects that have saved entries, where this process has written the whole log. */
	private ?array $saved_objects;
	/** @var array<string, int> The bytes of each option's entries, since it was last folded. */
	private array $option_bytes = array();
	/** @var array<array{kind: string, table: ?string, rows: array[]}>|null The records added during a hook's transaction. */
	private ?array $at_risk = null;
	/** @var array<string, array<string, true>> What each kind of record is about, once last_about() has asked. * stands for anything. */
	private array $subjects = array();

	public function __construct( int $session, bool $is_new = false ) {
		$this->session       = $session;
		$this->seq           = $is_new ? 0 : null;
		$this->saved_objects = $is_new ? array() : null;
	}

	/** @param string $object An entry's object, or the status of a run's end. */
	public function add( string $kind, array $data, string $object = '', bool $shown = false ): void {
		if ( in_array( $kind, array( 'entry', 'intent', 'upload' ), true ) ) {
			$this->note_location();
		}
		if ( isset( $this->subjects[ $kind ] ) ) {
			$this->subjects[ $kind ][ $object ] = true;
		}
		$this->seq ??= $this->highest();
		$record      = array( 'kind' => $kind, 'table' => 'entry' === $kind ? $data['table'] : null, 'rows' => array() );
		$bytes       = serialize( StoredRecord::pack( $kind, $data ) );
		$step        = intdiv( self::PIECE_BYTES, 4 ) * 3;
		for ( $at = 0; $at < strlen( $bytes ); $at += $step ) {
			$text = base64_encode( substr( $bytes, $at, $step ) );
			// A piece is marked, so that it is dropped with its record.
			$this->unsaved[] = $at + $step < strlen( $bytes )
				? $this->row( 'piece', 'intent' === $kind || 'upload' === $kind ? $kind : '', false, 0, $text )
				: $this->row( $kind, $object, $shown, intdiv( $at, 3 ) * 4 + strlen( $text ), $text );
			if ( null !== $this->at_risk ) {
				$record['rows'][] = end( $this->unsaved );
			} elseif ( $at > self::HELD_BYTES && $at + $step < strlen( $bytes ) ) {
				$this->try_to_flush();
			}
		}
		if ( null !== $this->at_risk ) {
			$this->at_risk[] = $record;
		}
	}

	/** @param Entry[] $entries */
	public function add_entries( array $entries ): void {
		$bytes = 0;
		foreach ( $entries as $entry ) {
			$this->add( 'entry', $entry->stored(), $entry->object, $entry->shown );
			$this->unsaved_entries[ $this->seq ] = array( 'run' => $this->run, 'entry' => $entry );

			$size   = end( $this->unsaved )['size'];
			$bytes += $size;
			if ( $entry->is_option() ) {
				$this->option_bytes[ $entry->object ] = ( $this->option_bytes[ $entry->object ] ?? 0 ) + $size;
			}
			if ( $bytes > self::HELD_BYTES && $this->try_to_flush() ) {
				$bytes = 0;
			}
		}
	}

	/** A batch asks for each row, and there is seldom such a record. */
	public function last_about( string $kind, string $object ): ?LogRecord {
		if ( ! isset( $this->subjects[ $kind ] ) ) {
			$saved   = Db::column( 'SELECT object FROM ' . $this->from( 'kind = ' . Db::quote( $kind ) ) . ' LIMIT ' . self::MOST_SUBJECTS );
			$unsaved = array_column( array_filter( $this->unsaved, static fn( array $row ): bool => $kind === $row['kind'] ), 'object' );

			$this->subjects[ $kind ] = count( $saved ) < self::MOST_SUBJECTS ? array_fill_keys( array_merge( $saved, $unsaved ), true ) : array( '*' => true );
		}
		return isset( $this->subjects[ $kind ][ $object ] ) || isset( $this->subjects[ $kind ]['*'] ) ? parent::last_about( $kind, $object ) : null;
	}

	/** Once for each request, ahead of the first thing that it writes. */
	public function note_location(): void {
		if ( ! $this->has_location ) {
			$this->has_location = true;
			$this->add( 'site', SiteLocation::here() );
		}
	}

	/** @return string[] The options that have gained more than this many bytes of entries since they were last taken. */
	public function take_heavy_options( int $bytes ): array {
		$heavy              = array_filter( $this->option_bytes, static fn( int $gained ): bool => $gained > $bytes );
		$this->option_bytes = array_diff_key( $this->option_bytes, $heavy );
		return array_keys( $heavy );
	}

	/**
	 * Puts one entry in the place of some, where there is room. One statement makes the swap, so a kill leaves either it or them.
	 * Call it with nothing unsaved.
	 *
	 * @param array[] $rows From pending_outline().
	 */
	public function replace( array $rows, Entry $entry, string $run ): void {
		$current   = $this->run;
		$this->run = $run;
		$this->add( 'spare', $entry->stored(), $entry->object, $entry->shown );
		$this->run = $current;
		if ( ! $this->try_to_flush() ) {
			$this->discard_unsaved();
			return;
		}

		$with_pieces = static fn( array $row ): array => range( self::first_piece( $row ), (int) $row['seq'] );
		$old         = Db::list( array_merge( ...array_map( $with_pieces, $rows ) ) );
		$swap        = "kind = CASE WHEN seq = $this->seq THEN 'entry' ELSE 'spare' END";
		Db::run( 'UPDATE ' . Tables::name( 'log' ) . " SET $swap WHERE session = $this->session AND (seq = $this->seq OR seq IN $old)" );
		$this->delete( "kind = 'spare'" );
	}

	public function flush(): void {
		while ( $this->unsaved ) {
			$rows = array_slice( $this->unsaved, 0, $this->fitting_one_statement() );
			$this->insert( $rows );
			$this->unsaved         = array_slice( $this->unsaved, count( $rows ) );
			$this->unsaved_entries = array_diff_key( $this->unsaved_entries, array_column( $rows, 'seq', 'seq' ) );
			if ( null !== $this->saved_objects ) {
				$this->saved_objects += array_fill_keys( array_column( $rows, 'object' ), true );
			}
		}
	}

	/** False where the table takes no more. The records are then still held. */
	public function try_to_flush(): bool {
		try {
			$this->flush();
			return true;
		} catch ( Refusal $full ) {
			return false;
		}
	}

	/** @return string[] The runs that have records which are not saved, in order. */
	public function unsaved_runs(): array {
		return array_values( array_filter( array_unique( array_column( $this->unsaved, 'run' ) ) ) );
	}

	/**
	 * @param ?string $run Null for all.
	 * @return Entry[] The entries that go with them.
	 */
	public function discard_unsaved( ?string $run = null ): array {
		$goes    = static fn( array $record ): bool => null === $run || $record['run'] === $run;
		$rows    = array_filter( $this->unsaved, $goes );
		$entries = array_filter( $this->unsaved_entries, $goes );

		$this->unsaved         = array_values( array_diff_key( $this->unsaved, $rows ) );
		$this->unsaved_entries = array_diff_key( $this->unsaved_entries, $entries );
		$this->has_location    = $this->has_location && ! in_array( 'site', array_column( $rows, 'kind' ), true );
		return array_column( $entries, 'entry' );
	}

	/** Starts or stops keeping a copy of each record, for save_again(). */
	public function keep_copies( bool $keeps ): void {
		$this->at_risk = $keeps ? array() : null;
	}

	/** @param callable(string, ?string): bool $is_wanted Given a record's kind, and an entry's table. */
	public function save_again( callable $is_wanted ): void {
		$this->flush();
		foreach ( $this->at_risk as $record ) {
			if ( ! $is_wanted( $record['kind'], $record['table'] ) ) {
				continue;
			}
			foreach ( $record['rows'] as $row ) {
				Db::insert( Tables::name( 'log' ), array( $row ), 'INSERT IGNORE' );
			}
		}
	}

	/** Another process has appended since. */
	public function renumber(): void {
		$this->seq           = $this->highest();
		$this->saved_objects = null;
		$this->subjects      = array();
		$entries             = array();
		foreach ( $this->unsaved as $index => $row ) {
			$this->unsaved[ $index ]['seq'] = ++$this->seq;
			$entries[ $this->seq ]          = $this->unsaved_entries[ $row['seq'] ] ?? null;
		}
		$this->unsaved_entries = array_filter( $entries );
	}

	/**
	 * Those that people would call changes, saved or not. It asks the database only where it must, since a watched run calls it for each step.
	 *
	 * @param string[] $objects
	 * @return Entry[] In order.
	 */
	public function shown_entries( array $objects, bool $with_bookkeeping = false ): array {
		$wanted  = array_flip( $objects );
		$saved   = array_keys( array_intersect_key( $wanted, $this->saved_objects ?? $wanted ) );
		$entries = $this->entries_where( $saved, $with_bookkeeping ? '1 = 1' : 'shown = 1' );
		foreach ( array_column( $this->unsaved_entries, 'entry' ) as $entry ) {
			if ( ( $entry->shown || $with_bookkeeping ) && isset( $wanted[ $entry->object ] ) ) {
				$entries[] = $entry->shortened();
			}
		}
		return $entries;
	}

	/** @param string[] $objects */
	public function mark( array $objects, bool $undone ): void {
		$where = "session = $this->session AND kind = 'entry' AND object IN " . Db::list( $objects );
		Db::update( Tables::name( 'log' ), array( 'undone' => $undone ), $where );
	}

	/**
	 * @param string[] $kinds
	 * @param ?string  $run   Null for all.
	 */
	public function delete_records( array $kinds, ?string $run = null ): void {
		$this->delete( self::of_kinds( $kinds, null === $run ? null : array( $run ) ) );
	}

	/** @param string[] $objects */
	public function delete_entries( string $run, array $objects ): void {
		$this->delete( self::of_kinds( array( 'entry' ), array( $run ) ) . ' AND object IN ' . Db::list( $objects ) );
	}

	public function delete_bytes( string $hash ): void {
		$this->delete( "kind = 'bytes' AND object = " . Db::quote( $hash ) );
	}

	public function drop_intents(): void {
		$this->delete( "(kind IN ('intent', 'upload', 'parts') OR (kind = 'piece' AND object <> ''))" );
	}

	private function delete( string $where ): void {
		Db::run( 'DELETE FROM ' . $this->from( $where ) );
	}

	/** @param array[] $rows */
	private function insert( array $rows ): void {
		try {
			Db::insert( Tables::name( 'log' ), $rows );
		} catch ( Refusal $refusal ) {
			// MyISAM keeps those that fitted.
			$this->delete( 'seq IN ' . Db::list( array_column( $rows, 'seq' ) ) . ' AND run IN ' . Db::list( array_unique( array_column( $rows, 'run' ) ) ) );
			throw new Refusal( 'respira_journal_failed', $refusal->getMessage(), 500, 'If the database is full, make room in it.' );
		}
	}

	private function highest(): int {
		return (int) Db::value( 'SELECT MAX(seq) FROM ' . $this->from( '1 = 1' ) );
	}

	/** How many of the unsaved rows; one at least. */
	private function fitting_one_statement(): int {
		$bytes = 0;
		foreach ( $this->unsaved as $count => $row ) {
			$bytes += strlen( $row['data'] ) + 300;
			if ( $count && ( $bytes > self::PIECE_BYTES || 300 === $count ) ) {
				return $count;
			}
		}
		return count( $this->unsaved );
	}

	private function row( string $kind, string $object, bool $shown, int $size, string $data ): array {
		return array(
			'session' => $this->session,
			'seq'     => ++$this->seq,
			'run'     => $this->run,
			'kind'    => $kind,
			'object'  => $object,
			'shown'   => $shown,
			'undone'  => 0,
			'size'    => $size,
			'data'    => $data,
		);
	}
}
