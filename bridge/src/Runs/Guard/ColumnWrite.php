<?php
declare( strict_types=1 );

namespace RespiraTui\Runs\Guard;

use RespiraTui\Journal\Journal;
use RespiraTui\Journal\StatementGuard;
use RespiraTui\Journal\Writes\Update;
use RespiraTui\Model\RowKinds;
use RespiraTui\Model\Table;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Batches;
use RespiraTui\Support\Refusal;

/**
 * New texts for one column of many rows, with one intent and one UPDATE. Each row is written only if it still holds the text that was read.
 *
 * The journal could not tell from such a statement what each row gets, so it is told here.
 */
final class ColumnWrite {
	/** Escaping may double a text, and old servers take statements of up to 1 MB. */
	private const STATEMENT_BYTES = 450000;
	private const STATEMENT_ROWS  = 200;

	private Table $table;
	private string $column;
	/** @var array<string, array> The rows as they were read, by place. */
	private array $rows = array();
	/** @var array<string, string> By place. */
	private array $texts = array();

	/** @param Table $table One of WordPress's own, with a key of one column. */
	public function __construct( Table $table, string $column ) {
		$this->table  = $table;
		$this->column = $column;
	}

	/** @param array $row Whole, and just read. */
	public function add( array $row, string $text ): void {
		$place                 = $this->table->place( $row );
		$this->rows[ $place ]  = $row;
		$this->texts[ $place ] = $text;
	}

	/** @return string[] The places of the rows that someone else has changed since they were read. Those are left as they are. */
	public function send(): array {
		$batches = Batches::of( $this->rows, array_map( 'strlen', $this->texts ), self::STATEMENT_ROWS, self::STATEMENT_BYTES );
		return array_merge( array(), ...array_map( array( $this, 'send_rows' ), $batches ) );
	}

	/** @return string[] */
	private function send_rows( array $rows ): array {
		$journal = Journal::active();
		$writes  = array();
		foreach ( $rows as $place => $row ) {
			if ( ! RowKinds::is_cache( $this->table, $row ) ) {
				$writes[ $place ] = Update::of_row( $this->table, $row, array( $this->column => $this->texts[ $place ] ) );
			}
		}
		$journal->save_ahead( 'intent', array_map( static fn( Update $write ): array => $write->intent(), array_values( $writes ) ) );
		// After an error every row counts as written. Undoing passes over one that has its old text, and stops at someone else's.
		$missed = array();
		try {
			$missed = $this->missed( $rows, Db::run( $this->statement( $rows ) ) );
		} finally {
			$made = array_values( array_diff_key( $writes, array_flip( $missed ) ) );
			$journal->record( array_merge( array(), ...array_map( static fn( Update $write ): array => $write->settle_as_meant(), $made ) ) );
		}
		return $missed;
	}

	private function statement( array $rows ): string {
		global $wpdb;
		$key    = $this->table->key[0];
		$ids    = array();
		$texts  = '';
		$guards = '';
		foreach ( $rows as $place => $row ) {
			$ids[]   = $this->table->holds_text( $key ) ? $row[ $key ] : (int) $row[ $key ];
			$when    = ' WHEN ' . Db::quote( end( $ids ) ) . ' THEN ';
			$texts  .= "$when'" . $wpdb->_real_escape( $this->texts[ $place ] ) . "'";
			$guards .= $when . Condition::holds( $this->column, array( (string) $row[ $this->column ] ) );
		}
		$key = Db::name( $key );
		return 'UPDATE ' . Db::name( $this->table->name ) . ' SET ' . Db::name( $this->column ) . " = CASE $key$texts END"
			. " WHERE $key IN " . Db::list( $ids ) . " AND CASE $key$guards END";
	}

	/** @return string[] */
	private function missed( array $rows, int $written ): array {
		if ( count( $rows ) === $written ) {
			return array();
		}
		$now    = $written ? $this->table->read( array_map( array( $this->table, 'key_of' ), $rows ) ) : array();
		$is_new = fn( string $text, string $place ): bool => ( $now[ $place ][ $this->column ] ?? null ) === $text;
		$taken  = array_filter( $this->texts, $is_new, ARRAY_FILTER_USE_BOTH );
		// A row that was saved just after the write looks like one saved just before it, and must not be changed a second time.
		if ( count( $taken ) < $written ) {
			throw new Refusal( StatementGuard::REFUSED, 'Someone else was saving the same objects at that very moment.', 409, 'Run it again.' );
		}
		return array_keys( array_diff_key( $rows, $taken ) );
	}
}
