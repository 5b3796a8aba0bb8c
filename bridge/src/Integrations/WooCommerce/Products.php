<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\WooCommerce;

use Exception;
use RespiraTui\CoreTools\MetaIndex;
use RespiraTui\CoreTools\Posts\Duplicates;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Schema\Schema;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\StepContext;
use stdClass;
use WC_Post_Data;
use WC_Product;
use WC_Product_Factory;
use WP_Post;

/** Finds products and variations, and gives them as results. */
final class Products {
	/** The fields that a result has as WooCommerce's getters give them. */
	private const PLAIN = array(
		'parent_id', 'name', 'slug', 'status', 'sku', 'manage_stock', 'stock_quantity', 'stock_status', 'backorders', 'description',
		'short_description', 'featured', 'catalog_visibility', 'virtual', 'tax_class',
	);
	/** These take queries of their own. */
	private const COSTLY = array( 'link', 'attributes', 'variation_ids' );

	/** An object of our own, past WooCommerce's cache of them, so that a plan may set its fields. */
	public static function load( int $id ): ?WC_Product {
		$type = WC_Product_Factory::get_product_type( $id );
		try {
			$class = $type ? WC_Product_Factory::get_product_classname( $id, $type ) : null;
			return $class ? new $class( $id ) : null;
		} catch ( Exception $not_a_product ) {
			return null;
		}
	}

	/** @param string[] $types Post types. */
	public static function get( int $id, array $types = WooCommerce::PRODUCT_TYPES ): WC_Product {
		self::catch_up( $id );
		return self::editable( $id, $types );
	}

	/** Its price and stock status may lag behind its variations'. */
	public static function variable( int $id ): WC_Product {
		$product = self::editable( $id, array( 'product' ) );
		if ( ! $product->is_type( 'variable' ) ) {
			throw new Refusal( 'respira_invalid_args', "Product $id is {$product->get_type()}, and only a variable one has variations." );
		}
		return $product;
	}

	/** @param string[] $types */
	private static function editable( int $id, array $types ): WC_Product {
		self::post( $id, $types );
		// WooCommerce would ask for each taxonomy's terms apart.
		update_object_term_cache( array( $id ), get_post_type( $id ) );
		$product = self::load( $id );
		if ( ! $product ) {
			throw new Refusal( 'respira_post_not_found', "WooCommerce cannot load product $id.", 404 );
		}
		return $product;
	}

	/**
	 * The post of a product that the user may edit.
	 *
	 * @param string[] $types
	 */
	public static function post( int $id, array $types = WooCommerce::PRODUCT_TYPES ): WP_Post {
		$post = $id > 0 ? get_post( $id ) : null;
		if ( ! $post || ! in_array( $post->post_type, $types, true ) ) {
			$noun = 'product' === $types[0] ? 'product' : 'variation';
			throw new Refusal( 'respira_post_not_found', "There is no $noun with the id $id.", 404, $post ? "$id is of the type \"$post->post_type\"." : '' );
		}
		Refusal::unless_allowed( "edit product $id", 'edit_post', 'product' === $post->post_type ? $id : $post->post_parent );
		return $post;
	}

	/** WooCommerce updates a variable product from its variations once, as the request ends. A step that reads it cannot wait. */
	private static function catch_up( int $id ): void {
		$waiting = $GLOBALS['wc_deferred_product_sync'] ?? array();
		if ( in_array( $id, $waiting, true ) ) {
			$GLOBALS['wc_deferred_product_sync'] = array_diff( $waiting, array( $id ) );
			WC_Post_Data::deferred_product_sync( $id );
		}
	}

	/** By the meta, since the lookup table can lag after an import. Like WooCommerce, it ignores case. */
	public static function id_by_sku( string $sku ): ?int {
		global $wpdb;
		$where = MetaIndex::condition( 'post', '_sku', array( $sku ) ) . ' AND meta_value = ' . Db::quote( $sku );
		$where = "$where AND post_type IN " . Db::list( WooCommerce::PRODUCT_TYPES ) . " AND post_status NOT IN ('trash', 'auto-draft')";
		$ids   = array_unique( Db::column( "SELECT ID FROM $wpdb->postmeta JOIN $wpdb->posts ON ID = post_id WHERE $where" ) );
		// A draft copy must not be taken for its original.
		$is_original = static fn( string $id ): bool => ! in_array( (string) Duplicates::original_of( (int) $id ), $ids, true );
		return Writes::single_match( count( $ids ) > 1 ? array_filter( $ids, $is_original ) : $ids, "product has the SKU \"$sku\"" );
	}

	/** All but the costly fields. */
	public static function fields( WC_Product $product ): array {
		$fields = array( 'id' => $product->get_id(), 'type' => $product->get_type() );
		foreach ( self::PLAIN as $name ) {
			$fields[ $name ] = $product->{"get_$name"}( 'edit' );
		}
		foreach ( array( 'price', 'regular_price', 'sale_price', 'weight' ) as $name ) {
			$fields[ $name ] = (string) $product->{"get_$name"}( 'edit' );
		}
		foreach ( array( 'category_ids', 'tag_ids', 'gallery_image_ids' ) as $name ) {
			$fields[ $name ] = array_values( array_map( 'intval', $product->{"get_$name"}( 'edit' ) ) );
		}
		return $fields + array(
			'on_sale'           => $product->is_on_sale( 'edit' ),
			'date_on_sale_from' => Values::moment( $product->get_date_on_sale_from( 'edit' ) ),
			'date_on_sale_to'   => Values::moment( $product->get_date_on_sale_to( 'edit' ) ),
			'image_id'          => (int) $product->get_image_id( 'edit' ),
		);
	}

	public static function note_read( WP_Post $post ): void {
		Reads::post( $post, array( 'post_title', 'post_name', 'post_status', 'post_content', 'post_excerpt' ) );
		Reads::meta( 'post', $post->ID );
	}

	public static function result( WC_Product $product, StepContext $context ): array {
		self::note_read( get_post( $product->get_id() ) );
		$fields = self::fields( $product );
		Reads::terms_of( $product->get_id(), array( 'product_cat' => $fields['category_ids'], 'product_tag' => $fields['tag_ids'] ) );
		if ( $context->reads_only( array_merge( array_keys( $fields ), array( 'created', 'updated', 'total', 'products', 'variations' ) ) ) ) {
			return $fields;
		}
		$costly = array( $product->get_permalink(), (object) Attributes::of( $product ), $product->is_type( 'variable' ) ? $product->get_children() : array() );
		return $fields + array_combine( self::COSTLY, $costly );
	}

	public static function schema(): stdClass {
		$ids = static fn( string $description ): stdClass => Schema::list( Schema::integer(), $description );
		return Schema::record(
			array(
				'id'                 => Schema::integer( 'Its id.' ),
				'parent_id'          => Schema::integer( 'A variation\'s product; otherwise 0.' ),
				'type'               => Schema::text( 'Such as simple, variable or variation.' ),
				'name'               => Schema::text( 'Its name.', Schema::HTML ),
				'slug'               => Schema::text(),
				'status'             => Schema::text(),
				'link'               => Schema::text( 'Its address.' ),
				'sku'                => Schema::text(),
				'price'              => Schema::text( 'What it costs now; for a variable product, the lowest.' ),
				'regular_price'      => Schema::text( 'Empty where it has none.' ),
				'sale_price'         => Schema::text( 'Empty where it has none.' ),
				'on_sale'            => Schema::flag( 'Whether the sale price applies now.' ),
				'date_on_sale_from'  => Schema::text( 'In the site\'s time, or empty.' ),
				'date_on_sale_to'    => Schema::text( 'In the site\'s time, or empty.' ),
				'manage_stock'       => Schema::flag( 'Whether it has a stock quantity of its own.' ),
				'stock_quantity'     => Schema::of( array( 'number', 'null' ), 'Null where it has none.' ),
				'stock_status'       => Schema::text(),
				'backorders'         => Schema::text(),
				'description'        => Schema::text( '', Schema::HTML ),
				'short_description'  => Schema::text( '', Schema::HTML ),
				'category_ids'       => $ids( 'Its categories.' ),
				'tag_ids'            => $ids( 'Its tags.' ),
				'image_id'           => Schema::integer( 'Its main image, or 0.' ),
				'gallery_image_ids'  => $ids( 'Its other images.' ),
				'featured'           => Schema::flag(),
				'catalog_visibility' => Schema::text(),
				'weight'             => Schema::text(),
				'virtual'            => Schema::flag(),
				'tax_class'          => Schema::text(),
				'attributes'         => Schema::of( 'object', 'Each attribute\'s options; for a variation, the chosen one.' ),
				'variation_ids'      => $ids( 'A variable product\'s variations.' ),
			)
		);
	}
}
