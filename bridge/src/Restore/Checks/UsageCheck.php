<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Checks;

use RespiraTui\Restore\Edit;
use RespiraTui\Restore\RestoreChunk;
use RespiraTui\Restore\Usage\Moves;
use RespiraTui\Restore\Usage\Targets;

/** Finds the posts, terms and files that a restore would delete or move, but that the site now shows or links to. Forcing leaves such a use as it is. */
final class UsageCheck implements Check {
	public static function check( RestoreChunk $chunk ): void {
		$objects = array();
		foreach ( $chunk->edits as $edit ) {
			if ( $edit->deletes() && self::can_be_used( $edit ) ) {
				$objects[ $edit->object ] = '';
			} elseif ( self::loses_address( $edit ) ) {
				$objects[ $edit->object ] ??= 'Its present address would stop working. ';
			}
		}
		foreach ( $objects as $object => $lead ) {
			$message = $chunk->selection->usage->describe_use( $chunk->selection, $object );
			if ( $message ) {
				$chunk->conflict( $object, 'use', $lead . $message );
			}
		}
	}

	private static function loses_address( Edit $edit ): bool {
		return in_array( $edit->role(), array( 'posts', 'terms' ), true ) && $edit->current && $edit->target
			&& null !== Moves::form( $edit->current, $edit->target );
	}

	private static function can_be_used( Edit $edit ): bool {
		if ( 'posts' === $edit->role() ) {
			return ! in_array( $edit->current['post_type'], Targets::UNUSABLE_TYPES, true );
		}
		return ! $edit->table || 'term_taxonomy' === $edit->role();
	}
}
