<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Restore;

use Generator;
use RespiraTui\Sessions\Journal\Entry;
use RespiraTui\Sessions\Journal\Files;
use RespiraTui\Sessions\Journal\Table;
use RespiraTui\Sessions\Labels;

/** The edits and conflicts for some of a session's objects, worked out from the rows as they are now. It writes nothing. */
final class Page {
	/** @var array<string, Edit> By place. */
	public array $edits = array();
	/** @var array<string, Trail> By place. */
	public array $trails;
	/** @var array<string, array{object: string, label: string, field: string, message: string}> */
	public array $conflicts = array();
	public array $effects = array();
	public Selection $selection;

	/**
	 * @param string[] $objects
	 * @param bool     $resumed Whether an earlier attempt died, which explains rows that are half way back.
	 */
	public function __construct( Selection $selection, array $objects, bool $resumed ) {
		$this->selection = $selection;
		$this->trails    = $selection->trails( $objects );
		$merge           = new Merge( $selection );
		$rows            = $this->read_current();
		$term_edits      = array();
		foreach ( $this->trails as $place => $trail ) {
			$entry = $trail->first;
			$table = Entry::FILES === $entry->table ? null : Table::find( $entry->table );
			if ( Entry::FILES !== $entry->table && ! $table ) {
				$this->effects[] = array( 'kind' => 'statement', 'description' => "The table $entry->table is gone, so its rows cannot be put back." );
				continue;
			}
			$current      = $table ? ( $rows[ $place ] ?? null ) : Files::read( $entry->key['path'] );
			$edit         = new Edit( $entry->object, $place, $table, $entry->key, $current, $trail->unwind( $table, $current, $merge ), $trail->about );
			$edit->secret = $trail->secret;
			if ( $edit->does_anything() ) {
				$this->edits[ $place ] = $edit;
			}
			foreach ( $trail->conflicts as $column => $what ) {
				$field = Labels::field( $table, (string) $column, $entry->key + $trail->about );
				$this->conflict( $entry->object, $field, ( '' === $field ? 'It' : "Its $field" ) . " $what since." );
			}
			if ( $trail->remark ) {
				$this->effects[] = array( 'kind' => 'job', 'description' => $trail->remark );
			}
			if ( 'term_relationships' === $edit->role() && $trail->created() !== $trail->deleted() ) {
				$term_edits[ $entry->object ][ $trail->about['taxonomy'] ?? '' ][] = $edit;
			}
		}
		if ( ! $resumed ) {
			$this->find_replaced_terms( $term_edits );
		}
		Dependents::check( $this );
		Vacancies::check( $this );
	}

	public function conflict( string $object, string $field, string $message ): void {
		$label = Labels::object( $object, array_filter( $this->trails, static fn( Trail $trail ): bool => $trail->first->object === $object ) );

		$this->conflicts[ "$object $field" ] ??= compact( 'object', 'label', 'field', 'message' );
	}

	/**
	 * The trails of objects that this restore covers, on this page or another.
	 *
	 * @param string[] $objects
	 * @return Generator<string, Trail>
	 */
	public function trails_elsewhere( array $objects ): Generator {
		foreach ( array_chunk( array_filter( array_unique( $objects ), array( $this->selection, 'covers' ) ), 250 ) as $chunk ) {
			yield from $this->selection->trails( $chunk );
		}
	}

	private function read_current(): array {
		$keys = array();
		foreach ( $this->trails as $trail ) {
			$keys[ $trail->first->table ][] = $trail->first->key;
		}
		unset( $keys[ Entry::FILES ] );
		$rows = array();
		foreach ( $keys as $name => $of_table ) {
			$table = Table::find( (string) $name );
			$rows += $table ? $table->read( $of_table ) : array();
		}
		return $rows;
	}

	/** A post's terms are one field. If someone has taken off a term that the run put on, the old ones do not simply return. */
	private function find_replaced_terms( array $term_edits ): void {
		foreach ( $term_edits as $object => $taxonomies ) {
			foreach ( $taxonomies as $edits ) {
				$pending = array_filter( $edits, static fn( Edit $edit ): bool => $edit->does_anything() );
				$post    = $this->edits[ $GLOBALS['wpdb']->posts . ':' . substr( $object, 5 ) ] ?? null;
				if ( count( $pending ) < count( $edits ) && ( $pending || ( $post && $post->deletes() ) ) ) {
					$field = Labels::field( $edits[0]->table, '', $edits[0]->about );
					$this->conflict( $object, $field, "Its $field have been changed since." );
				}
			}
		}
	}
}
