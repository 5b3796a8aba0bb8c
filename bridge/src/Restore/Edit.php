<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Journal\Entry;
use RespiraTui\Model\Table;
use RespiraTui\Sessions\RowHistory;
use RespiraTui\Support\Refusal;

/** What a restore will do to one row or file: make `current` into `target`. Null is absence. */
final class Edit {
	public string $object;
	public string $place;
	/** Null for a file. */
	public ?Table $table;
	public array $key;
	public ?array $current;
	public ?array $target;
	public array $about = array();

	/** @var array<string, true> */
	private array $secret_columns = array();

	private function __construct( ?Table $table, ?array $current, ?array $target ) {
		$this->table   = $table;
		$this->current = $current;
		$this->target  = $target;
	}

	/** For what the session wrote. */
	public static function of_history( RowHistory $history, ?Table $table, ?array $current, ?array $target ): self {
		$edit                 = new self( $table, $current, $target );
		$edit->object         = $history->first->object;
		$edit->place          = $history->first->place;
		$edit->key            = $history->first->key;
		$edit->about          = $history->about;
		$edit->secret_columns = $history->secret_columns;
		return $edit;
	}

	/** For someone else's row, which has to give way to the object's restore. */
	public static function of_row( Table $table, array $current, ?array $target, string $object ): self {
		$edit         = new self( $table, RowReader::comparable( $current ), $target ? RowReader::comparable( $target ) : null );
		$edit->object = $object;
		$edit->place  = $table->place( $current );
		$edit->key    = $table->key_of( $current );
		return $edit;
	}

	public function role(): string {
		return $this->table->role ?? '';
	}

	public function deletes(): bool {
		return $this->current && ! $this->target;
	}

	public function inserts(): bool {
		return $this->target && ! $this->current;
	}

	/** The columns to write. */
	public function changed(): array {
		if ( ! $this->current || ! $this->target ) {
			return $this->target ?? array();
		}
		$changed = array();
		foreach ( $this->target as $column => $value ) {
			if ( $this->current[ $column ] !== $value ) {
				$changed[ $column ] = $value;
			}
		}
		return $changed;
	}

	public function does_anything(): bool {
		return $this->deletes() || $this->changed();
	}

	/** A column that the database stamps on each update keeps its value only if it is named. */
	public function values_to_set(): array {
		$stamped = array_filter( $this->table->columns, static fn( array $column ): bool => $column['stamped'] );
		return $this->changed() + array_intersect_key( $this->target, $stamped );
	}

	/** Whether all that it would overwrite is still as it was read. */
	public function still_fits( ?array $row ): bool {
		if ( ! $row || ! $this->current ) {
			return ! $row && ! $this->current;
		}
		$at_stake = $this->target ? $this->values_to_set() : $this->current;
		return array_intersect_key( $row, $at_stake ) === array_intersect_key( $this->current, $at_stake );
	}

	/** @param ?array $found The row or file, read again after the write. */
	public function verify( ?array $found ): void {
		if ( ! $this->reads_back( $found ) ) {
			$what = "Part of $this->object (" . rawurldecode( $this->place ) . ')';
			$hint = 'Nothing is lost. Remove the cause, then restore again.';
			throw new Refusal( 'respira_restore_unverified', "$what did not read back as it was written.", 500, $hint );
		}
	}

	/** The same change to a row as the restore's own session records it. */
	public function entry(): Entry {
		$entry                 = Entry::between( $this->table, $this->current, $this->target, $this->object, $this->about );
		$entry->secret_columns = $this->secret_columns;
		return $entry;
	}

	private function reads_back( ?array $found ): bool {
		if ( ! $this->target || ! $found ) {
			return ! $this->target && ! $found;
		}
		return $this->table ? array_replace( $found, $this->changed() ) === $found : $found['hash'] === $this->target['hash'];
	}
}
