<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Checks;

use RespiraTui\Model\ObjectId;
use RespiraTui\Model\Table;
use RespiraTui\Restore\RestoreChunk;
use RespiraTui\Sessions\Labels;
use RespiraTui\Sessions\RowHistory;

/** A post's terms are one field. If someone has taken off a term that the run put on, the old ones do not simply return. */
final class ReplacedTermsCheck implements Check {
	public static function check( RestoreChunk $chunk ): void {
		foreach ( $chunk->resumed ? array() : self::term_changes( $chunk ) as $object => $taxonomies ) {
			foreach ( $taxonomies as $taxonomy => $histories ) {
				$pending = array_intersect_key( $histories, $chunk->edits );
				if ( count( $pending ) < count( $histories ) && ( $pending || self::deletes_post( $chunk, reset( $histories )->first->key['object_id'] ) ) ) {
					$field = Labels::taxonomy( (string) $taxonomy );
					$chunk->conflict( $object, $field, "Its $field have been changed since." );
				}
			}
		}
	}

	/** @return array<string, array<string, array<string, RowHistory>>> The terms that the session put on or took off, by post, taxonomy and place. */
	private static function term_changes( RestoreChunk $chunk ): array {
		$changes = array();
		$table   = $GLOBALS['wpdb']->term_relationships;
		foreach ( $chunk->histories as $place => $history ) {
			$entry = $history->first;
			if ( $table === $entry->table && $history->created() !== $history->deleted() && 'post' === ObjectId::parse( $entry->object )->kind ) {
				$changes[ $entry->object ][ $history->about['taxonomy'] ?? '' ][ $place ] = $history;
			}
		}
		return $changes;
	}

	private static function deletes_post( RestoreChunk $chunk, string $id ): bool {
		$edit = $chunk->edits[ Table::core( 'posts' )->place( array( 'ID' => $id ) ) ] ?? null;
		return $edit && $edit->deletes();
	}
}
