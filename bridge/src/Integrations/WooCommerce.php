<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations;

use RespiraTui\Model\Addon;
use RespiraTui\Model\BaseIntegration;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Model\PluginData;

/** WooCommerce. */
final class WooCommerce extends BaseIntegration implements Addon {
	public function name(): string {
		return 'woocommerce';
	}

	public function is_active(): bool {
		return defined( 'WC_VERSION' );
	}

	public function describe( PluginData $data ): void {
		// An order's items use their products. The rest of an order only tells where the customer came from.
		$data->post_types_without_uses( 'shop_order\w*' );
		$data->tables( PluginData::NO_USE, 'wc_orders_meta', 'wc_admin_note*', 'wc_product_download_directories' );
		$data->meta( MetaKinds::NO_USE, '_wc_order_attribution_.*', '_woocommerce_persistent_cart_.*' );
		$data->shortcodes( 'post', 'product', 'products', 'product_page', 'add_to_cart', 'add_to_cart_url' );
		$data->locked_options( 'woocommerce_enable_myaccount_registration' );
		$data->copied_taxonomies( 'product_type' );
	}
}
