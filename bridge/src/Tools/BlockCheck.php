<?php
declare( strict_types=1 );

namespace RespiraTui\Tools;

use RespiraTui\Support\BlockSyntax;
use RespiraTui\Support\Suggest;
use WP_Block_Type_Registry;

/** For every tool that writes block markup. What was wrong with the old markup does not count, so a damaged page can still be edited. */
final class BlockCheck {
	/** Refuses markup that the step would break, and notes the unregistered blocks that it brings. */
	public static function require_sound( string $new, string $old, StepContext $context ): void {
		$blocks     = new BlockSyntax( $new );
		$registered = WP_Block_Type_Registry::get_instance()->get_all_registered();
		$unknown    = array_diff_key( $blocks->names, $registered );
		if ( ! $blocks->faults && ! $unknown ) {
			return;
		}
		$before = new BlockSyntax( $old );
		$known  = array_count_values( array_column( $before->faults, 0 ) );
		foreach ( $blocks->faults as $fault ) {
			$known[ $fault[0] ] = ( $known[ $fault[0] ] ?? 0 ) - 1;
			if ( $known[ $fault[0] ] < 0 ) {
				throw BlockSyntax::refusal( $new, ...$fault );
			}
		}
		foreach ( array_slice( array_keys( array_diff_key( $unknown, $before->names ) ), 0, 20 ) as $name ) {
			$nearest = Suggest::nearest( $name, array_keys( $registered ) );
			$context->note( "The block \"$name\" is not registered on this site, so it may not show." . ( $nearest ? " Did you mean \"$nearest\"?" : '' ) );
		}
	}
}
