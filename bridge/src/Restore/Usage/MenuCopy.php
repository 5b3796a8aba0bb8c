<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Usage;

use RespiraTui\Restore\HiddenPosts;
use RespiraTui\Storage\Db;

/** On a block theme with no navigation, a page view copies the newest classic menu into one. Until someone edits or chooses it, that is nobody's work. */
final class MenuCopy {
	/** The id of such a copy of the menu, or 0. */
	public static function of( int $menu_id ): int {
		global $wpdb;
		$items  = "SELECT MIN(object_id) FROM $wpdb->term_relationships JOIN $wpdb->term_taxonomy USING (term_taxonomy_id) WHERE term_id = $menu_id";
		$slug   = (string) Db::value( "SELECT slug FROM $wpdb->terms WHERE term_id = $menu_id" );
		$hidden = Db::list( array( 0, ...array_keys( HiddenPosts::types(), 'wp_navigation', true ) ) );
		$id     = (int) Db::value(
			"SELECT ID FROM $wpdb->posts WHERE post_name = " . Db::quote( $slug ) . " AND (post_type = 'wp_navigation' OR ID IN $hidden)"
			. " AND post_modified_gmt = post_date_gmt AND ID > ($items)"
		);
		$chosen = "post_type IN ('wp_template', 'wp_template_part', 'wp_block') AND (post_content LIKE '%\"ref\":$id,%' OR post_content LIKE '%\"ref\":$id}%')";
		return $id && ! Db::value( "SELECT ID FROM $wpdb->posts WHERE post_parent = $id OR $chosen LIMIT 1" ) ? $id : 0;
	}
}
