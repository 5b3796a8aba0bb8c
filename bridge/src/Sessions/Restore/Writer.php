<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Restore;

use RespiraTui\Refusal;
use RespiraTui\Sessions\Journal\Files;
use RespiraTui\Sessions\Journal\Table;
use RespiraTui\Sessions\Labels;
use RespiraTui\Storage\Db;

/** Writes edits back raw, so that no hook fires and nothing is filtered or re-dated, and reads them back. */
final class Writer {
	private const STATEMENT_BYTES = 400000;

	/** @param Edit[] $edits */
	public static function apply( array $edits ): void {
		$by_table = array();
		foreach ( $edits as $place => $edit ) {
			if ( $edit->table ) {
				$by_table[ $edit->table->name ][ $place ] = $edit;
			} else {
				Files::write( $edit->key['path'], $edit->target );
				self::verify( $edit, Files::read( $edit->key['path'] ) );
			}
		}
		foreach ( $by_table as $of_table ) {
			self::apply_to( reset( $of_table )->table, $of_table );
		}
	}

	/**
	 * Deletes come first and inserts last, so that unique keys are free when they are needed.
	 *
	 * @param Edit[] $edits
	 */
	private static function apply_to( Table $table, array $edits ): void {
		$deletes = array();
		$updates = array();
		$inserts = array();
		foreach ( $edits as $edit ) {
			if ( $edit->deletes() ) {
				$deletes[] = $edit->key;
			} elseif ( $edit->inserts() ) {
				$inserts[] = $edit->target;
			} elseif ( $edit->changed() ) {
				$updates[] = $edit;
			}
		}
		foreach ( Table::conditions( $deletes ) as $condition ) {
			Db::run( 'DELETE FROM ' . Db::name( $table->name ) . " WHERE $condition" );
		}
		// A column that the database stamps on each update keeps its value only if it is named.
		$stamped = array_filter( $table->columns, static fn( array $column ): bool => $column['stamped'] );
		foreach ( $updates as $edit ) {
			$values = $edit->changed() + array_intersect_key( $edit->target, $stamped );
			Db::update( $table->name, $values, Db::pairs( $edit->key, ' AND ' ) );
		}
		foreach ( self::batches( $inserts ) as $rows ) {
			Db::insert( $table->name, $rows );
		}
		$found = $table->read( array_column( $edits, 'key' ) );
		foreach ( $edits as $place => $edit ) {
			self::verify( $edit, $found[ $place ] ?? null );
		}
	}

	/**
	 * @param array[] $rows
	 * @return array[][] Rows with the same columns, as many as fit one statement.
	 */
	private static function batches( array $rows ): array {
		$batches = array();
		$bytes   = 0;
		foreach ( $rows as $row ) {
			$bytes  += strlen( implode( ',', $row ) ) + 200;
			$number  = intdiv( $bytes, self::STATEMENT_BYTES );
			$columns = implode( ',', array_keys( $row ) );

			$batches[ "$number $columns" ][] = $row;
		}
		return $batches;
	}

	private static function verify( Edit $edit, ?array $found ): void {
		if ( ! self::reads_back( $edit, $found ) ) {
			$what = Labels::object( $edit->object ) . ' (' . rawurldecode( $edit->place ) . ')';
			$hint = 'Nothing is lost. Remove the cause, then restore again.';
			throw new Refusal( 'respira_restore_unverified', "$what did not read back as it was written.", 500, $hint );
		}
	}

	private static function reads_back( Edit $edit, ?array $found ): bool {
		if ( ! $edit->target || ! $found ) {
			return ! $edit->target && ! $found;
		}
		return $edit->table ? array_replace( $found, $edit->changed() ) === $found : $found['hash'] === $edit->target['hash'];
	}
}
