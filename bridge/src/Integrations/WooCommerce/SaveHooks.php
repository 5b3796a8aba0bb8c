<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\WooCommerce;

use WC_Coupon;

/** Webhooks, feeds and stock alerts listen to WooCommerce's hooks, which a product or a coupon that was written as rows has not fired. */
final class SaveHooks {
	/** @param string[] $keys The meta that was written. */
	public static function fire( int $id, bool $is_new, array $keys ): void {
		$type = get_post_type( $id );
		$verb = $is_new ? 'new' : 'update';
		if ( 'shop_coupon' === $type ) {
			do_action( "woocommerce_{$verb}_coupon", $id, new WC_Coupon( $id ) );
		}
		$product = in_array( $type, WooCommerce::PRODUCT_TYPES, true ) ? Products::load( $id ) : null;
		if ( ! $product ) {
			return;
		}
		$noun = 'product' === $type ? 'product' : 'variation';
		if ( in_array( '_stock', $keys, true ) && $product->managing_stock() ) {
			do_action( "woocommerce_{$noun}_set_stock", $product );
		}
		if ( in_array( '_stock_status', $keys, true ) ) {
			do_action( "woocommerce_{$noun}_set_stock_status", $id, $product->get_stock_status(), $product );
		}
		do_action( "woocommerce_{$verb}_$type", $id, $product );
	}
}
