<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Themes\Navigation;

use RespiraTui\CoreTools\Menus\MenuLink;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\KnowsLanguages;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;

/** Adds, updates or takes out one item of a navigation. */
final class ItemWrite {
	private array $args;
	private string $label;
	/** The attributes that say where it leads. */
	private array $link;

	private function __construct( array $args, array $link ) {
		$this->args  = $args;
		$this->label = Html::to_text( trim( $args['label'] ) );
		$this->link  = $link;
	}

	public static function plan_upsert( Navigation $navigation, array $args, StepContext $context ): Plan {
		$same = $context->unknown_args() ? null : self::as_read( $navigation, $args );
		$args = Writes::with_typed_title( $args, 'label', null );
		if ( '' === Html::to_text( trim( $args['label'] ) ) ) {
			throw new Refusal( 'respira_invalid_args', 'An item needs a "label".' );
		}
		if ( $same ) {
			$plan = $navigation->plan( $navigation->items()->tree->text, array(), $same->result() + array( 'created' => false, 'updated' => false ) );
		} elseif ( $context->unknown_args() ) {
			$change = Plan::change( 'step:new', 'Navigation item', 'updated', array( 'label' => array( null, $args['label'] ) ) );
			$plan   = new Plan( static fn(): array => array(), static fn(): array => array( $change ) );
		} else {
			$plan = ( new self( $args, self::link( $args, $context ) ) )->plan( $navigation, $context );
		}
		$plan->provides = array( Items::name( Html::to_text( $args['label'] ) ) );
		return $plan;
	}

	public static function plan_delete( Navigation $navigation, array $args, StepContext $context ): Plan {
		$stored = self::items_of( $navigation );
		$items  = $stored->labelled( $args['label'] ) ? $stored : $stored->spelled_out();
		$parent = self::parent( $items, $args );
		$found  = $items->labelled( $args['label'] );
		$item   = $items->only_one( isset( $args['parent'] ) ? self::under( $parent, $found ) : $found, $args['label'] );
		if ( $item->block->children ) {
			throw new Refusal( 'respira_invalid_args', "\"{$item->label()}\" has items under it.", 400, 'Move or delete those first.' );
		}
		if ( ! has_blocks( $items->without( $item ) ) ) {
			throw new Refusal( 'respira_invalid_args', 'That is the last item, and WordPress can show every page in place of an empty navigation.' );
		}
		self::check_page_list( $stored, $items, $args, $context );
		return $navigation->plan( $items->without( $item ), array( "item {$item->label()}" => array( $item->describe(), null ) ), $item->result() );
	}

	/** The item whose every field the arguments repeat. It stays as it is, even with a label or an address that a new one could not have. */
	private static function as_read( Navigation $navigation, array $args ): ?Item {
		foreach ( empty( $args['replace_page_list'] ) && isset( $args['url'], $args['page_id'] ) ? $navigation->items()->all : array() as $item ) {
			if ( ! array_diff_assoc( array_intersect_key( $args, $item->result() ), $item->result() ) ) {
				return $item;
			}
		}
		return null;
	}

	private function plan( Navigation $navigation, StepContext $context ): Plan {
		$stored = self::items_of( $navigation );
		$shown  = empty( $this->args['replace_page_list'] ) ? $stored->spelled_out() : $stored->without_page_list();
		$old    = $this->match( $shown );
		$edited = $old && ! empty( $this->args['keep_existing'] ) ? $shown : new Items( $this->edit( $shown ) );
		$new    = $edited === $shown ? $old : $this->match( $edited );
		// A page list stays wherever it gives the same header.
		$kept = $stored->has_page_list() && $edited->tree->text !== $shown->tree->text ? $this->beside_page_list( $stored, $edited ) : null;
		$kept = $stored->spelled_out()->tree->text === $edited->tree->text ? $stored : $kept ?? $edited;
		self::check_page_list( $stored, $kept, $this->args, $context );

		$fields = array( "item {$new->label()}" => array( $old ? $old->describe() : null, $new->describe() ) );
		$marks  = array( 'created' => ! $old, 'updated' => $old && $kept !== $stored );
		return $navigation->plan( $kept->tree->text, $fields, $new->result() + $marks );
	}

	/** The same edit with the page list left in, if visitors would see the same. A draft would show twice once it is published. */
	private function beside_page_list( Items $stored, Items $wanted ): ?Items {
		$has_parent = '' === ( $this->args['parent'] ?? '' ) || $stored->labelled( $this->args['parent'] );
		if ( ! $has_parent || 'page' === ( $this->link['type'] ?? '' ) || ! empty( $this->args['replace_page_list'] ) ) {
			return null;
		}
		$edited  = new Items( $this->edit( $stored ) );
		$outline = static fn( Items $items ): array => array_map( static fn( Item $item ): string => $item->describe(), $items->all );
		return $outline( $edited->spelled_out() ) === $outline( $wanted ) ? $edited : null;
	}

	private function edit( Items $items ): string {
		$old    = $this->match( $items );
		$parent = isset( $this->args['parent'] ) ? self::parent( $items, $this->args ) : $old->parent ?? null;
		$markup = $old ? $this->updated( $items, $old ) : Items::markup( array( 'label' => trim( $this->args['label'] ) ) + $this->link );
		if ( ! $old ) {
			return $items->inserting( $markup, $parent, $this->args['position'] ?? null );
		}
		$position = min( $this->args['position'] ?? $old->position, count( self::under( $parent, $items->all ) ) );
		if ( $parent === $old->parent && $position === $old->position ) {
			return $items->replacing( $old->block, $markup );
		}
		// Taking it out moves every later offset, so the parent is found again by its place among the items that stay.
		$staying = array_values( array_filter( $items->all, static fn( Item $item ): bool => ! $item->is_within( $old ) ) );
		$rest    = new Items( $items->without( $old ) );
		return $rest->inserting( $markup, $parent ? $rest->all[ array_search( $parent, $staying, true ) ] : null, $this->args['position'] ?? null );
	}

	/** Its other attributes, such as opening in a new tab, stay. */
	private function updated( Items $items, Item $old ): string {
		$attributes = $old->attributes;
		$is_same    = $old->leads_to( $this->link ) || $old->url() === $this->link['url'];
		if ( ! $is_same ) {
			// The editor binds the address to the post that the item led to.
			$attributes = array_diff_key( $attributes, array_flip( array( 'type', 'id', 'metadata' ) ) );
		}
		if ( ! $is_same || ( isset( $this->link['id'] ) && ! $old->is_home() ) ) {
			$attributes = array_replace( $attributes, $this->link );
		}
		if ( $old->label() !== $this->label || false !== strpos( $this->args['label'], '<' ) ) {
			$attributes['label'] = trim( $this->args['label'] );
		}
		$name = $is_same ? $old->block->short_name() : 'navigation-link';
		return $attributes === $old->attributes ? $items->tree->source( $old->block ) : Items::markup( $attributes, $items->inside( $old ), $name );
	}

	/** The item that leads to the same place, or else the one with the same label under the same parent. */
	private function match( Items $items ): ?Item {
		$parent = self::parent( $items, $this->args );
		// A page often heads a submenu and is also its first item.
		$found = array_filter( $items->all, fn( Item $item ): bool => $item->leads_to( $this->link ) && ! ( $parent && $parent->is_within( $item ) ) );
		$found = self::under( $parent, $found ) ?: $found;
		$named = $items->labelled( $this->label );
		$found = array_filter( $found, static fn( Item $item ): bool => in_array( $item, $named, true ) ) ?: $found ?: self::under( $parent, $named );
		return $found ? $items->only_one( $found, $this->label ) : null;
	}

	private static function parent( Items $items, array $args ): ?Item {
		if ( '' === trim( $args['parent'] ?? '' ) ) {
			return null;
		}
		// A submenu's first item often has its label.
		$found = $items->labelled( $args['parent'] );
		$outer = array_filter( $found, static fn( Item $item ): bool => ! in_array( $item->parent, $found, true ) );
		return $items->only_one( $outer, $args['parent'] );
	}

	/**
	 * @param Item[] $items
	 * @return Item[]
	 */
	private static function under( ?Item $parent, array $items ): array {
		return array_filter( $items, static fn( Item $item ): bool => $item->parent === $parent );
	}

	private static function link( array $args, StepContext $context ): array {
		if ( empty( $args['page_id'] ) === ( '' === trim( $args['url'] ?? '' ) ) && ! self::names_one_page( $args ) ) {
			throw new Refusal( 'respira_invalid_args', 'An item needs either a "page_id" or a "url".', 400, 'For a heading that leads nowhere, the url is #.' );
		}
		if ( empty( $args['page_id'] ) && preg_match( '~^[^.:/?#]+(/|$)~', trim( $args['url'] ) ) ) {
			throw new Refusal( 'respira_invalid_args', "WordPress would take \"{$args['url']}\" for a site's name.", 400, 'Begin it with / or https://.' );
		}
		if ( empty( $args['page_id'] ) ) {
			return array( 'url' => MenuLink::from( array( 'url' => $args['url'] ) )['url'], 'kind' => 'custom' );
		}
		$post = get_post( MenuLink::from( array( 'object_id' => $args['page_id'] ) )['object_id'] );
		if ( 'trash' === $post->post_status || ! is_post_type_viewable( $post->post_type ) ) {
			throw new Refusal( 'respira_invalid_args', "Visitors cannot open $post->post_type $post->ID: it is in the trash, or has no page of its own." );
		}
		if ( 'publish' !== $post->post_status ) {
			$context->note( "Visitors will not see this item until $post->post_type $post->ID is published." );
		}
		return Items::link_to( $post );
	}

	/** An item that was read has both. */
	private static function names_one_page( array $args ): bool {
		return ! empty( $args['page_id'] ) && get_permalink( $args['page_id'] ) === $args['url'];
	}

	private static function items_of( Navigation $navigation ): Items {
		$items = $navigation->items();
		if ( '' !== $items->tree->fault ) {
			throw new Refusal( 'respira_invalid_blocks', "The navigation's markup is broken. {$items->tree->fault}", 400, 'Repair it in the Site Editor.' );
		}
		return $items;
	}

	private static function check_page_list( Items $before, Items $after, array $args, StepContext $context ): void {
		if ( ! $before->has_page_list() || $after->has_page_list() ) {
			return;
		}
		$languages = empty( $args['replace_page_list'] ) ? self::listed_languages( $before ) : array();
		if ( count( $languages ) > 1 ) {
			$message = 'The navigation lists the pages of each visitor\'s language by itself. This change needs fixed links, '
				. 'which would show the pages of all languages (' . implode( ', ', $languages ) . ') to everyone.';
			$hint    = 'Change the page\'s own title, parent, order or status. For one set of links in all languages, add them with replace_page_list.';
			throw new Refusal( 'respira_invalid_args', $message, 400, $hint );
		}
		$context->note( 'The navigation listed every published page by itself. It now has fixed links, so new pages must be added to it.' );
	}

	/** @return string[] Those of the pages that its page lists show. */
	private static function listed_languages( Items $items ): array {
		$listed    = new Items( implode( '', array_map( array( $items->tree, 'source' ), $items->page_lists ) ) );
		$languages = array();
		foreach ( Integrations::offering( KnowsLanguages::class ) as $plugin ) {
			foreach ( $listed->spelled_out()->all as $item ) {
				$languages[] = $plugin->language_of( $item->post_id() );
			}
		}
		sort( $languages );
		return array_unique( array_filter( $languages ) );
	}
}
