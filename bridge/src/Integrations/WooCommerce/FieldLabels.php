<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\WooCommerce;

use RespiraTui\Model\PluginData;

/** People's words for the fields of products and coupons, the same in a preview and in a diff. */
final class FieldLabels {
	/** By meta key: the tools' name for it, its label, and what WooCommerce stores where nobody has set it. */
	private const META = array(
		'_sku'                       => array( 'sku', 'SKU' ),
		'_global_unique_id'          => array( 'global_unique_id', 'GTIN' ),
		'_regular_price'             => array( 'regular_price', 'regular price' ),
		'_sale_price'                => array( 'sale_price', 'sale price' ),
		'_price'                     => array( 'price', 'price' ),
		'_sale_price_dates_from'     => array( 'date_on_sale_from', 'sale start' ),
		'_sale_price_dates_to'       => array( 'date_on_sale_to', 'sale end' ),
		'_manage_stock'              => array( 'manage_stock', 'track stock', 'no' ),
		'_stock'                     => array( 'stock_quantity', 'stock' ),
		'_stock_status'              => array( 'stock_status', 'stock status', 'instock' ),
		'_backorders'                => array( 'backorders', 'backorders', 'no' ),
		'_weight'                    => array( 'weight', 'weight' ),
		'_virtual'                   => array( 'virtual', 'virtual', 'no' ),
		'_downloadable'              => array( 'downloadable', 'downloadable', 'no' ),
		'_download_limit'            => array( 'download_limit', 'download limit', '-1' ),
		'_download_expiry'           => array( 'download_expiry', 'download expiry', '-1' ),
		'_sold_individually'         => array( 'sold_individually', 'sold individually', 'no' ),
		'_tax_status'                => array( 'tax_status', 'tax status', 'taxable' ),
		'_tax_class'                 => array( 'tax_class', 'tax class', 'parent' ),
		'_product_image_gallery'     => array( 'gallery_image_ids', 'gallery' ),
		'_product_attributes'        => array( 'attributes', 'attributes' ),
		'_variation_description'     => array( 'variation_description', 'description' ),
		'total_sales'                => array( 'total_sales', 'sales', '0' ),
		'_wc_average_rating'         => array( 'average_rating', 'rating', '0' ),
		'_wc_review_count'           => array( 'review_count', 'reviews', '0' ),
		'discount_type'              => array( 'discount_type', 'discount type' ),
		'coupon_amount'              => array( 'amount', 'amount' ),
		'date_expires'               => array( 'date_expires', 'expiry' ),
		'usage_count'                => array( 'usage_count', 'uses', '0' ),
		'usage_limit'                => array( 'usage_limit', 'usage limit', '0' ),
		'usage_limit_per_user'       => array( 'usage_limit_per_user', 'usage limit for each customer', '0' ),
		'limit_usage_to_x_items'     => array( 'limit_usage_to_x_items', 'item limit', '0' ),
		'minimum_amount'             => array( 'minimum_amount', 'minimum spend' ),
		'maximum_amount'             => array( 'maximum_amount', 'maximum spend' ),
		'individual_use'             => array( 'individual_use', 'individual use', 'no' ),
		'free_shipping'              => array( 'free_shipping', 'free shipping', 'no' ),
		'exclude_sale_items'         => array( 'exclude_sale_items', 'exclude sale items', 'no' ),
		'product_ids'                => array( 'product_ids', 'products' ),
		'exclude_product_ids'        => array( 'excluded_product_ids', 'excluded products' ),
		'product_categories'         => array( 'product_categories', 'categories' ),
		'exclude_product_categories' => array( 'excluded_product_categories', 'excluded categories' ),
	);
	private const OTHERS = array(
		'short_description'  => 'short description',
		'image_id'           => 'featured image',
		'catalog_visibility' => 'catalog visibility',
	);

	public static function declare_in( PluginData $data ): void {
		foreach ( self::META as $key => $field ) {
			$data->label( $key, $field[1], $field[2] ?? null );
		}
		$data->timestamps( '_sale_price_dates_from', '_sale_price_dates_to', 'date_expires' );
	}

	/** @return array<string, string> By the tools' names. */
	public static function of_arguments(): array {
		return array_column( self::META, 1, 0 ) + self::OTHERS;
	}
}
