<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Restore;

use RespiraTui\Sessions\Journal\Entry;
use RespiraTui\Sessions\Journal\Rules;
use RespiraTui\Sessions\Journal\Table;

/** Everything that a session did to one row, and the way back from where the row is now. */
final class Trail {
	public Entry $first;
	public Entry $last;
	public array $about;
	public bool $secret;
	/** @var array<string, array<array{mixed, mixed}>> For each column, its values before and after each write. */
	public array $moves = array();
	/** @var array<string, string> What stands in the way, by column; the empty name is the row as a whole. */
	public array $conflicts = array();
	/** Why the row was left as it is, where that is no conflict. */
	public ?string $remark = null;

	private bool $aside;

	/**
	 * @param Entry[] $entries In order.
	 * @return array<string, self> By place.
	 */
	public static function gather( array $entries ): array {
		$by_place = array();
		foreach ( $entries as $entry ) {
			$by_place[ $entry->place ][] = $entry;
		}
		return array_map( static fn( array $of_row ): self => new self( $of_row ), $by_place );
	}

	/** @param Entry[] $entries */
	private function __construct( array $entries ) {
		$this->first  = $entries[0];
		$this->last   = end( $entries );
		$this->about  = array_replace( ...array_column( $entries, 'about' ) );
		$this->secret = in_array( true, array_column( $entries, 'secret' ), true );
		$this->aside  = ! in_array( false, array_column( $entries, 'aside' ), true );
		$deleted      = array();
		foreach ( $entries as $entry ) {
			// A row that was deleted and added again has only changed.
			foreach ( $entry->after ?? array() as $column => $value ) {
				$this->moves[ $column ][] = array( ( $entry->before ?? $deleted )[ $column ] ?? null, $value );
			}
			$deleted = $entry->after ? array() : $entry->before;
		}
	}

	public function created(): bool {
		return ! $this->first->before;
	}

	public function deleted(): bool {
		return ! $this->last->after;
	}

	/** The values that the session found, as far as it recorded them. */
	public function before(): array {
		$earliest = array_map( static fn( array $moves ) => $moves[0][0], $this->moves );
		return $this->created() ? array() : $this->first->before + $earliest + ( $this->deleted() ? $this->last->before : array() );
	}

	/** The values that the session left. */
	public function after(): array {
		return $this->deleted() ? array() : array_map( static fn( array $moves ) => end( $moves )[1], $this->moves );
	}

	/** The row as it should be once the session is taken back. Where there are conflicts, it is what forcing gives. */
	public function unwind( ?Table $table, ?array $current, ?Merge $merge ): ?array {
		$row    = ( $current ?? array() ) + $this->first->key + $this->about;
		$target = $table ? $this->unwind_row( $table, $current, $merge ) : $this->unwind_file( $current );
		if ( ! $table ) {
			return $target;
		}
		if ( Rules::is_derived( $table, $row ) && ( $this->conflicts || $merge->is_partial() ) ) {
			$target = null;
		} elseif ( ! $this->conflicts ) {
			return $target;
		} elseif ( Rules::is_queue( $table ) || ( $this->aside && ! Rules::is_bookkeeping( $table, $row ) ) ) {
			$this->remark = $this->aside
				? "The option {$row['option_name']}, which a plugin wrote during the run, has changed since and stays as it is."
				: 'A background job that the run queued has already started.';
			$target       = $current;
		} elseif ( Rules::is_passing( $table, $row ) || $this->aside ) {
			$target = $current;
		} else {
			return $target;
		}
		$this->conflicts = array();
		return $target;
	}

	private function unwind_file( ?array $current ): ?array {
		$original = $this->first->before;
		if ( ( $current['hash'] ?? null ) === ( $original['hash'] ?? null ) ) {
			return $current;
		}
		if ( $current && $current['hash'] !== ( $this->last->after['hash'] ?? null ) ) {
			$this->conflicts[''] = 'has been replaced';
		}
		return $original;
	}

	private function unwind_row( Table $table, ?array $current, Merge $merge ): ?array {
		$original = array_intersect_key( $this->before(), $table->columns );
		if ( ! $current ) {
			if ( $this->created() || $this->deleted() ) {
				return $original ?: null;
			}
			$this->conflicts[''] = 'has been deleted';
			// Only a row that is one value can be made again from the columns that changed.
			$is_whole = isset( $original['option_value'] ) || isset( $original['meta_value'] );
			return $is_whole ? array_intersect_key( $original + $this->first->key + $this->about, $table->columns ) : null;
		}
		if ( $this->deleted() ) {
			$differs = static fn( $value, string $column ): bool => $value !== $current[ $column ] && ! Rules::drifts( $table, $column, $current );
			if ( array_filter( $original, $differs, ARRAY_FILTER_USE_BOTH ) ) {
				$this->conflicts[''] = 'has been added again';
				return $original + $current;
			}
			return Rules::is_derived( $table, $current ) ? $original + $current : $current;
		}
		$target = $current;
		foreach ( array_intersect_key( $this->moves, $current ) as $column => $moves ) {
			$target[ $column ] = $this->unwind_column( $table, $column, $current, $merge );
		}
		// A shared option that the run happened to begin may hold others' entries by now.
		$emptied = in_array( $target['option_value'] ?? null, array( null, 'a:0:{}' ), true );
		return $this->created() && ( $emptied || ! Merge::is_shared( $table, $current ) ) ? null : $target;
	}

	/** @return string|null */
	private function unwind_column( Table $table, string $column, array $current, Merge $merge ) {
		$moves    = $this->moves[ $column ];
		$value    = $current[ $column ];
		$original = $moves[0][0];
		$shared   = 'option_value' === $column && Merge::is_shared( $table, $current );
		if ( $value === $original && ! $this->created() ) {
			return $value;
		}
		foreach ( array_reverse( $moves ) as list( $before, $after ) ) {
			if ( $shared ) {
				$value = $merge->shared( $current['option_name'], $value, $before, $after );
			} elseif ( $value === $after || $value === $before || self::ran_on_schedule( $column, $value, $after ) ) {
				$value = $before;
			} elseif ( Rules::drifts( $table, $column, $current ) || $this->only_floated( $column ) ) {
				return $current[ $column ];
			} else {
				$value = 'options' === $table->role && ! $this->created() ? Merge::settings( $value, $before, $after ) : null;
				if ( null === $value ) {
					$this->conflicts[ $column ] = 'has been changed';
					return $original;
				}
			}
		}
		return $value;
	}

	/** @param mixed $after */
	private static function ran_on_schedule( string $column, ?string $value, $after ): bool {
		return 'post_status' === $column && 'future' === $after && 'publish' === $value;
	}

	/** The run saved an undated draft, which moved its date, and someone has dated or published it since. */
	private function only_floated( string $column ): bool {
		return 'post_date' === $column && ! isset( $this->moves['post_date_gmt'] ) && '0000-00-00 00:00:00' === ( $this->about['post_date_gmt'] ?? null );
	}
}
