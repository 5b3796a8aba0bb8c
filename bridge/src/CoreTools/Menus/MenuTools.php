<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Menus;

use RespiraTui\CoreTools\Paging;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Schema\Schema;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;

/** The tools for menus, and for the places where a theme shows them. */
final class MenuTools {
	public const SHARED = array( 'group' => 'Menus', 'capability' => 'edit_theme_options', 'writes_options' => true );

	/** @return Tool[] */
	public static function tools(): array {
		$menu     = Menus::schema();
		$which    = Schema::integer( 'Which menu.', Schema::picker( 'menu' ) );
		$subject  = array( 'id' => $which );
		$fields   = array(
			'name'        => Schema::text( 'The menu\'s name.', array( 'minLength' => 1 ) + Schema::PLAIN ),
			'description' => Schema::text( 'A description.', Schema::HTML ),
		);
		$location = Schema::text( 'One of the theme\'s locations.', array( 'examples' => array_map( 'strval', array_keys( get_registered_nav_menus() ) ) ) );
		$placing  = array( 'location' => $location, 'menu_id' => $which ) + Writes::keep_existing_arg() + Writes::overwrite_arg();
		$specs    = array(
			array(
				'name'        => 'respira_list_menus',
				'label'       => 'List menus',
				'description' => 'Finds the site\'s menus, by name.',
				'args'        => Schema::record( Paging::args() ),
				'result'      => Paging::schema( 'menus', $menu ),
				'read'        => array( Menus::class, 'list' ),
			),
			array(
				'name'        => 'respira_get_menu',
				'label'       => 'Read a menu',
				'description' => 'Gives one menu with its items.',
				'args'        => Schema::record( $subject, array( 'id' ) ),
				'result'      => Schema::record( (array) $menu->properties + array( 'items' => Schema::list( MenuItems::schema() ) ) ),
				'read'        => array( Menus::class, 'read' ),
			),
			array(
				'name'        => 'respira_create_menu',
				'label'       => 'Create a menu',
				'description' => 'Creates an empty menu.',
				'args'        => Schema::record( $fields, array( 'name' ) ),
				'overwrites'  => false,
				'plan'        => static fn( array $args, StepContext $context ): Plan => Menus::plan( null, $args, $context ),
			),
			array(
				'name'        => 'respira_update_menu',
				'label'       => 'Update a menu',
				'description' => 'Changes a menu\'s name or description.',
				'args'        => Schema::record( $subject + $fields + Writes::overwrite_arg(), array( 'id' ) ),
				'plan'        => static fn( array $args, StepContext $context ): Plan => Menus::plan( Menus::get( $args['id'] ), $args, $context ),
			),
			array(
				'name'        => 'respira_upsert_menu',
				'label'       => 'Create or update a menu',
				'description' => 'Gives the menu of that name, and creates it if there is none.',
				'args'        => Schema::record( $fields + Writes::overwrite_arg(), array( 'name' ) ),
				'result'      => Writes::outcome_schema( $menu ),
				'plain'       => false,
				'plan'        => array( Menus::class, 'plan_upsert' ),
			),
			array(
				'name'        => 'respira_list_menu_locations',
				'label'       => 'List menu locations',
				'description' => 'Gives the places where the theme shows a menu. A block theme has none.',
				'args'        => Schema::record( array() ),
				'result'      => Schema::record( array( 'locations' => Schema::list( Locations::schema() ) ) ),
				'read'        => array( Locations::class, 'list' ),
			),
			array(
				'name'        => 'respira_assign_menu_location',
				'label'       => 'Put a menu in a location',
				'description' => 'Shows a menu in one of the theme\'s locations; menu 0 empties it.',
				'args'        => Schema::record( $placing, array( 'location', 'menu_id' ) ),
				'result'      => Locations::schema(),
				'plan'        => array( Locations::class, 'plan' ),
			),
		);
		return Tool::several( self::SHARED + array( 'result' => $menu, 'aliases' => array( 'menu_id' => 'id' ) ), $specs );
	}
}
