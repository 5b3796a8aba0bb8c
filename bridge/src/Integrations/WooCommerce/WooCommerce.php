<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\WooCommerce;

use RespiraTui\CoreTools\References\Portable;
use RespiraTui\CoreTools\References\Rules;
use RespiraTui\CoreTools\Sheets\OffersSheets;
use RespiraTui\Model\Addon;
use RespiraTui\Model\BaseIntegration;
use RespiraTui\Model\HoldsReferences;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\OwnsFields;
use RespiraTui\Model\PluginData;
use RespiraTui\Model\RaisesEvents;
use RespiraTui\Model\RebuildsRows;

/** WooCommerce derives what a customer pays and sees from a product's meta as it saves, so its tools write through its own objects. */
final class WooCommerce extends BaseIntegration implements Addon, HoldsReferences, OffersSheets, OwnsFields, Portable, RaisesEvents, RebuildsRows {
	public const PRODUCT_TYPES = array( 'product', 'product_variation' );

	/** A raw write to these leaves a price, a stock status or a variation wrong. */
	private const PRODUCT_META = '_(regular_|sale_)?price|_sale_price_dates_(from|to)|_stock(_status)?|_manage_stock|_backorders|_product_attributes';
	private const COUPON_META  = 'discount_type|coupon_amount|date_expires|usage_limit\w*|(exclude_)?product_(ids|categories)|(min|max)imum_amount';
	/** The background jobs whose first argument is a product. */
	private const PRODUCT_JOBS = array(
		'wc_product_start_scheduled_sale',
		'wc_product_end_scheduled_sale',
		'woocommerce_run_product_attribute_lookup_update_callback',
	);

	private const CART_ARGUMENTS  = array( 'add-to-cart', 'variation_id' );
	private const LIST_SHORTCODES = array( 'products', 'recent_products', 'featured_products', 'sale_products', 'best_selling_products', 'top_rated_products' );

	public function name(): string {
		return 'woocommerce';
	}

	public function label(): string {
		return 'WooCommerce';
	}

	public function is_active(): bool {
		return defined( 'WC_VERSION' );
	}

	public function events(): array {
		return OrderEvents::all();
	}

	public function describe( PluginData $data ): void {
		// An order's items use their products. The rest of an order only tells where the customer came from.
		$data->post_types_without_uses( 'shop_order\w*' );
		$data->tables( PluginData::NO_USE, 'wc_orders_meta', 'wc_admin_note*', 'wc_product_download_directories' );
		$data->meta( MetaKinds::NO_USE, '_wc_order_attribution_.*', '_woocommerce_persistent_cart_.*' );
		$data->shortcodes( 'post', 'product', 'products', 'product_page', 'add_to_cart', 'add_to_cart_url' );
		$data->shortcodes( 'term', 'product_categories' );
		$data->shortcode_names( 'meta:_sku', 'sku', 'product', 'products', 'product_page', 'add_to_cart', 'add_to_cart_url' );
		$data->shortcode_names( 'slug:product_cat', 'category', 'product_category', ...self::LIST_SHORTCODES );
		$data->shortcode_names( 'slug:product_tag', 'tag', ...self::LIST_SHORTCODES );
		$data->post_arguments( ...self::CART_ARGUMENTS );
		$data->locked_options( 'woocommerce_enable_myaccount_registration' );
		$data->copied_taxonomies( 'product_type' );
		// Shoppers' carts. WooCommerce saves one at the end of requests that have nothing to do with the shop.
		$data->tables( PluginData::KEPT, 'woocommerce_sessions' );
		// Other plugins use keys such as _price too, and nothing rebuilds while WooCommerce is off.
		if ( $this->is_active() ) {
			$this->describe_shop( $data );
		}
	}

	private function describe_shop( PluginData $data ): void {
		$data->tables( PluginData::DERIVED, 'wc_product_meta_lookup', 'wc_product_attributes_lookup', 'wc_category_lookup' );
		$data->derived_meta( 'post', '_price|_product_version', self::PRODUCT_TYPES );
		$data->derived_meta( 'term', 'product_count_\w+' );
		$data->bookkeeping_options( 'woocommerce_task_list_(tracked_completed_tasks|completed_lists)' );
		$data->codes( '_sku' );
		$data->meta( MetaKinds::TALLY, '_stock' );
		$data->part_types( 'product_variation' );
		$data->without_sheets( 'Say --type product --arg expand_variations=true.', 'product_variation' );
		$data->without_sheets( 'The tool woocommerce_list_orders reads orders.', 'shop_order', 'shop_order_refund', 'shop_order_placehold' );
		$data->unreplaced_meta( '_product_attributes|attribute_.*', 'it is in an attribute, which variations must match; use woocommerce_update_product' );
		$data->meta( MetaKinds::MACHINERY, self::PRODUCT_META, '_(weight|length|width|height|tax_status|tax_class|low_stock_amount|virtual|downloadable)' );
		$data->meta( MetaKinds::MACHINERY, '_(product_image_gallery|product_version|default_attributes|sold_individually|download_limit|download_expiry)' );
		$data->meta( MetaKinds::MACHINERY | MetaKinds::NOT_COPIED, 'total_sales|_wc_(average_rating|rating_count|review_count)' );
		$data->meta( MetaKinds::MACHINERY, 'product_count_\w+' );
		$data->meta( MetaKinds::NOT_COPIED, '_sku|_global_unique_id' );
		$data->read_at_boot( 'options', 'woocommerce_permalinks', 'woocommerce_enable_coupons' );
		$data->read_at_boot( 'tables', 'woocommerce_attribute_taxonomies' );
		FieldLabels::declare_in( $data );
	}

	public function owner_of( string $table, array $row ): ?ObjectId {
		switch ( $table ) {
			case 'wc_product_meta_lookup':
			case 'wc_product_attributes_lookup':
				return ObjectId::of( 'post', $row['product_id'] );
			case 'wc_category_lookup':
				return ObjectId::of( 'term', $row['category_id'] );
			case 'actionscheduler_actions':
				$is_ours = in_array( $row['hook'] ?? '', self::PRODUCT_JOBS, true ) && preg_match( '/\d+/', (string) ( $row['args'] ?? '' ), $id );
				return $is_ours ? ObjectId::of( 'post', $id[0] ) : null;
			default:
				return null;
		}
	}

	public function instead_of( string $kind, string $subtype, ?int $id, string $field, $value ): ?string {
		$is_any = static fn( string ...$patterns ): bool => PluginData::matches( $patterns, $field );
		if ( 'post' !== $kind ) {
			return null;
		}
		if ( 0 === strpos( $subtype, 'shop_order' ) ) {
			return 'Change orders in WooCommerce itself. woocommerce_get_order reads them.';
		}
		if ( 'shop_coupon' === $subtype && ( ! $id || $is_any( 'title', 'meta\.(' . self::COUPON_META . ')' ) ) ) {
			return $id ? 'Use woocommerce_update_coupon.' : 'Use woocommerce_create_coupon.';
		}
		$is_shop_field = $is_any( 'meta\.(_sku|' . self::PRODUCT_META . ')', 'taxonomies\.product_(type|visibility)' );
		if ( 'product_variation' === $subtype && ( ! $id || $is_shop_field || $is_any( 'title|content|excerpt|status|post_parent|meta\.attribute_.*' ) ) ) {
			return $id ? 'Use woocommerce_update_variation.' : 'Use woocommerce_create_variation.';
		}
		if ( 'product' === $subtype && $is_shop_field ) {
			return $id ? 'Use woocommerce_update_product.' : 'Use woocommerce_create_product.';
		}
		return null;
	}

	public function portability( Rules $rules ): void {
		$rules->identifying_meta += array_fill_keys( self::PRODUCT_TYPES, array( '_sku' => 'SKU' ) );

		$rules->named_by_meta['product_variation'] = 'attribute_';
		$rules->ids['_children']                   = 'post';
		$rules->ids['default_product_cat']         = 'term';
		$rules->flag_taxonomies[]                  = 'product_visibility';
		$rules->local[]                            = 'total_sales|_wc_(average_rating|rating_count|review_count)|usage_count|_used_by';
		$rules->query_ids                         += array_fill_keys( self::CART_ARGUMENTS, 'post' );
		$rules->save_hooks[]                       = array( SaveHooks::class, 'fire' );
	}

	/** The products that were picked by hand in a block, and the members of a grouped product. */
	public function references_in( array $members ): array {
		$picked = $members['woocommerceHandPickedProducts'] ?? $members['products'] ?? $members['_children'] ?? null;
		return is_array( $picked ) && $this->is_active() ? array( array( 'post', $picked ) ) : array();
	}

	public function tools(): array {
		return array_merge( ProductTools::tools(), CouponTools::tools(), OrderTools::tools() );
	}

	public function sheets(): array {
		return array( new ProductSheet() );
	}

	public function tables_rebuilt_from_posts(): array {
		return array( 'wc_product_meta_lookup' );
	}

	public function rebuild( array $objects ): void {
		DerivedData::of_posts( ObjectId::numbers( 'post', $objects ) );
		DerivedData::of_terms( ObjectId::numbers( 'term', $objects ) );
	}
}
