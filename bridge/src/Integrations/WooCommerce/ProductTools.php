<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\WooCommerce;

use RespiraTui\CoreTools\Paging;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Schema\Schema;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;

/** The tools for products and variations. */
final class ProductTools {
	public const SHARED = array( 'group' => 'WooCommerce', 'plain' => false, 'writes_options' => false );

	/** @return Tool[] */
	public static function tools(): array {
		$product = Products::schema();
		$shared  = self::SHARED + array( 'capability' => 'edit_products', 'result' => Writes::outcome_schema( $product ), 'defers_counts' => true );
		$terms   = array( 'aliases' => array( 'category_ids' => 'categories', 'tag_ids' => 'tags' ) );
		$fields  = ProductArgs::fields();
		$variant = ProductArgs::of_variation( $fields );
		$id      = ProductArgs::id( 'product', 'The product.' );
		$either  = ProductArgs::id( 'product', 'The product, or a variation.' );
		$specs   = array(
			array(
				'name'        => 'woocommerce_list_products',
				'label'       => 'List products',
				'description' => 'Products with their prices and stock, newest first.',
				'args'        => Schema::record( ProductList::args() ),
				'result'      => Paging::schema( 'products', $product ),
				'read'        => array( ProductList::class, 'products' ),
			),
			array(
				'name'        => 'woocommerce_get_product',
				'label'       => 'Read a product',
				'description' => 'One product or variation.',
				'args'        => Schema::record( $either, array( 'id' ) ),
				'result'      => $product,
				'read'        => static fn( array $args, StepContext $context ): array => Products::result( Products::get( $args['id'] ), $context ),
			),
			$terms + array(
				'name'        => 'woocommerce_create_product',
				'label'       => 'Create a product',
				'description' => 'Creates a product, as a draft unless a status is given.',
				'args'        => Schema::record( $fields + ProductArgs::type(), array( 'name' ) ),
				'overwrites'  => false,
				'plan'        => array( ProductWrite::class, 'create' ),
			),
			$terms + array(
				'name'        => 'woocommerce_update_product',
				'label'       => 'Update a product',
				'description' => 'Changes the given fields of a product or variation. Where none differs, nothing is saved.',
				'args'        => Schema::record( $either + $fields + Writes::overwrite_arg(), array( 'id' ) ),
				'plan'        => static fn( array $args, StepContext $context ): Plan => ProductWrite::update( $args['id'], $args, $context ),
			),
			$terms + array(
				'name'        => 'woocommerce_upsert_product',
				'label'       => 'Create or update a product',
				'description' => 'Updates the product or variation that has this SKU. If none has, it creates a product, which needs a name.',
				'args'        => Schema::record(
					Writes::pick( $fields, array( 'sku' ) ) + $fields + ProductArgs::type() + Writes::keep_existing_arg() + Writes::overwrite_arg(),
					array( 'sku' )
				),
				'plan'        => array( ProductWrite::class, 'upsert' ),
			),
			array(
				'name'        => 'woocommerce_duplicate_product',
				'label'       => 'Duplicate a product',
				'description' => 'Makes a draft copy of a product and its variations, with SKUs of their own.',
				'args'        => Schema::record( $id + Writes::pick( $fields, array( 'name' ) ), array( 'id' ) ),
				'overwrites'  => false,
				'plan'        => array( ProductCopy::class, 'plan' ),
			),
			array(
				'name'        => 'woocommerce_list_variations',
				'label'       => 'List variations',
				'description' => 'The variations of a variable product.',
				'args'        => Schema::record( $id + Paging::args(), array( 'id' ) ),
				'result'      => Paging::schema( 'variations', $product ),
				'read'        => array( ProductList::class, 'variations' ),
			),
			array(
				'name'        => 'woocommerce_create_variation',
				'label'       => 'Create a variation',
				'description' => 'Adds a variation to a variable product, from the options of its attributes.',
				'args'        => Schema::record( $id + $variant, array( 'id', 'attributes' ) ),
				'overwrites'  => false,
				'plan'        => array( ProductWrite::class, 'create_variation' ),
			),
			array(
				'name'        => 'woocommerce_update_variation',
				'label'       => 'Update a variation',
				'description' => 'Changes the given fields of a variation. Where none differs, nothing is saved.',
				'args'        => Schema::record( ProductArgs::id( 'product_variation', 'The variation.' ) + $variant + Writes::overwrite_arg(), array( 'id' ) ),
				'plan'        => static fn( array $args, StepContext $context ): Plan
					=> ProductWrite::update( $args['id'], $args, $context, array( 'product_variation' ) ),
			),
		);
		return Tool::several( $shared, $specs );
	}
}
