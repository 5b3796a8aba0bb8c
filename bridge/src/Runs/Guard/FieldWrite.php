<?php
declare( strict_types=1 );

namespace RespiraTui\Runs\Guard;

use RespiraTui\Journal\Entry;
use RespiraTui\Model\CoreTables;
use RespiraTui\Sessions\TermEntries;

/** One of the run's own writes, as the values that a field lost and gained. A field is a column, a meta key or a post's taxonomy. */
final class FieldWrite {
	/** The roles of the tables whose writes are guarded. */
	public const TABLES = array( 'posts', 'terms', 'term_taxonomy', 'comments', 'options', 'postmeta', 'termmeta', 'term_relationships' );

	public string $role;
	/** @var int|string */
	public $id;
	public string $field;
	public array $gone;
	public array $added;

	/** @param int|string $id */
	private function __construct( string $role, $id, string $field, array $gone, array $added ) {
		$this->role  = $role;
		$this->id    = $id;
		$this->field = $field;
		$this->gone  = $gone;
		$this->added = $added;
	}

	/** The column that says whose field it is. WordPress updates a term's taxonomy row by that row's own key. */
	public static function id_column( string $role ): string {
		return 'term_taxonomy' === $role ? 'term_taxonomy_id' : CoreTables::owner( $role )['column'];
	}

	/** @return self[] */
	public static function in( Entry $entry, string $role ): array {
		$row    = $entry->key + $entry->about;
		$id     = $row[ self::id_column( $role ) ];
		$values = static fn( ?array $side, string $column ): array => $side ? array( (string) ( $side[ $column ] ?? $row[ $column ] ?? '' ) ) : array();
		$write  = static fn( string $field, string $column ): self
			=> new self( $role, $id, $field, $values( $entry->before, $column ), $values( $entry->after, $column ) );
		if ( 'term_relationships' === $role ) {
			return array( $write( $row['taxonomy'] ?? '', 'term_id' ) );
		}
		if ( 'postmeta' === $role || 'termmeta' === $role ) {
			return array( $write( strtolower( (string) $row['meta_key'] ), 'meta_value' ) );
		}
		$writes = array_map( static fn( string $column ): self => $write( $column, $column ), array_keys( $entry->after ?? $entry->before ) );
		if ( 'options' === $role && 0 === strpos( $id, 'theme_mods_' ) ) {
			$old = Reads::menus_in( $entry->before['option_value'] ?? null );
			$new = Reads::menus_in( (string) ( $entry->after['option_value'] ?? '' ) );
			foreach ( array_keys( $old + $new ) as $location ) {
				$writes[] = new self( 'locations', $id, (string) $location, $old[ $location ] ?? array(), $new[ $location ] ?? array() );
			}
		}
		$sides = array( $entry->before['option_value'] ?? null, $entry->after['option_value'] ?? null );
		foreach ( 'options' === $role ? TermEntries::changes( $id, ...$sides ) : array() as list( $term, $key, $old, $new ) ) {
			$writes[] = new self( 'term_entries', $term, $key, array( (string) $old ), array( (string) $new ) );
		}
		return $writes;
	}
}
