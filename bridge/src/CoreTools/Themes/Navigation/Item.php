<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Themes\Navigation;

use RespiraTui\Support\Blocks\Block;
use RespiraTui\Support\Html;

/** One link of a navigation. */
final class Item {
	public const BLOCKS = array( 'core/navigation-link', 'core/navigation-submenu', 'core/home-link' );

	public Block $block;
	public array $attributes;
	public ?Item $parent;
	/** Among the items with the same parent, from 1. */
	public int $position;

	public function __construct( Block $block, ?Item $parent, int $position ) {
		$this->block      = $block;
		$this->attributes = (array) json_decode( $block->json );
		$this->parent     = $parent;
		$this->position   = $position;
	}

	public function label(): string {
		return Html::to_text( (string) ( $this->attributes['label'] ?? ( $this->is_home() ? __( 'Home' ) : '' ) ) );
	}

	public function url(): string {
		return $this->is_home() ? home_url( '/' ) : str_replace( '&amp;', '&', (string) ( $this->attributes['url'] ?? '' ) );
	}

	/** 0 unless it leads to a post of any type. */
	public function post_id(): int {
		$is_post = 'post-type' === ( $this->attributes['kind'] ?? '' ) || in_array( $this->attributes['type'] ?? '', array( 'post', 'page' ), true );
		return $is_post ? (int) ( $this->attributes['id'] ?? 0 ) : 0;
	}

	public function is_home(): bool {
		return 'core/home-link' === $this->block->name;
	}

	/** Headings all lead to #, which is no place. */
	public function leads_to( array $link ): bool {
		if ( isset( $link['id'] ) && $this->post_id() ) {
			return $this->post_id() === $link['id'];
		}
		$whole = static fn( string $url ): string => untrailingslashit( preg_match( '~^/(?!/)~', $url ) ? home_url( $url ) : $url );
		return ! in_array( $link['url'], array( '', '#' ), true ) && $whole( $link['url'] ) === $whole( $this->url() );
	}

	/** Whether it is the other item, or lies under it. */
	public function is_within( Item $other ): bool {
		return $this === $other || ( $this->parent && $this->parent->is_within( $other ) );
	}

	public function result(): array {
		return array(
			'label'    => $this->label(),
			'url'      => $this->url(),
			'page_id'  => $this->post_id(),
			'parent'   => $this->parent ? $this->parent->label() : '',
			'position' => $this->position,
		);
	}

	/** For a preview. */
	public function describe(): string {
		return "{$this->label()} ({$this->url()}), number $this->position" . ( $this->parent ? " under {$this->parent->label()}" : '' );
	}
}
