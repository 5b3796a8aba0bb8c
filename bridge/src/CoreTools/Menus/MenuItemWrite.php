<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Menus;

use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\ObjectId;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;

/** Adds or updates one menu item, and moves other items if it takes their position. */
final class MenuItemWrite {
	private const LABELS = array( 'url' => 'address', 'position' => 'order', 'object_type' => 'leads to', 'object_id' => 'leads to id' );

	/** The item as a result; empty for a new one. */
	private array $old;
	private array $given;
	private int $menu_id;
	/** @var array<int, int> */
	private array $positions;

	public static function plan_upsert( array $args, StepContext $context ): Plan {
		$args    = Writes::with_typed_title( $args, 'title', null );
		$link    = MenuLink::from( $args );
		$title   = Html::to_text( trim( $args['title'] ) );
		$is_same = 'title' === ( $args['match'] ?? 'link' )
			? static fn( array $item ): bool => Html::to_text( $item['title'] ) === $title
			: static fn( array $item ): bool => MenuLink::matches( $link, trim( $args['title'] ), $item );
		$matches = array_column( array_filter( MenuItems::of( $args['menu_id'] ), $is_same ), null, 'id' );
		// A page often appears both at the top level and in its own submenu.
		$siblings = wp_list_filter( $matches, array( 'parent' => $args['parent'] ?? 0 ) );
		$id       = Writes::single_match( array_keys( $siblings ?: $matches ), 'item of the menu matches' );
		$old      = $id ? MenuItems::fresh( $id ) : array();
		$plan     = $old && ( $args['keep_existing'] ?? false ) ? Plan::nothing( $old ) : self::plan( $old, $args, $context );
		return $plan->with_outcome( ! $old );
	}

	public static function plan( array $old, array $args, StepContext $context ): Plan {
		// A read gives the address of a page's item too. Taken as new, it would turn the item into a custom link.
		$names   = array( 'title', 'parent', 'target', 'classes', 'attr_title', 'description' );
		$args    = Writes::without_unchanged( $args, $old, isset( $args['object_type'] ) ? $names : array_merge( $names, array( 'url' ) ) );
		$write   = new self( $old, Writes::with_typed_title( $args, 'title', null ) );
		$changes = $write->changes();
		if ( $old && ! $changes[0]->fields ) {
			return Plan::nothing( $old );
		}
		if ( preg_match( '/[^\w\s,-]/', implode( ' ', (array) ( $args['classes'] ?? '' ) ) ) ) {
			$context->note( 'WordPress keeps only letters, digits, - and _ in the classes of a menu item.' );
		}
		MenuVisibility::note( $write->menu_id, $context );
		$known = $write->given + array( 'menu_id' => $write->menu_id ) + $old;
		return new Plan( static fn(): array => $write->apply( $context ), static fn(): array => $changes, static fn(): array => $known );
	}

	private function __construct( array $old, array $args ) {
		$this->old       = $old;
		$this->menu_id   = $old['menu_id'] ?? $args['menu_id'];
		$this->positions = MenuItems::positions( $this->menu_id );
		$this->given     = array_map( 'trim', Writes::pick( $args, array( 'title', 'attr_title', 'description', 'target' ) ) ) + MenuLink::from( $args );
		if ( isset( $args['classes'] ) ) {
			$classes                = preg_split( '/[\s,]+/', implode( ' ', (array) $args['classes'] ) );
			$this->given['classes'] = implode( ' ', array_filter( array_map( 'sanitize_html_class', $classes ) ) );
		}
		if ( isset( $args['parent'] ) ) {
			$this->given['parent'] = $this->parent( $args['parent'] );
		}
		if ( ! $old || ! empty( $args['position'] ) ) {
			$this->given['position'] = ( $args['position'] ?? 0 ) ?: 1 + max( $this->positions ?: array( 0 ) );
		}
		if ( 'custom' === ( $this->given['type'] ?? $old['type'] ?? 'custom' ) && '' === ( $this->given['title'] ?? null ) ) {
			throw new Refusal( 'respira_invalid_args', 'A custom link needs a "title".' );
		}
	}

	private function parent( int $id ): int {
		if ( $id && ! isset( $this->positions[ $id ] ) ) {
			throw new Refusal( 'respira_menu_item_not_found', "The menu has no item $id to be the parent.", 404 );
		}
		$above = array();
		for ( $next = $id; $next && ! isset( $above[ $next ] ); $next = (int) get_post_meta( $next, '_menu_item_menu_item_parent', true ) ) {
			$above[ $next ] = true;
		}
		if ( isset( $above[ $this->old['id'] ?? 0 ] ) ) {
			throw new Refusal( 'respira_invalid_args', 'A menu item cannot be its own ancestor.' );
		}
		return $id;
	}

	/** @return array<int, int> The new positions of the items that make room. */
	private function displaced(): array {
		$from   = $this->old['position'] ?? PHP_INT_MAX;
		$to     = $this->given['position'] ?? $from;
		$others = array_diff_key( $this->positions, array( $this->old['id'] ?? 0 => true ) );
		if ( $from === $to || ! in_array( $to, $others, true ) ) {
			return array();
		}
		if ( $from < $to ) {
			$passed = array_filter( $others, static fn( int $position ): bool => $position > $from && $position <= $to );
			return array_map( static fn( int $position ): int => $position - 1, $passed );
		}
		$moved = array();
		$taken = $to;
		foreach ( $others as $id => $position ) {
			if ( $position >= $to && $position <= $taken ) {
				$moved[ $id ] = ++$taken;
			}
		}
		return $moved;
	}

	private function changes(): array {
		$id      = $this->old['id'] ?? 0;
		$shown   = array_diff_key( $this->given, array( 'type' => true ) );
		$fields  = Plan::pairs( $this->old, $id ? $shown : array_filter( $shown ), self::LABELS );
		$changes = array(
			$id
				? Changes::updated( ObjectId::of( 'post', $id ), $fields, Labels::named( "Menu item $id", $this->old['title'] ) )
				: Changes::created( 'post', Labels::named( 'New menu item', $this->given['title'] ), $fields ),
		);
		foreach ( $this->displaced() as $other => $position ) {
			$order     = array( 'order' => array( $this->positions[ $other ], $position ) );
			$changes[] = Changes::updated( ObjectId::of( 'post', $other ), $order );
		}
		return $changes;
	}

	private function apply( StepContext $context ): array {
		foreach ( $this->displaced() as $other => $position ) {
			Baseline::row( 'posts', $other, array( 'menu_order' => $this->positions[ $other ] ) );
			$GLOBALS['wpdb']->update( $GLOBALS['wpdb']->posts, array( 'menu_order' => $position ), array( 'ID' => $other ) );
			clean_post_cache( $other );
		}
		$id     = Refusal::unless_error( wp_update_nav_menu_item( $this->menu_id, $this->old['id'] ?? 0, wp_slash( $this->data() ) ) );
		$result = MenuItems::get( $id );
		Writes::note_differences( $context, Writes::pick( $this->given, array( 'title', 'description' ) ), $result );
		return $result;
	}

	/** WordPress empties every field that it is not given. */
	private function data(): array {
		$post = $this->old ? get_post( $this->old['id'] ) : null;
		$item = $this->given + $this->old;
		$data = array(
			'title'       => $this->given['title'] ?? $post->post_title,
			'description' => $this->given['description'] ?? $post->post_content ?? '',
			'attr-title'  => isset( $this->given['attr_title'] ) ? Html::escape_name( $this->given['attr_title'] ) : $post->post_excerpt ?? '',
			'type'        => $item['type'] ?? 'custom',
			'object'      => $item['object_type'] ?? 'custom',
			'object-id'   => $item['object_id'] ?? 0,
			'url'         => $item['url'] ?? '',
			'parent-id'   => $item['parent'] ?? 0,
			// wp-admin leaves a first item at 0, which here would mean last.
			'position'    => $item['position'] ?: -1,
			'target'      => $item['target'] ?? '',
			'classes'     => $item['classes'] ?? '',
			'xfn'         => $post ? (string) get_post_meta( $post->ID, '_menu_item_xfn', true ) : '',
			'status'      => $post->post_status ?? 'publish',
			'post-date'   => $post->post_date ?? '',
		);
		return array_combine( preg_filter( '/^/', 'menu-item-', array_keys( $data ) ), $data );
	}
}
