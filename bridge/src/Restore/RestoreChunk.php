<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use Closure;
use Generator;
use RespiraTui\Journal\Files\Files;
use RespiraTui\Journal\LongValues;
use RespiraTui\Model\Table;
use RespiraTui\Restore\Checks\DanglingReferenceCheck;
use RespiraTui\Restore\Checks\DependentsCheck;
use RespiraTui\Restore\Checks\SlugCheck;
use RespiraTui\Restore\Checks\UniqueKeyCheck;
use RespiraTui\Restore\Checks\UsageCheck;
use RespiraTui\Sessions\Diff;
use RespiraTui\Sessions\Labels;
use RespiraTui\Sessions\RowHistory;

/** The edits and conflicts for some of a session's objects, worked out from the rows as they are now. It writes nothing. */
final class RestoreChunk {
	/** @var array<string, Edit> By place. */
	public array $edits = array();
	/** @var array<string, RowHistory> By place. */
	public array $trails;
	/** @var array<string, array{object: string, label: string, field: string, message: string, later: ?array}> */
	public array $conflicts = array();
	public array $effects = array();
	/** @var array<string, string> The objects with a row to put back in a table that is gone, and that table. */
	public array $unwritable = array();
	/** @var array<array{table: Table, look: Closure(): string[]}> Each gives the objects that have gained a dependent since the page was worked out. */
	public array $watches = array();
	/** @var string[] The objects that turned out to stay, after their edits had been worked out. */
	public array $overtaken = array();
	public Selection $selection;
	/** Whether an earlier attempt died, which explains rows that are half way back. */
	public bool $resumed;

	/** @var array<string, array<string, Edit[]>> The terms that the session put on or took off, by post and taxonomy. */
	private array $term_edits = array();

	/** @param string[] $objects */
	public function __construct( Selection $selection, array $objects, bool $resumed ) {
		LongValues::forget();
		$this->selection = $selection;
		$this->resumed   = $resumed;
		$this->trails    = $selection->trails( $objects );
		$rows            = $this->read_current_rows();
		foreach ( $this->trails as $place => $trail ) {
			$this->reverse( $trail, $rows[ $place ] ?? null );
		}
		if ( ! $resumed ) {
			$this->find_replaced_terms();
		}
		UsageCheck::check( $this );
		DependentsCheck::check( $this );
		UniqueKeyCheck::check( $this );
		DanglingReferenceCheck::check( $this );
		SlugCheck::check( $this );
	}

	/** @param ?array $later The later work that forcing would discard, from `Diff::later`. */
	public function conflict( string $object, string $field, string $message, ?array $later = null ): void {
		$trails = array_filter( $this->trails, static fn( RowHistory $trail ): bool => $trail->first->object === $object );
		$label  = Labels::object( $object, $trails );

		$this->conflicts[ "$object $field" ] ??= compact( 'object', 'label', 'field', 'message', 'later' );
	}

	/** @return array<string, Edit> The edits to one of WordPress's tables, by place. */
	public function edits_of( string $role ): array {
		return array_filter( $this->edits, static fn( Edit $edit ): bool => $edit->role() === $role );
	}

	/** @return string[] */
	public function objects(): array {
		return array_values( array_unique( array_column( array_column( $this->trails, 'first' ), 'object' ) ) );
	}

	/** @return string[] The objects that are done with once this page is written. */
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
	 * The trails of those of the objects that this restore covers, on this page or another.
	 *
	 * @param string[] $objects
	 * @return Generator<string, RowHistory>
	 */
	public function trails_anywhere( array $objects ): Generator {
		$covered = array_filter( array_unique( $objects ), array( $this->selection, 'covers' ) );
		foreach ( array_chunk( $covered, Selection::PAGE_OBJECTS ) as $chunk ) {
			yield from $this->selection->trails( $chunk );
		}
	}

	private function read_current_rows(): array {
		$keys = array();
		foreach ( $this->trails as $trail ) {
			if ( ! $trail->is_file() ) {
				$keys[ $trail->first->table ][] = $trail->first->key;
			}
		}
		$rows = array();
		foreach ( $keys as $name => $of_table ) {
			$table = Table::find( (string) $name );
			if ( $table ) {
				$rows += RowReader::read( $table, $of_table );
			}
		}
		return $rows;
	}

	private function reverse( RowHistory $trail, ?array $row ): void {
		$entry = $trail->first;
		$table = $trail->is_file() ? null : Table::find( $entry->table );
		if ( ! $trail->is_file() && ! $table ) {
			$this->miss_table( $trail );
			return;
		}
		if ( $this->selection->relocation->is_shared( $entry ) ) {
			$what            = $table ? "Rows of $table->name" : 'Uploaded files';
			$this->effects[] = array( 'kind' => 'job', 'description' => "$what stay as they are: this site shares them with the one that the session ran on." );
			return;
		}
		if ( $table ) {
			$this->selection->relocation->readdress( $trail, $row );
		}
		$current  = $table ? $row : Files::read( $entry->key['path'] );
		$reversal = new RowUndo( $trail, $table, $current, $this );
		$edit     = Edit::of_trail( $trail, $table, $current, $reversal->target );
		if ( $edit->does_anything() ) {
			$this->edits[ $entry->place ] = $edit;
		}
		foreach ( $reversal->conflicts as $column => $what ) {
			$field   = Labels::field( $table, (string) $column, $trail->identity() );
			$subject = '' === $field ? 'It' : "Its $field";
			$later   = $table && $current ? Diff::later( $table, $current, (string) $column, $trail ) : null;
			$this->conflict( $entry->object, $field, "$subject $what since.", $later );
		}
		if ( $reversal->remark ) {
			$this->effects[] = array( 'kind' => 'job', 'description' => $reversal->remark );
		}
		if ( 'term_relationships' === $edit->role() && $trail->created() !== $trail->deleted() && 0 === strpos( $entry->object, 'post:' ) ) {
			$this->term_edits[ $entry->object ][ $trail->about['taxonomy'] ?? '' ][] = $edit;
		}
	}

	/** A row that the session added has gone with its table, which is as it should be. */
	private function miss_table( RowHistory $trail ): void {
		$entry = $trail->first;
		if ( ! $trail->created() ) {
			$this->unwritable[ $entry->object ] = $entry->table;
			$this->conflict( $entry->object, $entry->table, "The table $entry->table is gone, so its rows cannot be put back." );
		}
	}

	/** A post's terms are one field. If someone has taken off a term that the run put on, the old ones do not simply return. */
	private function find_replaced_terms(): void {
		foreach ( $this->term_edits as $object => $taxonomies ) {
			foreach ( $taxonomies as $taxonomy => $edits ) {
				$pending = array_filter( $edits, static fn( Edit $edit ): bool => $edit->does_anything() );
				if ( count( $pending ) < count( $edits ) && ( $pending || $this->deletes_post( $edits[0]->key['object_id'] ) ) ) {
					$field = Labels::taxonomy( (string) $taxonomy );
					$this->conflict( $object, $field, "Its $field have been changed since." );
				}
			}
		}
	}

	private function deletes_post( string $id ): bool {
		$edit = $this->edits[ Table::core( 'posts' )->place( array( 'ID' => $id ) ) ] ?? null;
		return $edit && $edit->deletes();
	}
}
