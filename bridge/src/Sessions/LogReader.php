<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Sessions\Journal\Entry;
use RespiraTui\Storage\Db;
use RespiraTui\Storage\Tables;
use stdClass;

/** Questions to the saved part of a session's log. */
abstract class LogReader {
	/** Well under the smallest max_allowed_packet in use. */
	protected const PIECE_BYTES = 900000;

	private const BATCH_BYTES = 2 * MB_IN_BYTES;

	protected int $session;

	/** @return array<array{seq: string, run: string, kind: string, undone: string, data: array}> In order. */
	public function read( string $where, string $tail = '' ): array {
		$rows = Db::rows( 'SELECT seq, run, kind, undone, size, data FROM ' . $this->from( $where ) . " $tail" );
		// Sorted here, since ORDER BY tempts the database to walk the whole session by its primary key.
		usort( $rows, static fn( array $left, array $right ): int => $left['seq'] <=> $right['seq'] );
		foreach ( $rows as $index => $row ) {
			$text = '';
			for ( $seq = self::first_piece( $row ); $seq < $row['seq']; $seq++ ) {
				$text .= base64_decode( (string) Db::value( 'SELECT data FROM ' . $this->from( "seq = $seq" ) ) );
			}
			$text .= base64_decode( $row['data'] );

			$rows[ $index ]['data'] = StoredRecord::unpack( $row['kind'], unserialize( $text, array( 'allowed_classes' => array( stdClass::class ) ) ) );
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
	 * @return Entry[] In order, with tokens for long values.
	 */
	public function entries( array $objects, string $where = '1 = 1' ): array {
		if ( ! $objects ) {
			return array();
		}
		$entries = array();
		foreach ( self::batches( $this->outline( "kind = 'entry' AND object IN " . Db::list( $objects ) . " AND $where" ) ) as $numbers ) {
			array_push( $entries, ...array_map( array( self::class, 'entry' ), $this->read( 'seq IN ' . Db::list( $numbers ) ) ) );
		}
		return $entries;
	}

	/** @return array[] Each different SiteLocation that the session has written at. */
	public function locations(): array {
		return array_values( array_unique( $this->data( "kind = 'site'" ), SORT_REGULAR ) );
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

	/** The number of a record's first row. */
	protected static function first_piece( array $row ): int {
		return $row['seq'] - intdiv( $row['size'] - 1, self::PIECE_BYTES );
	}

	protected function from( string $where ): string {
		return Tables::name( 'log' ) . " WHERE session = $this->session AND $where";
	}

	private static function entry( array $row ): Entry {
		$entry         = Entry::revive( $row['data'] )->shortened();
		$entry->undone = (bool) $row['undone'];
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
