<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Themes\Navigation;

use RespiraTui\Support\Blocks\Block;
use RespiraTui\Support\Blocks\BlockTree;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use WP_Post;

/** The links in a navigation's markup. Each edit gives new markup, in which the other blocks keep their bytes. */
final class Items {
	/** @var Item[] In the order of the page. */
	public array $all = array();
	public BlockTree $tree;
	/** @var Block[] The blocks that list the published pages by themselves. */
	public array $page_lists = array();

	public function __construct( string $markup ) {
		$this->tree = new BlockTree( $markup );
		$this->collect( $this->tree->root, null );
	}

	/** The attributes with which the editor links to a post. */
	public static function link_to( WP_Post $post ): array {
		return array( 'type' => $post->post_type, 'id' => $post->ID, 'url' => (string) get_permalink( $post ), 'kind' => 'post-type' );
	}

	/** An item with others inside is a submenu. */
	public static function markup( array $attributes, string $inside = '', string $name = 'navigation-link' ): string {
		$name    = '' === trim( $inside ) ? $name : 'navigation-submenu';
		$opening = "<!-- wp:$name " . serialize_block_attributes( $attributes );
		return '' === trim( $inside ) ? "$opening /-->" : "$opening -->$inside<!-- /wp:$name -->";
	}

	public function has_page_list(): bool {
		return (bool) $this->page_lists;
	}

	/** With a link for each page that a page list shows now. */
	public function spelled_out(): self {
		$pages = array();
		foreach ( $this->page_lists ? get_pages( array( 'sort_column' => 'menu_order,post_title' ) ) : array() as $page ) {
			$pages[ $page->post_parent ][] = $page;
		}
		return $this->with_page_lists( static fn( Block $list ): string => self::links( $pages, (int) ( json_decode( $list->json )->parentPageID ?? 0 ) ) );
	}

	public function without_page_list(): self {
		return $this->with_page_lists( static fn(): string => '' );
	}

	/** @return string[] As visitors see them. */
	public function labels(): array {
		return array_map( static fn( Item $item ): string => $item->label(), $this->spelled_out()->all );
	}

	/** @return Item[] */
	public function labelled( string $label ): array {
		$same = '/^\s*' . preg_quote( trim( $label ), '/' ) . '\s*$/iuD';
		return array_values( array_filter( $this->all, static fn( Item $item ): bool => (bool) preg_match( $same, $item->label() ) ) );
	}

	/** @param Item[] $items Those that have the label. */
	public function only_one( array $items, string $label ): Item {
		if ( ! $items ) {
			$hint = Suggest::hint( $label, $this->labels() );
			$data = array( 'missing' => self::name( $label ) );
			throw new Refusal( 'respira_navigation_item_not_found', "The navigation has no item \"$label\".", 404, $hint, $data );
		}
		if ( count( $items ) > 1 ) {
			$listed = implode( '; ', array_map( static fn( Item $item ): string => $item->describe(), array_slice( $items, 0, 10 ) ) );
			throw new Refusal( 'respira_ambiguous_match', "More than one item of the navigation matches \"$label\": $listed.", 409 );
		}
		return reset( $items );
	}

	/** What a preview calls an item that an earlier step would add. */
	public static function name( string $label ): string {
		return 'navigation item ' . strtolower( trim( $label ) );
	}

	/** The markup inside an item. */
	public function inside( Item $item ): string {
		return substr( $this->tree->text, $item->block->inner_start, $item->block->inner_end - $item->block->inner_start );
	}

	/** An item that is taken out takes the blank lines before it along. A submenu that is left empty would still show its arrow. */
	public function without( Item $item ): string {
		$parent = $item->parent;
		if ( $parent && 1 === count( $parent->block->children ) ) {
			return $this->replacing( $parent->block, self::markup( $parent->attributes ) );
		}
		return rtrim( substr( $this->tree->text, 0, $item->block->start ) ) . substr( $this->tree->text, $item->block->end );
	}

	public function replacing( Block $block, string $markup ): string {
		return substr_replace( $this->tree->text, $markup, $block->start, $block->end - $block->start );
	}

	/** @param ?int $position Null for after the last link. */
	public function inserting( string $markup, ?Item $parent, ?int $position ): string {
		if ( $parent && ! $parent->block->children ) {
			$attributes = $parent->attributes + array( 'label' => $parent->label(), 'url' => $parent->url() );
			return $this->replacing( $parent->block, self::markup( $attributes, "\n$markup\n" ) );
		}
		$holder   = $parent ? $parent->block : $this->tree->root;
		$is_link  = static fn( Block $block ): bool => in_array( $block->name, array( ...Item::BLOCKS, 'core/page-list' ), true );
		$siblings = array_values( array_filter( $holder->children, $is_link ) );
		$next     = $position ? $siblings[ $position - 1 ] ?? null : null;
		if ( $next ) {
			return substr_replace( $this->tree->text, "$markup\n\n", $next->start, 0 );
		}
		return substr_replace( $this->tree->text, ( $siblings ? "\n\n" : '' ) . $markup, $siblings ? end( $siblings )->end : $holder->inner_start, 0 );
	}

	private function collect( Block $holder, ?Item $parent ): void {
		$position = 0;
		foreach ( $holder->children as $block ) {
			if ( 'core/page-list' === $block->name ) {
				$this->page_lists[] = $block;
			} elseif ( in_array( $block->name, Item::BLOCKS, true ) ) {
				$this->all[] = new Item( $block, $parent, ++$position );
				$this->collect( $block, end( $this->all ) );
			}
		}
	}

	/** @param callable(Block): string $markup */
	private function with_page_lists( callable $markup ): self {
		$text = $this->tree->text;
		foreach ( array_reverse( $this->page_lists ) as $list ) {
			$text = substr_replace( $text, $markup( $list ), $list->start, $list->end - $list->start );
		}
		return $this->page_lists ? new self( $text ) : $this;
	}

	/** @param array<int, WP_Post[]> $pages By parent. */
	private static function links( array $pages, int $parent ): string {
		$link = static function ( WP_Post $page ) use ( $pages ): string {
			$label = '' === $page->post_title ? __( '(no title)' ) : $page->post_title;
			return self::markup( compact( 'label' ) + self::link_to( $page ), "\n" . self::links( $pages, $page->ID ) . "\n" );
		};
		return implode( "\n\n", array_map( $link, $pages[ $parent ] ?? array() ) );
	}
}
