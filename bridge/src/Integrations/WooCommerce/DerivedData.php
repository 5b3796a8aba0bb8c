<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\WooCommerce;

use Automattic\WooCommerce\Internal\ProductAttributesLookup\LookupDataStore;
use RespiraTui\Storage\Db;
use WC_Cache_Helper;
use WC_Post_Data;
use WC_Product;
use WC_Product_Data_Store_CPT;
use WC_Product_Variable;

/** Brings prices, lookup tables, counts and caches in line with rows that were written raw. What is right already is not written. */
final class DerivedData {
	private const COUNTED = array( 'product_cat', 'product_tag', 'product_brand' );

	/** @param int[] $ids Of any type. Some may be gone. */
	public static function of_posts( array $ids ): void {
		global $wpdb;
		$posts    = $ids ? Db::rows( "SELECT ID, post_type, post_parent FROM $wpdb->posts WHERE ID IN " . Db::list( $ids ) ) : array();
		$of_type  = static fn( string $type ): array => array_filter( $posts, static fn( array $post ): bool => $type === $post['post_type'] );
		$gone     = array_diff( $ids, array_column( $posts, 'ID' ) );
		$variants = $of_type( 'product_variation' );
		// Parents come last, since their prices and stock status follow from their variations'.
		$products = array_merge( array_column( $variants, 'ID' ), array_column( $variants, 'post_parent' ), array_column( $of_type( 'product' ), 'ID' ) );
		$products = array_values( array_unique( array_map( 'intval', $products ) ) );

		array_map( array( self::class, 'forget' ), array_merge( $products, $gone ) );
		if ( $gone || $of_type( 'shop_coupon' ) ) {
			WC_Cache_Helper::invalidate_cache_group( 'coupons' );
		}
		if ( $gone ) {
			self::drop_lookups( $gone );
		}
		if ( $products ) {
			_prime_post_caches( $products );
			$attributes = self::attribute_lookup();
			foreach ( $products as $id ) {
				self::of_product( $id, $attributes );
			}
			WC_Post_Data::delete_product_query_transients();
			self::recount( Db::column( "SELECT DISTINCT term_taxonomy_id FROM $wpdb->term_relationships WHERE object_id IN " . Db::list( $products ) ) );
		}
	}

	/** @param int[] $ids Of any taxonomy. Some may be gone. */
	public static function of_terms( array $ids ): void {
		global $wpdb;
		$terms = $ids ? Db::rows( "SELECT term_taxonomy_id, taxonomy FROM $wpdb->term_taxonomy WHERE term_id IN " . Db::list( $ids ) ) : array();
		if ( count( $terms ) < count( $ids ) || in_array( 'product_cat', array_column( $terms, 'taxonomy' ), true ) ) {
			$categories = Db::column( "SELECT term_id FROM $wpdb->term_taxonomy WHERE taxonomy = 'product_cat'" );
			wp_cache_delete_multiple( preg_filter( '/^/', 'product-category-hierarchy-', array( 0, ...$categories ) ), 'product_cat' );
			delete_transient( 'wc_term_counts' );
			self::recount( array_column( $terms, 'term_taxonomy_id' ) );
		}
	}

	/** WooCommerce drops these only on its own hooks. With the old lookup row in the cache, it would not write the new one. */
	private static function forget( int $id ): void {
		wp_cache_delete( 'lookup_table', "object_$id" );
		WC_Cache_Helper::invalidate_cache_group( "object_$id" );
		WC_Cache_Helper::invalidate_cache_group( "product_$id" );
		delete_transient( "wc_product_children_$id" );
	}

	/** @param int[] $ids */
	private static function drop_lookups( array $ids ): void {
		global $wpdb;
		$wpdb->query( "DELETE FROM $wpdb->wc_product_meta_lookup WHERE product_id IN " . Db::list( $ids ) );
		$attributes = self::attribute_lookup();
		if ( $attributes ) {
			$wpdb->query( 'DELETE FROM ' . $attributes->get_lookup_table_name() . ' WHERE product_id IN ' . Db::list( $ids ) );
		}
		wc_delete_product_transients();
		WC_Post_Data::delete_product_query_transients();
	}

	private static function of_product( int $id, ?LookupDataStore $attributes ): void {
		$product = Products::load( $id );
		if ( ! $product ) {
			return;
		}
		if ( $product instanceof WC_Product_Variable ) {
			self::follow_variations( $product );
		} elseif ( $product->is_type( array( 'simple', 'external', 'variation' ) ) ) {
			self::follow_sale( $product );
		}
		self::refresh_lookup( $product );
		if ( $attributes && ! $product->is_type( 'variation' ) ) {
			$attributes->create_data_for_product( $product );
		}
		wc_delete_product_transients( $id );
		WC_Cache_Helper::invalidate_attribute_count( array_keys( $product->get_attributes() ) );
	}

	/** A sale may have begun or ended since the price was stored. An importer may have stored a price and no regular price. */
	private static function follow_sale( WC_Product $product ): void {
		$price = $product->is_on_sale( 'edit' ) ? $product->get_sale_price( 'edit' ) : $product->get_regular_price( 'edit' );
		if ( '' !== $price && ! Values::same_amount( $price, (string) get_post_meta( $product->get_id(), '_price', true ) ) ) {
			update_post_meta( $product->get_id(), '_price', $price );
		}
	}

	private static function follow_variations( WC_Product_Variable $product ): void {
		global $wpdb;
		$children = Db::list( array( 0, ...$product->get_visible_children() ) );
		$prices   = Db::column( "SELECT meta_value FROM $wpdb->postmeta WHERE meta_key = '_price' AND meta_value <> '' AND post_id IN $children" );
		$prices   = array_unique( $prices );
		sort( $prices, SORT_NUMERIC );
		$product->validate_props();
		if ( $product->get_changes() || get_post_meta( $product->get_id(), '_price' ) !== $prices ) {
			WC_Product_Variable::sync( $product );
		}
	}

	private static function refresh_lookup( WC_Product $product ): void {
		// Only recent versions have a public way to do this.
		$store = new class() extends WC_Product_Data_Store_CPT {
			public function refresh( int $id ): void {
				$this->update_lookup_table( $id, 'wc_product_meta_lookup' );
			}
		};
		$store->refresh( $product->get_id() );
	}

	private static function attribute_lookup(): ?LookupDataStore {
		$lookup = class_exists( LookupDataStore::class ) ? wc_get_container()->get( LookupDataStore::class ) : null;
		return $lookup && $lookup->check_lookup_table_exists() ? $lookup : null;
	}

	/**
	 * A category's count leaves out hidden products, and perhaps those that are out of stock.
	 *
	 * @param string[] $ids Of rows of term_taxonomy.
	 */
	private static function recount( array $ids ): void {
		global $wpdb;
		$where = 'taxonomy IN ' . Db::list( self::COUNTED ) . ' AND term_taxonomy_id IN ' . Db::list( array( 0, ...$ids ) );
		$terms = array();
		foreach ( Db::rows( "SELECT taxonomy, term_taxonomy_id FROM $wpdb->term_taxonomy WHERE $where" ) as $term ) {
			$terms[ $term['taxonomy'] ][] = $term['term_taxonomy_id'];
		}
		foreach ( array_filter( $terms, 'taxonomy_exists', ARRAY_FILTER_USE_KEY ) as $taxonomy => $some ) {
			wp_update_term_count( $some, $taxonomy );
		}
	}
}
