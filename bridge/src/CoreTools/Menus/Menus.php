<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Menus;

use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Paging;
use RespiraTui\CoreTools\Terms\TermName;
use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\ObjectId;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Schema\Schema;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use stdClass;
use WP_Term;

/** Reads and writes menus themselves. */
final class Menus {
	public static function get( int $id ): WP_Term {
		$menu = Terms::find( 'nav_menu', $id );
		if ( ! $menu ) {
			throw new Refusal( 'respira_menu_not_found', "There is no menu with the id $id.", 404 );
		}
		return $menu;
	}

	public static function read( array $args ): array {
		return self::result( self::get( $args['id'] ) ) + array( 'items' => MenuItems::of( $args['id'] ) );
	}

	public static function list( array $args ): array {
		$paging = new Paging( $args );
		$menus  = wp_get_nav_menus( array( 'search' => Html::escape_name( $args['search'] ?? '' ) ) );
		$page   = array_slice( $menus, $paging->offset, $paging->size );
		return $paging->result( 'menus', array_map( array( self::class, 'result' ), $page ), count( $menus ) );
	}

	public static function schema(): stdClass {
		return Schema::record(
			array(
				'id'          => Schema::integer( 'Its id.' ),
				'name'        => Schema::text( 'Its name.' ),
				'slug'        => Schema::text( 'Its slug.' ),
				'description' => Schema::text( 'Its description.', Schema::HTML ),
				'count'       => Schema::integer( 'How many items it has.' ),
				'locations'   => Schema::list( Schema::text(), 'Where the theme shows it.' ),
			)
		);
	}

	public static function result( WP_Term $menu ): array {
		Reads::term( $menu->term_id );
		return array(
			'id'          => $menu->term_id,
			'name'        => Html::to_text( $menu->name ),
			'slug'        => $menu->slug,
			'description' => $menu->description,
			'count'       => (int) $menu->count,
			'locations'   => array_map( 'strval', array_keys( array_map( 'intval', get_nav_menu_locations() ), $menu->term_id, true ) ),
		);
	}

	public static function plan_upsert( array $args, StepContext $context ): Plan {
		$menu = self::named( $args['name'] );
		// The database ignores accents, and WordPress then allows no second menu.
		$name = $menu ? Html::to_text( $menu->name ) : '';
		if ( $menu && mb_strtolower( $name ) !== mb_strtolower( TermName::clean( $args['name'] ) ) ) {
			$message = "WordPress takes \"{$args['name']}\" for the menu \"$name\".";
			throw new Refusal( 'respira_menu_exists', $message, 409, 'Give exactly that name, or one that differs in more than accents.' );
		}
		return self::plan( $menu, $menu ? array_diff_key( $args, array( 'name' => true ) ) : $args, $context )->with_outcome( ! $menu );
	}

	public static function plan( ?WP_Term $menu, array $args, StepContext $context ): Plan {
		$id = $menu->term_id ?? 0;
		if ( $menu ) {
			Baseline::term( $id );
		}
		$old   = $menu ? self::result( self::get( $id ) ) : array();
		$args  = Writes::without_unchanged( $args, $old, array( 'name', 'description' ) );
		$given = array_map( 'trim', Writes::pick( $args, array( 'name', 'description' ) ) );
		$new   = $given + $old + array( 'description' => '' );
		if ( '' === $new['name'] ) {
			throw new Refusal( 'respira_invalid_args', 'A menu needs a name.' );
		}
		$existing = isset( $given['name'] ) ? self::named( $new['name'] ) : null;
		if ( $existing && $existing->term_id !== $id ) {
			throw new Refusal( 'respira_menu_exists', "There is already a menu \"{$new['name']}\".", 409, 'respira_upsert_menu uses the one that is there.' );
		}
		$fields = Plan::pairs( $old, $given );
		$change = $menu
			? Changes::updated( ObjectId::of( 'term', $id ), $fields )
			: Changes::created( 'term', Labels::named( 'New menu', Html::escape( $new['name'] ) ), $fields );
		$write  = static function () use ( $id, $new, $old, $given, $context ): array {
			$data  = array( 'menu-name' => Html::escape_name( $new['name'] ), 'description' => $new['description'] );
			$saved = self::result( self::get( (int) TermName::kept_during( static fn() => wp_update_nav_menu_object( $id, wp_slash( $data ) ) ) ) );
			Terms::verify( $given, $old, $saved, $context );
			return $saved;
		};
		return Plan::of_one( $change, $write, $old, array_diff_key( $new, array( 'slug' => true ) ) );
	}

	private static function named( string $name ): ?WP_Term {
		$find = static fn(): array => array( get_term_by( 'name', wp_slash( Html::escape_name( TermName::clean( $name ) ) ), 'nav_menu' ) );
		return TermName::kept_during( $find )[0] ?: null;
	}
}
