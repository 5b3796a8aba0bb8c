<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Deleting;

use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Comments\Comments;
use RespiraTui\CoreTools\Menus\MenuItems;
use RespiraTui\CoreTools\Menus\Menus;
use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\ObjectId;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;

/** Plans the deletion of comments, terms, menus and menu items. */
final class Deletions {
	public static function plan_comment( array $args ): Plan {
		$id = $args['id'];
		Baseline::comment( $id );
		$old    = Comments::result( Comments::get( $id ) );
		$object = ObjectId::of( 'comment', $id );
		if ( EMPTY_TRASH_DAYS && empty( $args['skip_trash'] ) ) {
			return self::trashing( $object, $old['status'], static fn() => wp_trash_comment( $id ) );
		}
		return self::deleting( $object, Writes::pick( $old, array( 'author', 'content' ) ), static fn() => wp_delete_comment( $id, true ) );
	}

	public static function plan_term( array $args, StepContext $context ): Plan {
		$term    = Terms::get( $args['taxonomy'], $args['id'] );
		$default = array( get_option( "default_$term->taxonomy" ), get_option( "default_term_$term->taxonomy" ) );
		if ( in_array( $term->term_id, array_map( 'intval', $default ), true ) ) {
			throw new Refusal( 'respira_invalid_args', "Term $term->term_id is the default of $term->taxonomy.", 400, 'Make another term the default first.' );
		}
		Refusal::unless_allowed( "delete term $term->term_id", 'delete_term', $term->term_id );
		$count = count( get_objects_in_term( $term->term_id, $term->taxonomy ) );
		if ( $count ) {
			$context->note( "It is taken off $count " . ( 1 === $count ? 'post.' : 'posts.' ) );
		}
		$write = static fn() => wp_delete_term( $term->term_id, $term->taxonomy );
		return self::deleting( ObjectId::of( 'term', $term->term_id ), array( 'name' => $term->name, 'slug' => $term->slug ), $write );
	}

	public static function plan_menu( array $args, StepContext $context ): Plan {
		$menu = Menus::read( $args );
		foreach ( $menu['locations'] as $location ) {
			$context->note( "The location \"$location\" is left without a menu." );
		}
		$fields = array( 'name' => $menu['name'], 'items' => implode( ', ', array_column( $menu['items'], 'title' ) ) );
		return self::deleting( ObjectId::of( 'term', $menu['id'] ), $fields, static fn() => wp_delete_nav_menu( $menu['id'] ) );
	}

	public static function plan_menu_item( array $args ): Plan {
		$item  = MenuItems::fresh( $args['item_id'] );
		$write = static function () use ( $item ) {
			// WordPress would leave them under an item that is gone, and show them at the end of the menu.
			foreach ( wp_list_filter( MenuItems::of( $item['menu_id'] ), array( 'parent' => $item['id'] ) ) as $child ) {
				update_post_meta( $child['id'], '_menu_item_menu_item_parent', (string) $item['parent'] );
			}
			return wp_delete_post( $item['id'], true );
		};
		return self::deleting( ObjectId::of( 'post', $item['id'] ), array( 'title' => $item['title'], 'address' => $item['url'] ), $write );
	}

	/** @param callable(): mixed $write One of WordPress's functions, which gives false or an error where it fails. */
	public static function trashing( ObjectId $object, string $status, callable $write ): Plan {
		$result = array( 'id' => $object->number(), 'trashed' => true, 'deleted' => false );
		$change = Changes::updated( $object, array( 'status' => array( $status, 'trash' ) ) );
		return Plan::of_one( $change, static fn(): array => self::write( $write, $change->label, $result ), $result, $result );
	}

	/** @param array $fields What a preview shows of it. */
	public static function deleting( ObjectId $object, array $fields, callable $write ): Plan {
		$result = array( 'id' => $object->number(), 'trashed' => false, 'deleted' => true );
		$fields = array_map( static fn( $value ): array => array( $value, null ), array_filter( $fields ) );
		$change = Plan::change( (string) $object, Labels::object( (string) $object ), 'deleted', $fields );
		return Plan::of_one( $change, static fn(): array => self::write( $write, $change->label, $result ), array(), $result );
	}

	private static function write( callable $write, string $label, array $result ): array {
		if ( ! Writes::saved( $write() ) ) {
			throw new Refusal( 'respira_write_failed', "WordPress or a plugin would not delete $label." );
		}
		return $result;
	}
}
