<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\WooCommerce;

use RespiraTui\CoreTools\Changes;
use RespiraTui\Sessions\Labels;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use WC_Admin_Duplicate_Product;
use WC_Product;

/** Copies a product with its variations, as WooCommerce's own Duplicate link does. */
final class ProductCopy {
	public static function plan( array $args, StepContext $context ): Plan {
		$original = Products::get( $args['id'], array( 'product' ) );
		$name     = $args['name'] ?? $original->get_name( 'edit' ) . ' (Copy)';
		$fields   = array( 'name' => $name, 'status' => 'draft', 'copy of' => $original->get_id() );
		$change   = Changes::created( 'post', Labels::named( 'New product', $name ), Plan::pairs( array(), $fields ) );
		$known    = array( 'name' => $name, 'status' => 'draft', 'type' => $original->get_type() );
		$write    = static fn(): array => Products::result( Products::get( self::copy( $original, $name ) ), $context );
		return Plan::of_one( $change, $write, array(), $known )->with_outcome( true );
	}

	private static function copy( WC_Product $original, string $name ): int {
		$texts = array(
			'post_title'   => $name,
			'post_content' => $original->get_description( 'edit' ),
			'post_excerpt' => $original->get_short_description( 'edit' ),
		);
		$save  = static function () use ( $original ): int {
			$copy = ( new WC_Admin_Duplicate_Product() )->product_duplicate( $original );
			// Extensions copy their own data on this hook.
			do_action( 'woocommerce_product_duplicate', $copy, $original );
			return $copy->get_id();
		};
		return Saving::with_texts( 'product', null, $texts, $save );
	}
}
