<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Sessions\Journal\Entry;
use RespiraTui\Storage\Db;
use RespiraTui\Storage\Tables;

/**
 * A session's append-only record. Its kinds of row:
 *
 * run, step, end   a run's beginning, each finished step, its outcome
 * inputs           the run's inputs again, once a step has shown some to be secret
 * death            why a run's process ended, where it could still say
 * entry            a changed row or file
 * intent, upload   what is about to be written; dropped once the session closes
 * effect, cache    what no restore takes back; transients to drop
 * spare            an entry that is about to replace others, or one that has been replaced
 * piece            part of a record too large for one statement
 */
final class Log extends LogReader {
	/** The run that new records belong to. */
	public string $run = '';

	private ?int $seq;
	/** @var array[] */
	private array $unsaved = array();
	/** @var array<string, true>|null The objects that have saved entries, where this process has written the whole log. */
	private ?array $saved_objects;
	/** @var array<string, int> The bytes of each option's entries, since it was last folded. */
	private array $option_bytes = array();
	/** @var array<array{kind: string, table: ?string, rows: array[]}>|null The records added during a hook's transaction. */
	private ?array $at_risk = null;

	public function __construct( int $session, bool $is_new = false ) {
		$this->session       = $session;
		$this->seq           = $is_new ? 0 : null;
		$this->saved_objects = $is_new ? array() : null;
	}

	/** @param string $object An entry's object, or the status of a run's end. */
	public function add( string $kind, array $data, string $object = '', bool $shown = false ): void {
		$this->seq ??= $this->highest();

		$text   = base64_encode( serialize( $data ) );
		$pieces = str_split( $text, self::PIECE_BYTES );
		$last   = array_pop( $pieces );
		$rows   = array();
		foreach ( $pieces as $piece ) {
			// Marked, so that they are dropped with their record.
			$rows[] = $this->row( 'piece', 'intent' === $kind || 'upload' === $kind ? $kind : '', false, 0, $piece );
		}
		$rows[] = $this->row( $kind, $object, $shown, strlen( $text ), $last );
		array_push( $this->unsaved, ...$rows );
		if ( null !== $this->at_risk ) {
			$this->at_risk[] = array( 'kind' => $kind, 'table' => 'entry' === $kind ? $data['table'] : null, 'rows' => $rows );
		}
	}

	/** @param Entry[] $entries */
	public function add_entries( array $entries ): void {
		foreach ( $entries as $entry ) {
			$this->add( 'entry', $entry->stored(), $entry->object, $entry->shown );
			if ( $entry->is_option() ) {
				$this->option_bytes[ $entry->object ] = ( $this->option_bytes[ $entry->object ] ?? 0 ) + end( $this->unsaved )['size'];
			}
		}
	}

	/** @return string[] The options that have gained more than this many bytes of entries since they were last taken. */
	public function take_heavy_options( int $bytes ): array {
		$heavy              = array_filter( $this->option_bytes, static fn( int $gained ): bool => $gained > $bytes );
		$this->option_bytes = array_diff_key( $this->option_bytes, $heavy );
		return array_keys( $heavy );
	}

	/**
	 * Puts one entry in the place of some. One statement makes the swap, so a death leaves either it or them.
	 *
	 * @param array[] $rows From outline().
	 */
	public function replace( array $rows, Entry $entry, string $run ): void {
		$current   = $this->run;
		$this->run = $run;
		$this->add( 'spare', $entry->stored(), $entry->object, $entry->shown );
		$this->run = $current;
		$this->flush();

		$with_pieces = static fn( array $row ): array => range( self::first_piece( $row ), (int) $row['seq'] );
		$old         = Db::list( array_merge( ...array_map( $with_pieces, $rows ) ) );
		$swap        = "kind = CASE WHEN seq = $this->seq THEN 'entry' ELSE 'spare' END";
		Db::run( 'UPDATE ' . Tables::name( 'log' ) . " SET $swap WHERE session = $this->session AND (seq = $this->seq OR seq IN $old)" );
		$this->delete( "kind = 'spare'" );
	}

	public function flush(): void {
		while ( $this->unsaved ) {
			$rows = array_slice( $this->unsaved, 0, $this->fitting_one_statement() );
			Db::insert( Tables::name( 'log' ), $rows );
			$this->unsaved = array_slice( $this->unsaved, count( $rows ) );
			if ( null !== $this->saved_objects ) {
				$this->saved_objects += array_fill_keys( array_column( $rows, 'object' ), true );
			}
		}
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
		foreach ( array_keys( $this->unsaved ) as $index ) {
			$this->unsaved[ $index ]['seq'] = ++$this->seq;
		}
	}

	/**
	 * Those that people would call changes, saved or not. It asks the database only where it must, since a watched run calls it for each step.
	 *
	 * @param string[] $objects
	 * @return Entry[] In order.
	 */
	public function shown_entries( array $objects ): array {
		if ( in_array( 'piece', array_column( $this->unsaved, 'kind' ), true ) ) {
			$this->flush();
		}
		$wanted  = array_flip( $objects );
		$entries = $this->entries( array_keys( array_intersect_key( $wanted, $this->saved_objects ?? $wanted ) ), 'shown = 1' );
		foreach ( $this->unsaved as $row ) {
			if ( $row['shown'] && isset( $wanted[ $row['object'] ] ) ) {
				$entries[] = Entry::revive( self::decode( $row['data'] ) );
			}
		}
		return $entries;
	}

	/** @param string[] $objects */
	public function mark( array $objects, bool $undone ): void {
		$where = "session = $this->session AND kind = 'entry' AND object IN " . Db::list( $objects );
		Db::update( Tables::name( 'log' ), array( 'undone' => $undone ), $where );
	}

	public function delete( string $where ): void {
		Db::run( 'DELETE FROM ' . $this->from( $where ) );
	}

	public function drop_intents(): void {
		$this->delete( "(kind IN ('intent', 'upload') OR (kind = 'piece' AND object <> ''))" );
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
