<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Sessions\Journal\Entry;
use RespiraTui\Storage\Db;
use RespiraTui\Storage\Tables;
use stdClass;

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
final class Log {
	/** Well under the smallest max_allowed_packet in use. */
	private const PIECE_BYTES = 900000;

	/** The run that new records belong to. */
	public string $run = '';

	private int $session;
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

	/** @return array<array{seq: string, run: string, kind: string, undone: string, data: array}> In order. */
	public function read( string $where, string $tail = '' ): array {
		$rows = Db::rows( 'SELECT seq, run, kind, undone, size, data FROM ' . $this->from( $where ) . " $tail" );
		// Sorted here, since ORDER BY tempts the database to walk the whole session by its primary key.
		usort( $rows, static fn( array $left, array $right ): int => $left['seq'] <=> $right['seq'] );
		foreach ( $rows as $index => $row ) {
			$text = '';
			for ( $seq = self::first_piece( $row ); $seq < $row['seq']; $seq++ ) {
				$text .= Db::value( 'SELECT data FROM ' . $this->from( "seq = $seq" ) );
			}
			$rows[ $index ]['data'] = self::decode( $text . $row['data'] );
		}
		return $rows;
	}

	/** @return array<array{seq: string, run: string, size: string}> In order, and without their data. */
	public function outline( string $where ): array {
		$rows = array_column( Db::rows( 'SELECT seq, run, size FROM ' . $this->from( $where ) ), null, 'seq' );
		ksort( $rows );
		return array_values( $rows );
	}

	/**
	 * @param string[] $runs
	 * @return string[] Those of them that have succeeded.
	 */
	public function succeeded( array $runs ): array {
		return Db::column( 'SELECT run FROM ' . $this->from( 'run IN ' . Db::list( array_unique( $runs ) ) . " AND kind = 'end' AND object = 'succeeded'" ) );
	}

	public function last( string $where ): ?array {
		return $this->read( $where, 'ORDER BY seq DESC LIMIT 1' )[0] ?? null;
	}

	/** @return array[] */
	public function data( string $where, string $tail = '' ): array {
		return array_column( $this->read( $where, $tail ), 'data' );
	}

	/**
	 * @param string[] $objects
	 * @return Entry[] In order.
	 */
	public function entries( array $objects, string $where = '1 = 1' ): array {
		if ( ! $objects ) {
			return array();
		}
		$entries = array();
		foreach ( $this->read( "kind = 'entry' AND object IN " . Db::list( $objects ) . " AND $where" ) as $row ) {
			$entry         = Entry::revive( $row['data'] );
			$entry->undone = (bool) $row['undone'];
			$entries[]     = $entry;
		}
		return $entries;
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

	/** @return array<array{object: string, shown: string, size: string}> In the order of their first change. */
	public function objects( string $where, string $tail = '' ): array {
		$columns = 'object, MIN(seq) AS earliest, MAX(shown) AS shown, SUM(size) AS size';
		return Db::rows( "SELECT $columns FROM " . $this->from( "kind = 'entry' AND $where" ) . " GROUP BY object ORDER BY earliest $tail" );
	}

	/** @return string[] */
	public function object_names( string $where = '1 = 1' ): array {
		return array_column( $this->objects( $where ), 'object' );
	}

	/** @return string[] */
	public function transients( string $where = '1 = 1' ): array {
		return array_merge( ...$this->data( "kind = 'cache' AND $where" ) );
	}

	/** @return array{begun: int, succeeded: int} */
	public function run_counts(): array {
		$counts = "COUNT(CASE WHEN kind = 'run' THEN 1 END) AS begun, COUNT(CASE WHEN object = 'succeeded' THEN 1 END) AS succeeded";
		return array_map( 'intval', Db::rows( "SELECT $counts FROM " . $this->from( "kind IN ('run', 'end')" ) )[0] );
	}

	/** @return string[] The ids of one page of runs, in order. */
	public function runs( int $offset, int $limit ): array {
		return Db::column( 'SELECT run FROM ' . $this->from( "kind = 'run' AND object = ''" ) . " ORDER BY seq LIMIT $limit OFFSET $offset" );
	}

	/** @return array{changes: int, restorable: int} */
	public function counts(): array {
		$counts = 'COUNT(DISTINCT object) AS changes, COUNT(DISTINCT CASE WHEN undone = 0 THEN object END) AS restorable';
		return array_map( 'intval', Db::rows( "SELECT $counts FROM " . $this->from( "kind = 'entry' AND shown = 1" ) )[0] );
	}

	/** What no restore takes back, with like effects counted together. */
	public function effects( string $where = '1 = 1' ): array {
		return self::tally( $this->data( "kind = 'effect' AND $where" ) );
	}

	public static function tally( array $effects ): array {
		$tally = array();
		foreach ( $effects as $effect ) {
			$tally[ $effect['description'] ] ??= $effect + array( 'count' => 0 );
			++$tally[ $effect['description'] ]['count'];
		}
		return array_values( $tally );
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

	/** The number of a record's first row. */
	private static function first_piece( array $row ): int {
		return $row['seq'] - intdiv( $row['size'] - 1, self::PIECE_BYTES );
	}

	private static function decode( string $text ): array {
		return unserialize( base64_decode( $text ), array( 'allowed_classes' => array( stdClass::class ) ) );
	}

	private function highest(): int {
		return (int) Db::value( 'SELECT MAX(seq) FROM ' . $this->from( '1 = 1' ) );
	}

	private function from( string $where ): string {
		return Tables::name( 'log' ) . " WHERE session = $this->session AND $where";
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
