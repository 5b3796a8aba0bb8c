<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\References;

use RespiraTui\CoreTools\RawMeta;
use RespiraTui\Support\Html;

/**
 * What names a post or a term on every site that has it: its `type` and `path`, or a `meta` value such as a SKU. A draft without a slug goes
 * by its `title`, and `terms`, such as a language, tell two with one path apart.
 */
final class Identity {
	private const DEEPEST = 50;

	private SessionRows $rows;
	private int $side;

	public function __construct( SessionRows $rows, int $side = SessionRows::BEFORE ) {
		$this->rows = $rows;
		$this->side = $side;
	}

	/** Null where there is no such object. */
	public function of( string $kind, int $id ): ?array {
		$columns = $this->rows->columns( $kind, $id, $this->side );
		$type    = $columns['post_type'] ?? $columns['taxonomy'] ?? null;
		if ( null === $type || 'revision' === $type ) {
			return null;
		}
		$identity = array( 'kind' => $kind, 'type' => $type, 'path' => $this->path( $kind, $id ) );
		if ( '' === ( $columns['post_name'] ?? null ) && 'nav_menu_item' !== $type && ! isset( Rules::get()->named_by_meta[ $type ] ) ) {
			$identity['title'] = $columns['post_title'];
		}
		foreach ( 'post' === $kind ? array_keys( Rules::get()->identifying_meta[ $type ] ?? array() ) : array() as $key ) {
			$identity += array_filter( array( 'meta' => array_filter( array( $key => $this->rows->meta( $kind, $id, $key, $this->side ) ), 'strlen' ) ) );
		}
		$taxonomies = array_intersect( Rules::get()->identifying_taxonomies, get_object_taxonomies( 'post' === $kind ? $type : 'term' ) );
		foreach ( $taxonomies as $taxonomy ) {
			foreach ( $this->rows->terms( $kind, $id, $taxonomy, $this->side ) as $term ) {
				$identity['terms'][ $taxonomy ] = $this->rows->columns( 'term', $term, $this->side )['slug'] ?? '';
			}
		}
		return $identity;
	}

	/** In people's words, as in: the page "about/team". */
	public static function describe( array $identity ): string {
		$type  = $identity['type'] ?? '';
		$noun  = strtr( preg_replace( '/^(wp|nav)_/', '', $type ?: $identity['kind'] ), '_', ' ' );
		$key   = key( $identity['meta'] ?? array() );
		$slugs = array_map( array( Rules::get(), 'shown_path' ), array_keys( $identity['terms'] ?? array() ), $identity['terms'] ?? array() );
		$terms = $slugs ? ' (' . implode( ', ', $slugs ) . ')' : '';
		if ( null !== $key ) {
			return "$noun with the " . ( Rules::get()->identifying_meta[ $type ][ $key ] ?? $key ) . " \"{$identity['meta'][ $key ]}\"";
		}
		$name = isset( $identity['title'] ) ? Html::to_text( $identity['title'] ) : rawurldecode( $identity['path'] );
		return ( isset( $identity['title'] ) ? 'draft ' : '' ) . "$noun \"$name\"$terms";
	}

	private function path( string $kind, int $id ): string {
		$segments = array();
		while ( $id && count( $segments ) < self::DEEPEST ) {
			$columns = $this->rows->columns( $kind, $id, $this->side );
			$type    = $columns['post_type'] ?? '';
			if ( ! $columns ) {
				break;
			}
			if ( 'nav_menu_item' === $type ) {
				$segments[] = $this->menu_segment( $id, $columns );
				$id         = (int) $this->rows->meta( 'post', $id, '_menu_item_menu_item_parent', $this->side );
			} else {
				$segments[] = isset( Rules::get()->named_by_meta[ $type ] ) ? $this->meta_segment( $id, $type ) : $columns['slug'] ?? $columns['post_name'];
				$id         = (int) ( $columns['parent'] ?? $columns['post_parent'] );
			}
		}
		return implode( '/', array_reverse( $segments ) );
	}

	private function meta_segment( int $id, string $type ): string {
		$keys = preg_grep( '/^' . preg_quote( Rules::get()->named_by_meta[ $type ], '/' ) . '/', array_keys( RawMeta::of( 'post', $id ) ) );
		sort( $keys );
		return implode( ',', array_map( fn( string $key ): string => rawurlencode( $this->rows->meta( 'post', $id, $key, $this->side ) ), $keys ) );
	}

	/** A menu item's slug is often its id. So it goes by the slug of what it leads to, and a custom link by its label. */
	private function menu_segment( int $id, array $columns ): string {
		$meta   = fn( string $name ): string => $this->rows->meta( 'post', $id, "_menu_item_$name", $this->side );
		$kind   = array( 'post_type' => 'post', 'taxonomy' => 'term' )[ $meta( 'type' ) ] ?? null;
		$linked = $kind ? $this->rows->columns( $kind, (int) $meta( 'object_id' ), $this->side ) : array();
		return ( $linked['slug'] ?? $linked['post_name'] ?? '' ) ?: sanitize_title( $linked['post_title'] ?? $columns['post_title'] ?: $meta( 'object' ) );
	}
}
