<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Replace;

use RespiraTui\CoreTools\Writes;
use RespiraTui\Journal\StatementGuard;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Model\Table;
use RespiraTui\Runs\Guard\ColumnWrite;
use RespiraTui\Sessions\Labels;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Batches;
use RespiraTui\Support\Refusal;

/** Writes cells raw, many to a statement. WordPress's functions would filter, slash and serialize each whole value again. */
final class CellWriter {
	private const ATTEMPTS = 5;
	/** How much is in memory at a time, unless one row is larger. */
	private const BATCH_ROWS  = 200;
	private const BATCH_BYTES = MB_IN_BYTES;

	private const CACHED_POSTS = 20;

	/**
	 * Each value is read again. Where someone saves it between that read and the write, the change is made again on their version.
	 *
	 * @param Cell[]                         $cells
	 * @param callable(string, Cell): string $change
	 */
	public static function rewrite( array $cells, callable $change ): void {
		foreach ( Batches::of( $cells, array_column( $cells, 'row_bytes' ), self::BATCH_ROWS, self::BATCH_BYTES ) as $batch ) {
			self::write( $batch, $change );
			self::clean_caches( $batch );
		}
	}

	/** @param Cell[] $cells */
	private static function write( array $cells, callable $change ): void {
		$columns = array();
		foreach ( $cells as $cell ) {
			$columns[ "$cell->table $cell->column" ][ self::table( $cell )->place( $cell->key ) ] = $cell;
		}
		foreach ( $columns as $left ) {
			for ( $attempt = 1; $left && $attempt <= self::ATTEMPTS; $attempt++ ) {
				$left = self::attempt( $left, $change );
			}
			foreach ( $left as $cell ) {
				$about = array( 'object' => (string) $cell->object, 'field' => $cell->field );
				throw new Refusal( StatementGuard::REFUSED, 'Someone else keeps changing the ' . self::label( $cell ) . '.', 409, 'Run it again.', $about );
			}
		}
	}

	/**
	 * @param array<string, Cell> $cells Of one column, by their rows' places.
	 * @return array<string, Cell> Those that someone else's save came between.
	 */
	private static function attempt( array $cells, callable $change ): array {
		$table  = self::table( reset( $cells ) );
		$column = reset( $cells )->column;
		$write  = new ColumnWrite( $table, $column );
		foreach ( array_intersect_key( $table->read( array_column( $cells, 'key' ) ), $cells ) as $place => $row ) {
			$old = (string) $row[ $column ];
			$new = $change( $old, $cells[ $place ] );
			if ( $new === $old ) {
				continue;
			}
			if ( ! self::fits( $table->name, $column, $new ) ) {
				$message = 'The database did not accept the new ' . self::label( $cells[ $place ] ) . '.';
				throw new Refusal( 'respira_write_failed', $message, 400, Writes::CHARSET_HINT );
			}
			$write->add( $row, $new );
		}
		return array_intersect_key( $cells, array_flip( $write->send() ) );
	}

	/** False where the database would cut the text short, or put question marks in it. */
	private static function fits( string $table, string $column, string $text ): bool {
		global $wpdb;
		if ( $wpdb->strip_invalid_text_for_column( $table, $column, $text ) !== $text ) {
			return false;
		}
		// WordPress takes latin1 to hold any text.
		return 'latin1' !== $wpdb->get_col_charset( $table, $column )
			|| Db::value( "SELECT CONVERT('{$wpdb->_real_escape( $text )}' USING latin1) AS kept" ) === $text;
	}

	/** @param Cell[] $cells */
	private static function clean_caches( array $cells ): void {
		$objects = array_combine( array_map( 'strval', array_column( $cells, 'object' ) ), $cells );
		$is_post = static fn( Cell $cell ): bool => 'post' === $cell->object->kind;
		$ids     = array_map( static fn( Cell $cell ): int => $cell->object->number(), array_filter( $objects, $is_post ) );
		foreach ( array_chunk( $objects, self::CACHED_POSTS, true ) as $some ) {
			// Cleaning a post's cache begins by reading the post.
			_prime_post_caches( array_values( array_intersect_key( $ids, $some ) ), false, false );
			array_map( static fn( Cell $cell ) => $cell->clean_caches(), $some );
		}
		MetaKinds::drop_caches( ...array_values( $ids ) );
	}

	private static function table( Cell $cell ): Table {
		$table = Table::core( $cell->table );
		if ( array_keys( $cell->key ) !== $table->key ) {
			$message = "The table $table->name has lost its primary key, so a change to it could not be undone.";
			throw new Refusal( 'respira_write_failed', $message, 500, 'Make ' . key( $cell->key ) . ' its primary key again.' );
		}
		return $table;
	}

	private static function label( Cell $cell ): string {
		return "$cell->field of " . Labels::object( (string) $cell->object );
	}
}
