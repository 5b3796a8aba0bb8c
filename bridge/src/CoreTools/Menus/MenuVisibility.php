<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Menus;

use RespiraTui\CoreTools\Themes\Navigation\Header;
use RespiraTui\Tools\StepContext;

/** Says so where visitors will not see a classic menu. */
final class MenuVisibility {
	/** @param int $id 0 for a menu that is about to be made, or one whose place does not matter. */
	public static function note( int $id, StepContext $context ): void {
		if ( wp_is_block_theme() ) {
			$is_copied = $id && in_array( $id, array_column( array_filter( array_column( Header::navigations(), 'menu' ) ), 'term_id' ), true );
			$context->note(
				( $is_copied ? 'The next page view copies this menu to the header, where later changes will not show' : 'Visitors will not see this menu' )
				. ': a block theme shows navigations, not classic menus. Use respira_upsert_navigation_item.'
			);
		} elseif ( $id && ! self::is_placed( $id ) ) {
			$context->note( 'Visitors will not see this menu until a location (respira_assign_menu_location), a widget or a page shows it.' );
		}
	}

	private static function is_placed( int $id ): bool {
		$widgets = array_filter( (array) get_option( 'widget_nav_menu' ), 'is_array' );
		$located = array_intersect_key( get_nav_menu_locations(), get_registered_nav_menus() );
		return in_array( $id, array_map( 'intval', array_merge( array_values( $located ), array_column( $widgets, 'nav_menu' ) ) ), true );
	}
}
