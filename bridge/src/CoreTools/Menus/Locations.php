<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Menus;

use RespiraTui\CoreTools\Options\Options;
use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\Model\ObjectId;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Runs\Guard\WriteGuard;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use stdClass;
use WP_Term;

/** The places where a classic theme shows a menu. */
final class Locations {
	public static function list(): array {
		Reads::menu_locations( self::option() );
		$locations = array_map( 'strval', array_keys( get_registered_nav_menus() ) );
		return array( 'locations' => array_map( static fn( string $name ): array => self::result( $name, self::menu_at( $name ) ), $locations ) );
	}

	public static function schema(): stdClass {
		return Schema::record(
			array(
				'location'    => Schema::text( 'Its name.' ),
				'description' => Schema::text( 'What the theme calls it.' ),
				'menu_id'     => Schema::integer( 'The menu that it shows, or 0.' ),
				'menu_name'   => Schema::text( 'That menu\'s name.' ),
			)
		);
	}

	public static function plan( array $args, StepContext $context ): Plan {
		$name  = $args['location'];
		$known = array_keys( get_registered_nav_menus() );
		if ( ! isset( get_registered_nav_menus()[ $name ] ) ) {
			$hint = $known ? 'It has ' . implode( ', ', $known ) . '.' : 'It has none: on a block theme, use respira_upsert_navigation_item.';
			throw new Refusal( 'respira_location_not_found', "The theme has no menu location \"$name\".", 404, $hint );
		}
		$option = self::option();
		$stored = Reads::menus_in( Baseline::fresh_option( $option )[0] ?? null )[ $name ] ?? array();
		$old    = self::result( $name, self::menu_at( $name ) );
		$new    = self::result( $name, $args['menu_id'] ? Menus::get( $args['menu_id'] ) : null );
		MenuVisibility::note( 0, $context );
		if ( $old['menu_id'] && ( $args['keep_existing'] ?? false ) ) {
			return Plan::nothing( $old );
		}
		$object = (string) ObjectId::of( 'option', $option );
		$change = Plan::change( $object, "Option $option", 'updated', array( "menu at $name" => array( $old['menu_name'], $new['menu_name'] ) ) );
		$write  = static function () use ( $name, $option, $stored, $old, $new ): array {
			WriteGuard::require_as_read( 'locations', $option, $name, $stored );
			$read = static fn(): array => array( self::menu_at( $name )->term_id ?? 0 );
			$save = static fn() => set_theme_mod( 'nav_menu_locations', array_replace( get_nav_menu_locations(), array( $name => $new['menu_id'] ) ) );
			Options::write_keys( $option, array( $old['menu_id'] ), $read, $save );
			return self::result( $name, self::menu_at( $name ) );
		};
		return Plan::of_one( $change, $write, $old, $new );
	}

	private static function option(): string {
		return 'theme_mods_' . get_option( 'stylesheet' );
	}

	private static function menu_at( string $name ): ?WP_Term {
		return Terms::find( 'nav_menu', (int) ( get_nav_menu_locations()[ $name ] ?? 0 ) );
	}

	private static function result( string $name, ?WP_Term $menu ): array {
		return array(
			'location'    => $name,
			'description' => Html::to_text( (string) get_registered_nav_menus()[ $name ] ),
			'menu_id'     => $menu->term_id ?? 0,
			'menu_name'   => Html::to_text( $menu->name ?? '' ),
		);
	}
}
