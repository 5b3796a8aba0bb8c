<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Checks;

use RespiraTui\Model\ObjectId;
use RespiraTui\Restore\RestoreChunk;
use RespiraTui\Sessions\OpenEditors;

/** An open editor's next save would bring back what the restore takes away. A failed run is undone all the same, since it must leave nothing. */
final class OpenEditorCheck implements Check {
	public static function check( RestoreChunk $chunk ): void {
		$open    = OpenEditors::among( $chunk->selection->is_of_failed_run() ? array() : ObjectId::numbers( 'post', $chunk->objects() ) );
		$objects = preg_filter( '/^/', 'post:', $open->post_ids() );
		foreach ( $objects ? $chunk->edits : array() as $place => $edit ) {
			if ( ! in_array( $edit->object, $objects, true ) || ! $edit->table || ! $edit->does_anything() ) {
				continue;
			}
			$entry                = $edit->entry();
			$entry->is_side_write = $chunk->histories[ $place ]->is_side_write ?? false;
			if ( OpenEditors::could_overwrite( $entry ) ) {
				$who = $open->who_has( ObjectId::parse( $edit->object )->number() );
				$chunk->conflict( $edit->object, '', "$who it open in the editor, where saving would undo the restore. Close that tab first." );
			}
		}
	}
}
