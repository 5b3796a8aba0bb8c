<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Themes\Navigation;

use RespiraTui\CoreTools\Themes\SiteTemplate;
use RespiraTui\Support\Blocks\Block;
use RespiraTui\Support\Blocks\BlockTree;
use RespiraTui\Support\Refusal;

/** Finds the navigations that a template shows, through its parts and synced patterns. Unless one is named, that is the front page's header. */
final class Header {
	/** @var array<string, array<string, Navigation>> By area, and by where their items are kept. */
	private array $found = array();

	/** @param ?int $nth From 1. */
	public static function navigation( ?string $template, ?int $nth ): Navigation {
		if ( null === $template && ! wp_is_block_theme() ) {
			$message = wp_get_theme()->get( 'Name' ) . ' is a classic theme, whose header shows a menu and no navigation.';
			throw new Refusal( 'respira_navigation_not_found', $message, 404, 'Use respira_upsert_menu_item and respira_assign_menu_location.' );
		}
		$found = self::navigations( $template );
		$place = null === $template ? 'The header' : "\"$template\"";
		if ( null === $nth && count( $found ) > 1 ) {
			$named = static fn( Navigation $one, int $index ): string => ( $index + 1 ) . ': ' . implode( ', ', array_slice( $one->items()->labels(), 0, 4 ) );
			$hint  = 'Choose one with "nth". ' . implode( '; ', array_map( $named, $found, array_keys( $found ) ) ) . '.';
			throw new Refusal( 'respira_ambiguous_match', "$place has " . count( $found ) . ' navigations.', 409, $hint );
		}
		if ( ! isset( $found[ ( $nth ?? 1 ) - 1 ] ) ) {
			$count = $found ? 'only ' . count( $found ) : 'none';
			throw new Refusal( 'respira_navigation_not_found', "$place has no such navigation: it has $count.", 404, 'Add a Navigation block to it first.' );
		}
		return $found[ ( $nth ?? 1 ) - 1 ];
	}

	/** @return Navigation[] Two blocks that show the same items, as for phones and for wide screens, count once. */
	public static function navigations( ?string $template = null ): array {
		$start  = null === $template ? self::front_template() : SiteTemplate::get( $template );
		$header = new self();
		if ( $start ) {
			$header->search( $start, $start->content(), '', array() );
		}
		return array_values( $header->found['header'] ?? $header->found[''] ?? array() );
	}

	/** By WordPress's template hierarchy. */
	private static function front_template(): ?SiteTemplate {
		$page  = 'page' === get_option( 'show_on_front' ) && get_option( 'page_on_front' ) ? get_post( (int) get_option( 'page_on_front' ) ) : null;
		$slugs = $page ? array( get_page_template_slug( $page ), "page-$page->post_name", "page-$page->ID", 'page', 'singular' ) : array( 'home' );
		$slugs = array_values( array_filter( array( 'front-page', ...$slugs, 'index' ) ) );
		$found = wp_is_block_theme() ? SiteTemplate::query( 'template', array( 'slug__in' => $slugs ) ) : array();
		$found = array_column( array_reverse( $found ), null, 'slug' );
		$slug  = current( array_intersect( $slugs, array_keys( $found ) ) );
		return $slug ? new SiteTemplate( $found[ $slug ] ) : null;
	}

	/**
	 * @param SiteTemplate|int $holder What the markup is: a template, or a synced pattern's id.
	 * @param string[]         $within The markup around it. One that holds itself shows nothing there.
	 */
	private function search( $holder, string $markup, string $area, array $within ): void {
		if ( ! in_array( $markup, $within, true ) ) {
			$tree = new BlockTree( $markup );
			$this->search_block( $holder, $tree, $tree->root, $area, array( ...$within, $markup ) );
		}
	}

	/** @param SiteTemplate|int $holder */
	private function search_block( $holder, BlockTree $tree, Block $block, string $area, array $within ): void {
		$attributes = (array) json_decode( $block->json, true );
		$area       = $area ?: self::area( $attributes['tagName'] ?? '' );
		if ( 'core/navigation' === $block->name ) {
			$navigation = Navigation::of_block( $holder, $tree, $block );

			$this->found[ $area ][ $navigation->key() ] ??= $navigation;
			return;
		}
		if ( 'core/template-part' === $block->name && is_string( $attributes['slug'] ?? null ) ) {
			$parts = SiteTemplate::query( 'template_part', array( 'slug__in' => array( $attributes['slug'] ) ) );
			foreach ( array_slice( wp_list_filter( $parts, array( 'slug' => $attributes['slug'] ) ), 0, 1 ) as $template ) {
				$part = new SiteTemplate( $template );
				$this->search( $part, $part->content(), $area ?: self::area( $template->area ), $within );
			}
		} elseif ( 'core/block' === $block->name && ! empty( $attributes['ref'] ) && 'publish' === get_post_status( (int) $attributes['ref'] ) ) {
			$this->search( (int) $attributes['ref'], get_post( (int) $attributes['ref'] )->post_content, $area, $within );
		}
		foreach ( $block->children as $child ) {
			$this->search_block( $holder, $tree, $child, $area, $within );
		}
	}

	/** @param mixed $name A part's area, or a block's tag. */
	private static function area( $name ): string {
		return in_array( $name, array( 'header', 'footer' ), true ) ? $name : '';
	}
}
