<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Journal\Entry;
use RespiraTui\Journal\Log;
use RespiraTui\Journal\LongValues;
use RespiraTui\Model\Table;
use RespiraTui\Storage\Tables;
use RespiraTui\Support\Refusal;

/** Writes a chunk's rows back raw, so that no hook fires and nothing is filtered or re-dated. The last check and the write are one step. */
final class ChunkWriter {
	private const STATEMENT_BYTES = 400000;

	/** @var string[] The objects that someone has changed since the chunk was worked out. */
	public array $overtaken = array();
	/** @var string[] Those, and the objects that must wait to hear what becomes of them. */
	public array $left = array();
	/** @var array<string, Entry> What was written, by place. */
	public array $entries = array();

	private RestoreChunk $chunk;
	private ?Log $log;
	/** @var array<string, Edit> */
	private array $edits;

	/** @param ?Log $log Where the edits are recorded ahead of the write, so that they can be undone in turn. */
	public function __construct( RestoreChunk $chunk, ?Log $log ) {
		$this->chunk = $chunk;
		$this->log   = $log;
		$this->edits = array_filter( $chunk->edits, static fn( Edit $edit ): bool => null !== $edit->table );
	}

	public function write(): void {
		$this->leave_out( $this->chunk->overtaken );
		if ( ! $this->edits ) {
			return;
		}
		// Before the lock, since making an entry reads other tables.
		$this->entries = array_map( static fn( Edit $edit ): Entry => $edit->entry(), $this->edits );
		$tables        = array_merge( array_column( $this->edits, 'table' ), array_column( $this->chunk->watches, 'table' ) );
		if ( $this->log ) {
			$this->log->note_location();
			$this->log->flush();
			$tables[] = Table::find( Tables::name( 'log' ) );
		}
		try {
			RowLock::hold( $tables, fn() => $this->check_and_write() );
		} catch ( Refusal $refusal ) {
			if ( $this->log ) {
				$this->log->discard_unsaved();
			}
			if ( false === strpos( $refusal->getMessage(), 'Deadlock' ) ) {
				throw $refusal;
			}
			$this->overtaken = $this->chunk->objects();
			$this->left      = $this->overtaken;
			$this->entries   = array();
		}
	}

	private function check_and_write(): void {
		$this->leave_out( $this->find_overtaken() );
		if ( $this->log ) {
			$this->log->add_entries( $this->entries );
			$this->log->flush();
		}
		foreach ( $this->by_table() as $edits ) {
			self::apply( reset( $edits )->table, $edits );
		}
	}

	/** @param string[] $overtaken */
	private function leave_out( array $overtaken ): void {
		if ( $overtaken ) {
			$this->overtaken = array_values( array_unique( array_merge( $this->overtaken, $overtaken ) ) );
			$this->left      = array_values( array_unique( array_merge( $this->overtaken, $this->chunk->interdependent_objects() ) ) );
			$this->edits     = array_filter( $this->edits, fn( Edit $edit ): bool => ! in_array( $edit->object, $this->left, true ) );
			$this->entries   = array_intersect_key( $this->entries, $this->edits );
		}
	}

	/** @return string[] */
	private function find_overtaken(): array {
		$objects = array();
		foreach ( $this->by_table() as $edits ) {
			$rows = RowReader::read( reset( $edits )->table, array_column( $edits, 'key' ), true );
			foreach ( $edits as $place => $edit ) {
				if ( ! $edit->still_fits( $rows[ $place ] ?? null ) ) {
					$objects[] = $edit->object;
				}
			}
		}
		foreach ( $this->chunk->watches as $watch ) {
			array_push( $objects, ...$watch['look']() );
		}
		return $objects;
	}

	/** @return array<string, array<string, Edit>> */
	private function by_table(): array {
		$by_table = array();
		foreach ( $this->edits as $place => $edit ) {
			$by_table[ $edit->table->name ][ $place ] = $edit;
		}
		return $by_table;
	}

	/**
	 * Deletes come first and inserts last, so that unique keys are free when they are needed.
	 *
	 * @param array<string, Edit> $edits
	 */
	private static function apply( Table $table, array $edits ): void {
		$table->delete( array_column( array_filter( $edits, static fn( Edit $edit ): bool => $edit->deletes() ), 'key' ) );
		$inserts = array();
		foreach ( $edits as $edit ) {
			if ( $edit->inserts() ) {
				$inserts[] = $edit->target;
			} elseif ( $edit->changed() ) {
				$table->update( $edit->key, LongValues::expand( $edit->values_to_set() ) );
			}
		}
		foreach ( self::batches( $inserts ) as $rows ) {
			$table->insert( array_map( array( LongValues::class, 'expand' ), $rows ) );
		}
		$found = RowReader::read( $table, array_column( $edits, 'key' ) );
		foreach ( $edits as $place => $edit ) {
			$edit->verify( $found[ $place ] ?? null );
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
			$bytes  += LongValues::bytes( $row ) + 200;
			$number  = intdiv( $bytes, self::STATEMENT_BYTES );
			$columns = implode( ',', array_keys( $row ) );

			$batches[ "$number $columns" ][] = $row;
		}
		return $batches;
	}
}
