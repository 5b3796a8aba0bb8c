<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use Closure;
use Generator;
use RespiraTui\Model\Table;
use RespiraTui\Sessions\Labels;
use RespiraTui\Sessions\RowHistory;

/** Some of a session's objects, as many as fit in memory, with the edits and conflicts that the checks find for them. */
final class RestoreChunk {
	/** @var array<string, Edit> By place. */
	public array $edits = array();
	/** @var array<string, RowHistory> By place. */
	public array $histories;
	/** @var array<string, Conflict> */
	public array $conflicts = array();
	public array $effects = array();
	/** @var array<string, string> The objects with a row to put back in a table that is gone, and that table. */
	public array $unwritable = array();
	/** @var array<array{table: Table, look: Closure(): string[]}> Each gives the objects that have gained a dependent since the chunk was worked out. */
	public array $watches = array();
	/** @var string[] The objects that turned out to stay, after their edits had been worked out. */
	public array $overtaken = array();
	public Selection $selection;
	/** Whether an earlier attempt died, which explains rows that are half way back. */
	public bool $resumed;

	/** @param array<string, RowHistory> $histories */
	public function __construct( Selection $selection, array $histories, bool $resumed ) {
		$this->selection = $selection;
		$this->histories = $histories;
		$this->resumed   = $resumed;
	}

	/** @param ?array $later The later work that forcing would discard, from `Diff::later`. */
	public function conflict( string $object, string $field, string $message, ?array $later = null ): void {
		$histories = array_filter( $this->histories, static fn( RowHistory $history ): bool => $history->first->object === $object );
		$conflict  = new Conflict( $object, Labels::object( $object, $histories ), $field, $message, $later );

		$this->conflicts[ $conflict->key() ] ??= $conflict;
	}

	/** @return array<string, Edit> The edits to one of WordPress's tables, by place. */
	public function edits_of( string $role ): array {
		return array_filter( $this->edits, static fn( Edit $edit ): bool => $edit->role() === $role );
	}

	/** @return string[] */
	public function objects(): array {
		return array_values( array_unique( array_column( array_column( $this->histories, 'first' ), 'object' ) ) );
	}

	/** @return string[] The objects that are done with once this chunk is written. */
	public function finished_objects(): array {
		return array_values( array_diff( array_filter( $this->objects(), array( $this->selection, 'finishes' ) ), array_keys( $this->unwritable ) ) );
	}

	/** @return string[] The objects whose edits may have to change if another object stays: all but the posts that are only edited. */
	public function interdependent_objects(): array {
		$objects = preg_grep( '/^post:/', $this->objects(), PREG_GREP_INVERT );
		foreach ( $this->edits_of( 'posts' ) as $edit ) {
			if ( ( $edit->deletes() || $edit->inserts() ) && "post:{$edit->key['ID']}" === $edit->object ) {
				$objects[] = $edit->object;
			}
		}
		return $objects;
	}

	/**
	 * The histories of those of the objects that this restore covers, on this chunk or another.
	 *
	 * @param string[] $objects
	 * @return Generator<string, RowHistory>
	 */
	public function histories_anywhere( array $objects ): Generator {
		$covered = array_filter( array_unique( $objects ), array( $this->selection, 'covers' ) );
		foreach ( array_chunk( $covered, Selection::CHUNK_OBJECTS ) as $some ) {
			yield from $this->selection->histories( $some );
		}
	}
}
