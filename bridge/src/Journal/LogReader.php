<?php
declare( strict_types=1 );

namespace RespiraTui\Journal;

use RespiraTui\Storage\Db;
use RespiraTui\Storage\Tables;
use stdClass;

/** Questions to the saved part of a session's log. An entry is pending until a restore has undone it. */
abstract class LogReader {
	/** Well under the smallest max_allowed_packet in use. */
	protected const PIECE_BYTES = 900000;

	private const BATCH_BYTES = 2 * MB_IN_BYTES;

	public int $session;

	/**
	 * @param string[]  $kinds
	 * @param ?string[] $runs  Null for all.
	 * @param int       $after Only records with a higher number.
	 * @return LogRecord[] In order.
	 */
	public function records( array $kinds, ?array $runs = null, int $after = 0 ): array {
		return $this->read( self::of_kinds( $kinds, $runs ) . ( $after ? " AND seq > $after" : '' ) );
	}

	/**
	 * The newest of those records that lies between two numbers.
	 *
	 * @param string[]  $kinds
	 * @param ?string[] $runs
	 */
	public function last( array $kinds, ?array $runs = null, int $after = 0, int $before = PHP_INT_MAX ): ?LogRecord {
		$range = ( $after ? " AND seq > $after" : '' ) . ( PHP_INT_MAX === $before ? '' : " AND seq < $before" );
		return $this->read( self::of_kinds( $kinds, $runs ) . $range, 'ORDER BY seq DESC LIMIT 1' )[0] ?? null;
	}

	public function last_about( string $kind, string $object ): ?LogRecord {
		$records = $this->read( 'kind = ' . Db::quote( $kind ) . ' AND object = ' . Db::quote( $object ) );
		return array_pop( $records );
	}

	public function record( int $seq ): LogRecord {
		return $this->read( "seq = $seq" )[0];
	}

	/** @return LogRecord[] One page of a run's finished steps. */
	public function steps( string $run, int $offset, int $limit ): array {
		return $this->read( self::of_kinds( array( 'step' ), array( $run ) ), "ORDER BY seq LIMIT $limit OFFSET $offset" );
	}

	/**
	 * @param string[] $objects
	 * @return Entry[] In order, with tokens for long values.
	 */
	public function entries( array $objects ): array {
		return $this->entries_where( $objects, '1 = 1' );
	}

	/**
	 * @param string[] $objects
	 * @return Entry[]
	 */
	public function pending_entries( array $objects, ?string $run ): array {
		return $this->entries_where( $objects, self::pending( $run ) );
	}

	/** @return array<array{seq: string, run: string, size: string}> An object's pending entries, without their data. */
	public function pending_outline( string $object ): array {
		return $this->outline( "kind = 'entry' AND object = " . Db::quote( $object ) . ' AND undone = 0' );
	}

	/** @return array<string, int> The bytes of each object's pending entries, in the order of its first change. */
	public function pending_objects( ?string $run ): array {
		return $this->object_sizes( self::pending( $run ) );
	}

	/** @return array<string, int> The same for one page of the objects that people would call changed. */
	public function shown_objects( int $offset = 0, int $limit = PHP_INT_MAX, bool $with_bookkeeping = false ): array {
		return $this->object_sizes( $with_bookkeeping ? '1 = 1' : 'shown = 1', PHP_INT_MAX === $limit ? '' : "LIMIT $limit OFFSET $offset" );
	}

	/** @return string[] */
	public function object_names(): array {
		return array_keys( $this->object_sizes( '1 = 1' ) );
	}

	/** @return string[] */
	public function first_posts( int $limit ): array {
		return array_keys( $this->object_sizes( "object LIKE 'post:%'", "LIMIT $limit" ) );
	}

	/** @return array[] Each different SiteLocation that the session has written at. */
	public function locations(): array {
		return array_values( array_unique( $this->data_of( 'site' ), SORT_REGULAR ) );
	}

	/** @return string[] */
	public function transients( ?string $run = null ): array {
		return array_merge( ...$this->data_of( 'cache', $run ) );
	}

	/** What no restore takes back, with like effects counted together. */
	public function effects( ?string $run = null ): array {
		return self::tally( $this->data_of( 'effect', $run ) );
	}

	public static function tally( array $effects ): array {
		$tally = array();
		foreach ( $effects as $effect ) {
			$tally[ $effect['description'] ] ??= $effect + array( 'count' => 0 );
			++$tally[ $effect['description'] ]['count'];
		}
		return array_values( $tally );
	}

	/** @return string[] The ids of one page of runs, in order. */
	public function runs( int $offset, int $limit ): array {
		return Db::column( 'SELECT run FROM ' . $this->from( "kind = 'run' AND object = ''" ) . " ORDER BY seq LIMIT $limit OFFSET $offset" );
	}

	/**
	 * @param string[] $runs
	 * @return string[] Those of them that have succeeded.
	 */
	public function succeeded( array $runs ): array {
		return Db::column( 'SELECT run FROM ' . $this->from( self::of_kinds( array( 'end' ), array_unique( $runs ) ) . " AND object = 'succeeded'" ) );
	}

	/** @return array{begun: int, succeeded: int} */
	public function run_counts(): array {
		$counts = "COUNT(CASE WHEN kind = 'run' THEN 1 END) AS begun, COUNT(CASE WHEN object = 'succeeded' THEN 1 END) AS succeeded";
		return array_map( 'intval', Db::rows( "SELECT $counts FROM " . $this->from( "kind IN ('run', 'end')" ) )[0] );
	}

	/** @return array{changes: int, restorable: int} */
	public function counts(): array {
		$counts = 'COUNT(DISTINCT object) AS changes, COUNT(DISTINCT CASE WHEN undone = 0 THEN object END) AS restorable';
		return array_map( 'intval', Db::rows( "SELECT $counts FROM " . $this->from( "kind = 'entry' AND shown = 1" ) )[0] );
	}

	/**
	 * @param string[] $objects
	 * @return Entry[]
	 */
	protected function entries_where( array $objects, string $where ): array {
		$entries = array();
		$outline = $objects ? $this->outline( "kind = 'entry' AND object IN " . Db::list( $objects ) . " AND $where" ) : array();
		foreach ( self::batches( $outline ) as $numbers ) {
			array_push( $entries, ...array_map( array( self::class, 'entry' ), $this->read( 'seq IN ' . Db::list( $numbers ) ) ) );
		}
		return $entries;
	}

	/** @return array<array{seq: string, run: string, size: string}> In order. */
	protected function outline( string $where ): array {
		$rows = array_column( Db::rows( 'SELECT seq, run, size FROM ' . $this->from( $where ) ), null, 'seq' );
		ksort( $rows );
		return array_values( $rows );
	}

	/**
	 * @param string[]  $kinds
	 * @param ?string[] $runs
	 */
	protected static function of_kinds( array $kinds, ?array $runs ): string {
		return ( null === $runs ? '' : 'run IN ' . Db::list( array_map( 'strval', $runs ) ) . ' AND ' ) . 'kind IN ' . Db::list( $kinds );
	}

	/** The number of a record's first row. */
	protected static function first_piece( array $row ): int {
		return $row['seq'] - intdiv( $row['size'] - 1, self::PIECE_BYTES );
	}

	protected function from( string $where ): string {
		return Tables::name( 'log' ) . " WHERE session = $this->session AND $where";
	}

	/** @return LogRecord[] */
	private function read( string $where, string $tail = '' ): array {
		$rows = Db::rows( 'SELECT seq, run, kind, undone, size, data FROM ' . $this->from( $where ) . " $tail" );
		// Sorted here, since ORDER BY tempts the database to walk the whole session by its primary key.
		usort( $rows, static fn( array $left, array $right ): int => $left['seq'] <=> $right['seq'] );
		foreach ( $rows as $index => $row ) {
			$text = '';
			for ( $seq = self::first_piece( $row ); $seq < $row['seq']; $seq++ ) {
				$text .= base64_decode( (string) Db::value( 'SELECT data FROM ' . $this->from( "seq = $seq" ) ) );
			}
			$text .= base64_decode( $row['data'] );
			$data  = unserialize( $text, array( 'allowed_classes' => array( stdClass::class ) ) );

			$rows[ $index ] = new LogRecord( $row, StoredRecord::unpack( $row['kind'], $data ) );
		}
		return $rows;
	}

	/** @return array[] */
	private function data_of( string $kind, ?string $run = null ): array {
		return array_column( $this->records( array( $kind ), null === $run ? null : array( $run ) ), 'data' );
	}

	/** @return array<string, int> */
	private function object_sizes( string $where, string $tail = '' ): array {
		$sql = 'SELECT object, MIN(seq) AS earliest, SUM(size) AS size FROM ' . $this->from( "kind = 'entry' AND $where" );
		return array_map( 'intval', array_column( Db::rows( "$sql GROUP BY object ORDER BY earliest $tail" ), 'size', 'object' ) );
	}

	private static function pending( ?string $run ): string {
		return 'undone = 0' . ( null === $run ? '' : ' AND run = ' . Db::quote( $run ) );
	}

	private static function entry( LogRecord $record ): Entry {
		$entry         = Entry::from_stored( $record->data )->shortened();
		$entry->undone = $record->undone;
		return $entry;
	}

	/**
	 * @param array[] $outline
	 * @return int[][] The records' numbers, as many at a time as are cheap to hold.
	 */
	private static function batches( array $outline ): array {
		$batches = array();
		$bytes   = 0;
		foreach ( $outline as $row ) {
			$bytes += (int) $row['size'] + 1000;

			$batches[ intdiv( $bytes, self::BATCH_BYTES ) ][] = (int) $row['seq'];
		}
		return $batches;
	}
}
