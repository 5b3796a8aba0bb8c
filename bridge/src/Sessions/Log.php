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
 * death            why a run's process ended, where it could still say
 * entry            a changed row or file
 * intent, upload   what is about to be written; dropped once the session closes
 * effect, cache    what no restore takes back; transients to drop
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

	public function __construct( int $session, bool $is_new = false ) {
		$this->session = $session;
		$this->seq     = $is_new ? 0 : null;
	}

	public function add( string $kind, array $data, string $object = '', bool $shown = false ): void {
		$this->seq ??= $this->highest();

		$text   = base64_encode( serialize( $data ) );
		$pieces = str_split( $text, self::PIECE_BYTES );
		$last   = array_pop( $pieces );
		foreach ( $pieces as $piece ) {
			$this->append( 'piece', in_array( $kind, array( 'intent', 'upload' ), true ) ? $kind : '', false, 0, $piece );
		}
		$this->append( $kind, $object, $shown, strlen( $text ), $last );
	}

	public function add_entry( Entry $entry ): void {
		$this->add( 'entry', array_diff_key( get_object_vars( $entry ), array( 'undone' => true ) ), $entry->object, $entry->shown );
	}

	public function flush(): void {
		while ( $this->unsaved ) {
			for ( $count = 1, $bytes = strlen( $this->unsaved[0]['data'] ); isset( $this->unsaved[ $count ] ) && $count < 300; $count++ ) {
				$bytes += strlen( $this->unsaved[ $count ]['data'] ) + 300;
				if ( $bytes > self::PIECE_BYTES ) {
					break;
				}
			}
			Db::insert( Tables::name( 'log' ), array_slice( $this->unsaved, 0, $count ) );
			$this->unsaved = array_slice( $this->unsaved, $count );
		}
	}

	/** Another process has appended since. */
	public function renumber(): void {
		$this->seq = $this->highest();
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
			$text = $row['data'];
			for ( $seq = $row['seq'] - 1; strlen( $text ) < $row['size'] && $seq > 0; $seq-- ) {
				$text = Db::value( 'SELECT data FROM ' . $this->from( "seq = $seq" ) ) . $text;
			}
			$rows[ $index ]['data'] = unserialize( base64_decode( $text ), array( 'allowed_classes' => array( stdClass::class ) ) );
		}
		return $rows;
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
		$revive = static fn( array $row ): Entry => Entry::revive( $row['data'] + array( 'undone' => (bool) $row['undone'] ) );
		$rows   = $objects ? $this->read( "kind = 'entry' AND object IN " . Db::list( $objects ) . " AND $where" ) : array();
		return array_map( $revive, $rows );
	}

	/** @return array<array{object: string, shown: string, size: string}> In the order of their first change. */
	public function objects( string $where, string $tail = '' ): array {
		$columns = 'object, MIN(seq) AS earliest, MAX(shown) AS shown, SUM(size) AS size';
		return Db::rows( "SELECT $columns FROM " . $this->from( "kind = 'entry' AND $where" ) . " GROUP BY object ORDER BY earliest $tail" );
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
			$tally[ $effect['description'] ] = array( 'count' => 1 + ( $tally[ $effect['description'] ]['count'] ?? 0 ) ) + $effect;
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

	private function highest(): int {
		return (int) Db::value( 'SELECT MAX(seq) FROM ' . $this->from( '1 = 1' ) );
	}

	private function from( string $where ): string {
		return Tables::name( 'log' ) . " WHERE session = $this->session AND $where";
	}

	private function append( string $kind, string $object, bool $shown, int $size, string $data ): void {
		$this->unsaved[] = array( 'session' => $this->session, 'seq' => ++$this->seq, 'run' => $this->run, 'undone' => 0 )
			+ compact( 'kind', 'object', 'shown', 'size', 'data' );
	}
}
