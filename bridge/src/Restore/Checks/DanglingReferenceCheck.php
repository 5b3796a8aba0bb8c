<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Checks;

use RespiraTui\Model\Links;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\RowOwners;
use RespiraTui\Model\Table;
use RespiraTui\Restore\Edit;
use RespiraTui\Restore\RestoreChunk;
use RespiraTui\Sessions\Labels;

/**
 * Checks that an id which a restore puts back, such as a parent's, still leads somewhere, and not round in a circle.
 * Either would drop a page or a term from every list, so forcing leaves such a field as it is.
 */
final class DanglingReferenceCheck implements Check {
	/** For the kinds of object that form trees, the column that names the parent. */
	private const PARENTS = array( 'post' => 'post_parent', 'term' => 'parent' );

	private RestoreChunk $chunk;
	/** @var array<string, array> Each object's row as it will be after the restore. */
	private array $restored = array();

	private function __construct( RestoreChunk $chunk ) {
		$this->chunk = $chunk;
	}

	public static function check( RestoreChunk $chunk ): void {
		$links = new self( $chunk );
		foreach ( array_intersect_key( $chunk->edits, $chunk->histories ) as $place => $edit ) {
			$referents = $chunk->histories[ $place ]->referents;
			if ( $referents && $edit->target ) {
				$links->check_edit( $edit, $referents );
			}
		}
	}

	/** @param array<string, true> $referents What was there when the session unlinked it. A link that was already dead just goes back. */
	private function check_edit( Edit $edit, array $referents ): void {
		foreach ( Links::in( $edit->table, $edit->target, $edit->changed() ) as $column => $referent ) {
			$fault = isset( $referents[ $referent ] ) ? $this->fault( RowOwners::owning( $edit->table, $edit->target ), $column, $referent ) : null;
			if ( ! $fault ) {
				continue;
			}
			$field = Labels::field( $edit->table, $column, $edit->target );
			$this->chunk->conflict( $edit->object, $field, "Its earlier $field $fault since." );
			if ( $edit->current ) {
				$edit->target[ $column ] = $edit->current[ $column ];
			}
			if ( $edit->inserts() || ! $edit->does_anything() ) {
				unset( $this->chunk->edits[ $edit->place ] );
			}
		}
	}

	private function fault( string $object, string $column, string $referent ): ?string {
		if ( ! $this->restored( $referent ) ) {
			return 'has been deleted';
		}
		return in_array( $column, self::PARENTS, true ) && $this->descends( $referent, $object ) ? 'has been put under it' : null;
	}

	private function descends( string $object, string $ancestor ): bool {
		$kind = ObjectId::parse( $object )->kind;
		$seen = array();
		while ( $object !== $ancestor && ! isset( $seen[ $object ] ) ) {
			$seen[ $object ] = true;
			$parent          = $this->restored( $object )[ self::PARENTS[ $kind ] ] ?? 0;
			if ( ! $parent ) {
				return false;
			}
			$object = "$kind:$parent";
		}
		return $object === $ancestor;
	}

	private function restored( string $object ): array {
		return $this->restored[ $object ] ??= $this->work_out( $object );
	}

	/** Empty where the object will not exist. */
	private function work_out( string $object ): array {
		$id   = ObjectId::parse( $object );
		$home = Links::home( $id->kind );
		$row  = Links::row_of( $object );
		foreach ( $this->chunk->histories_anywhere( array( $object ) ) as $history ) {
			if ( $history->first->table === Table::core( $home['table'] )->name && $history->identity()[ $home['key'] ] === $id->name() ) {
				$will_exist = ! $history->created() && ( $row || $history->deleted() );
				return $will_exist ? array_replace( $row, $history->before() ) : array();
			}
		}
		return $row;
	}
}
