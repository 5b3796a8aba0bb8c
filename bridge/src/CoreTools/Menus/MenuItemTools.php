<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Menus;

use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Schema\Schema;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;

/** The tools for the items of a menu. */
final class MenuItemTools {
	/** @return Tool[] */
	public static function tools(): array {
		$item    = MenuItems::schema();
		$menu    = array( 'menu_id' => Schema::integer( 'Which menu.', Schema::picker( 'menu' ) ) );
		$subject = array( 'item_id' => Schema::integer( 'Which item.', Schema::picker( 'menu_item' ) ) );
		$types   = array_merge( array( 'page', 'post', 'custom' ), Posts::types(), Terms::taxonomies() );
		$link    = array(
			'title' => Schema::text( 'The words of the link.', Schema::HTML ),
			'url'   => Schema::text( 'Where a custom link leads.', array( 'examples' => array( home_url( '/' ) ) ) ),
		);
		$object  = array(
			'object_type' => Schema::text( 'A post type, a taxonomy, or custom for a url.', array( 'examples' => array_values( array_unique( $types ) ) ) ),
			'object_id'   => Schema::integer( 'The post or term that it leads to.', Schema::picker( 'post', array( 'subtype_from' => 'object_type' ) ) ),
		);
		$classes = array( 'items' => Schema::text() ) + Schema::ADVANCED;
		$details = array(
			'parent'      => Schema::integer( 'The item that it goes under; 0 for none.', array( 'minimum' => 0 ) + Schema::picker( 'menu_item' ) ),
			'position'    => Schema::integer( 'Its place, from 1; a new one goes last unless set.', array( 'minimum' => 0, 'maximum' => 1000000 ) ),
			'target'      => Schema::text( '_blank opens a new tab.', array( 'enum' => array( '', '_blank', '_self' ) ) + Schema::ADVANCED ),
			'classes'     => Schema::of( array( 'string', 'array' ), 'CSS classes, with spaces between.', $classes ),
			'attr_title'  => Schema::text( 'Its tooltip.', Schema::ADVANCED + Schema::PLAIN ),
			'description' => Schema::text( 'A description, which some themes show.', Schema::HTML + Schema::ADVANCED ),
		);
		$new     = $menu + $link + $object + $details;
		$specs   = array(
			array(
				'name'        => 'respira_list_menu_items',
				'label'       => 'List menu items',
				'description' => 'Gives every item of a menu, in order.',
				'args'        => Schema::record( $menu, array( 'menu_id' ) ),
				'aliases'     => array( 'id' => 'menu_id' ),
				'result'      => Schema::record( array( 'menu_id' => Schema::integer(), 'items' => Schema::list( $item ), 'total' => Schema::integer() ) ),
				'read'        => array( MenuItems::class, 'list' ),
			),
			array(
				'name'        => 'respira_get_menu_item',
				'label'       => 'Read a menu item',
				'description' => 'Gives one item of a menu.',
				'args'        => Schema::record( $subject, array( 'item_id' ) ),
				'read'        => static fn( array $args ): array => MenuItems::get( $args['item_id'] ),
			),
			array(
				'name'        => 'respira_create_menu_item',
				'label'       => 'Add a menu item',
				'description' => 'Adds a link to a post, a term or an address.',
				'args'        => Schema::record( $new, array( 'menu_id', 'title' ) ),
				'overwrites'  => false,
				'plan'        => static fn( array $args, StepContext $context ): Plan => MenuItemWrite::plan( array(), $args, $context ),
			),
			array(
				'name'        => 'respira_update_menu_item',
				'label'       => 'Update a menu item',
				'description' => 'Changes the given fields of an item, and no others.',
				'args'        => Schema::record( $subject + $link + $details + Writes::overwrite_arg(), array( 'item_id' ) ),
				'subject'     => array( 'item_id' ),
				'plan'        => static function ( array $args, StepContext $context ): Plan {
					return MenuItemWrite::plan( MenuItems::fresh( $args['item_id'] ), $args, $context );
				},
			),
			array(
				'name'        => 'respira_upsert_menu_item',
				'label'       => 'Add or update a menu item',
				'description' => 'Updates the item that leads to the same place, or adds one. A second run changes nothing.',
				'args'        => Schema::record( $new + self::match_args() + Writes::overwrite_arg(), array( 'menu_id', 'title' ) ),
				'result'      => Writes::outcome_schema( $item ),
				'plain'       => false,
				'plan'        => array( MenuItemWrite::class, 'plan_upsert' ),
			),
		);
		$aliases = array( 'id' => 'item_id', 'parent_id' => 'parent' );
		return Tool::several( MenuTools::SHARED + array( 'result' => $item, 'aliases' => $aliases ), $specs );
	}

	private static function match_args(): array {
		$ways = array( 'enum' => array( 'link', 'title' ) ) + Schema::ADVANCED;
		return array( 'match' => Schema::text( 'Find the item by its link, as is usual, or by its title.', $ways ) ) + Writes::keep_existing_arg();
	}
}
