<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Checks;

use RespiraTui\Model\Table;
use RespiraTui\Restore\Edit;
use RespiraTui\Restore\RestoreChunk;
use RespiraTui\Restore\Usage\MenuCopy;

/** A menu that a restore deletes takes WordPress's copy of it along, which would otherwise leave the header with dead links or none. */
final class MenuCopyCheck implements Check {
	public static function check( RestoreChunk $chunk ): void {
		foreach ( $chunk->edits_of( 'term_taxonomy' ) as $edit ) {
			$id    = $edit->deletes() && 'nav_menu' === $edit->current['taxonomy'] ? MenuCopy::of( (int) $edit->current['term_id'] ) : 0;
			$posts = Table::core( 'posts' );
			foreach ( $id ? $posts->where( "ID = $id" ) : array() as $place => $row ) {
				$chunk->edits[ $place ] ??= Edit::of_row( $posts, $row, null, $edit->object );
			}
		}
	}
}
