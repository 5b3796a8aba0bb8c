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
		foreach ( Table::conditions( array_column( array_filter( $edits, static fn( Edit $edit ): bool => $edit->deletes() ), 'key' ) ) as $condition ) {
			Db::run( 'DELETE FROM ' . Db::name( $table->name ) . " WHERE $condition" );
		}
		$stamped = array_filter( $table->columns, static fn( array $column ): bool => $column['stamped'] );
		$batches = array();
		$bytes   = 0;
		foreach ( $edits as $edit ) {
			if ( $edit->inserts() ) {
				$bytes += array_sum( array_map( 'strlen', array_filter( $edit->target ) ) ) + 200;

				$batches[ intdiv( $bytes, self::STATEMENT_BYTES ) . ' ' . implode( ',', array_keys( $edit->target ) ) ][] = $edit->target;
			} elseif ( $edit->target && $edit->changed() ) {
				Db::update( $table->name, $edit->changed() + array_intersect_key( $edit->target, $stamped ), Db::pairs( $edit->key, ' AND ' ) );
			}
		}
		foreach ( $batches as $rows ) {
			Db::insert( $table->name, $rows );
		}
		$found = $table->read( array_column( $edits, 'key' ) );
		foreach ( $edits as $place => $edit ) {
			self::verify( $edit, $found[ $place ] ?? null );
		}
	}

	private static function verify( Edit $edit, ?array $found ): void {
		$wanted = $edit->table ? $edit->changed() : array_intersect_key( $edit->changed(), array( 'hash' => true ) );
		if ( $edit->target ? ! $found || array_replace( $found, $wanted ) !== $found : $found ) {
			$what = Labels::object( $edit->object ) . ' (' . rawurldecode( $edit->place ) . ')';
			$hint = 'Nothing is lost. Remove the cause, then restore again.';
			throw new Refusal( 'respira_restore_unverified', "$what did not read back as it was written.", 500, $hint );
		}
	}
}
