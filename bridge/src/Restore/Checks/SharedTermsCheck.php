<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Checks;

use RespiraTui\Model\Table;
use RespiraTui\Restore\Edit;
use RespiraTui\Restore\RestoreChunk;

/** WordPress files templates and styles under a term for their theme, which whoever saves first makes. Once others use it, it stays, with no conflict. */
final class SharedTermsCheck implements Check {
	private const TAXONOMIES = array( 'wp_theme', 'wp_template_part_area' );

	public static function check( RestoreChunk $chunk ): void {
		foreach ( $chunk->edits_of( 'term_taxonomy' ) as $term ) {
			if ( $term->deletes() && in_array( $term->current['taxonomy'], self::TAXONOMIES, true ) && self::stays_in_use( $chunk, $term ) ) {
				$chunk->edits = array_filter( $chunk->edits, static fn( Edit $edit ): bool => $edit->object !== $term->object );
			}
		}
	}

	private static function stays_in_use( RestoreChunk $chunk, Edit $term ): bool {
		$table = Table::core( 'term_relationships' );
		$id    = $term->current['term_taxonomy_id'];
		$rows  = $table->where( 'term_taxonomy_id = ' . (int) $id );
		return (bool) DependentsCheck::still_referring( $chunk, $table, $rows, 'term_taxonomy_id', static fn( ?string $value ): bool => $value === $id );
	}
}
