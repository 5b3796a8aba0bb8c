<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Journal\Entry;
use RespiraTui\Model\RowKinds;

/** Everything that a session did to one row or file. */
final class RowHistory {
	public Entry $first;
	public Entry $last;
	public array $about = array();
	/** @var array<string, array<array{before: ?string, after: string|null|false}>> Each column's writes, in order. */
	public array $moves = array();
	/** @var array<string, true> */
	public array $secret_columns = array();
	/** @var array<string, true> */
	public array $referents = array();
	/** Only hooks wrote this option, in passing. */
	public bool $is_side_write = true;

	/**
	 * @param Entry[] $entries In order.
	 * @return array<string, self> By place.
	 */
	public static function gather( array $entries ): array {
		$histories = array();
		foreach ( $entries as $entry ) {
			$histories[ $entry->place ] ??= new self( $entry );
			$histories[ $entry->place ]->add( $entry );
		}
		return $histories;
	}

	private function __construct( Entry $first ) {
		$this->first = $first;
		$this->last  = $first;
	}

	private function add( Entry $entry ): void {
		// A row that was deleted and added again has only changed.
		$before = $entry->before ?? $this->last->before;
		foreach ( $entry->after ?? array() as $column => $value ) {
			$this->moves[ $column ][] = array( 'before' => $before[ $column ] ?? null, 'after' => $value );
		}
		$this->about           = array_replace( $this->about, $entry->about );
		$this->secret_columns += $entry->secret_columns;
		$this->referents      += $entry->referents;
		$this->is_side_write   = $this->is_side_write && $entry->is_side_write;
		$this->last            = $entry;
	}

	/** @param callable(string, string): string $change Given a column and a value that was recorded for it. */
	public function map_values( callable $change ): void {
		$map = static fn( $value, string $column ) => is_string( $value ) ? $change( $column, $value ) : $value;
		foreach ( $this->first === $this->last ? array( $this->first ) : array( $this->first, $this->last ) as $entry ) {
			foreach ( array_diff_key( $entry->before ?? array(), $entry->key ) as $column => $value ) {
				$entry->before[ $column ] = $map( $value, $column );
			}
		}
		foreach ( array_diff_key( $this->moves, $this->first->key ) as $column => $moves ) {
			foreach ( $moves as $index => $move ) {
				$this->moves[ $column ][ $index ] = array( 'before' => $map( $move['before'], $column ), 'after' => $map( $move['after'], $column ) );
			}
		}
	}

	public function is_file(): bool {
		return Entry::FILES === $this->first->table;
	}

	public function created(): bool {
		return ! $this->first->before;
	}

	public function deleted(): bool {
		return ! $this->last->after;
	}

	/** The row's key, and the columns that say what it is. */
	public function identity(): array {
		return $this->first->key + $this->about;
	}

	/** The values that the session found, as far as it recorded them. */
	public function before(): array {
		if ( $this->created() ) {
			return array();
		}
		$values = $this->first->before;
		foreach ( $this->moves as $column => $moves ) {
			$values += array( $column => $moves[0]['before'] );
		}
		return $this->deleted() ? $values + $this->last->before : $values;
	}

	/** The values that the session left. */
	public function after(): array {
		if ( $this->deleted() ) {
			return array();
		}
		$values = array();
		foreach ( $this->moves as $column => $moves ) {
			$values[ $column ] = end( $moves )['after'];
		}
		return $values;
	}

	/** Whether the column moved only because WordPress gives an undated draft the time of each save. */
	public function only_redated( string $column ): bool {
		return RowKinds::is_undated_draft( $column, $this->about ) && ! isset( $this->moves['post_date_gmt'] );
	}
}
