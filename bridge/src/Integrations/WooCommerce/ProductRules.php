<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\WooCommerce;

use RespiraTui\Support\Refusal;
use RespiraTui\Tools\StepContext;
use WC_Product;

/** Refuses what WooCommerce would accept and then drop, or ignore, as it saves. In each method, $new holds the fields that differ. */
final class ProductRules {
	private const SALE           = array( 'sale_price', 'date_on_sale_from', 'date_on_sale_to' );
	private const NOT_ON_VARIANT = array( 'name', 'slug', 'short_description', 'featured', 'catalog_visibility', 'gallery_image_ids' );

	/** @return array The same, with what follows from them. */
	public static function apply( WC_Product $product, array $old, array $new, array $args, StepContext $context ): array {
		self::check_kind( $product, $new );
		if ( array_intersect_key( $new, array_flip( array( 'regular_price', ...self::SALE ) ) ) ) {
			$new = self::prices( $product, $old, $new, $args, $context );
		}
		foreach ( array_filter( array( $new['image_id'] ?? 0, ...array_diff( $new['gallery_image_ids'] ?? array(), $old['gallery_image_ids'] ) ) ) as $id ) {
			if ( ! wp_attachment_is_image( $id ) || ! current_user_can( 'read_post', $id ) ) {
				throw new Refusal( 'respira_media_not_found', "There is no image with the id $id.", 404 );
			}
		}
		$classes = empty( $new['tax_class'] ) ? null : array( ...ProductArgs::tax_classes(), $product->is_type( 'variation' ) ? 'parent' : '' );
		if ( $classes && ! in_array( $new['tax_class'], $classes, true ) ) {
			throw self::refusal( "There is no tax class \"{$new['tax_class']}\".", 'The shop has: ' . implode( ', ', array_filter( $classes ) ) . '.' );
		}
		return self::stock( $product, $old, $new, $args );
	}

	private static function check_kind( WC_Product $product, array $new ): void {
		$is_variation = $product->is_type( 'variation' );
		foreach ( $is_variation ? array_intersect( self::NOT_ON_VARIANT, array_keys( $new ) ) : array() as $name ) {
			throw self::refusal( "A variation has no \"$name\" of its own.", "Set it on product {$product->get_parent_id()}." );
		}
		$status   = $new['status'] ?? null;
		$statuses = $is_variation ? array( 'publish', 'private' ) : array( 'draft', 'pending', 'private', 'publish' );
		if ( null !== $status && ! in_array( $status, $statuses, true ) ) {
			throw self::refusal( "Its \"status\" cannot be $status.", 'Choose from: ' . implode( ', ', $statuses ) . '.' );
		}
		if ( in_array( $status, array( 'publish', 'private' ), true ) ) {
			Refusal::unless_allowed( 'publish a product', 'publish_products' );
		}
		if ( '' === trim( $new['name'] ?? 'unchanged' ) ) {
			throw self::refusal( 'A product needs a name.' );
		}
	}

	private static function prices( WC_Product $product, array $old, array $new, array $args, StepContext $context ): array {
		if ( $product->is_type( array( 'variable', 'grouped' ) ) ) {
			$hint = 'Set the prices of its variations or members. woocommerce_list_products lists those with expand_variations.';
			throw self::refusal( "A {$product->get_type()} product has no price of its own.", $hint );
		}
		$now       = Values::moment( current_datetime() );
		$has_ended = '' !== $old['date_on_sale_to'] && $old['date_on_sale_to'] < $now;
		// The dates of a sale that is over would keep a new one from applying.
		if ( $has_ended && self::begins_sale( $new ) && ! isset( $args['date_on_sale_to'] ) ) {
			$new += array( 'date_on_sale_to' => '' ) + ( isset( $args['date_on_sale_from'] ) ? array() : array( 'date_on_sale_from' => '' ) );
		}
		list( 'regular_price' => $regular, 'sale_price' => $sale, 'date_on_sale_from' => $from, 'date_on_sale_to' => $to ) = $new + $old;

		$is_known = ! array_intersect( array( 'regular_price', 'sale_price' ), $context->unknown_args() );
		if ( $is_known && '' !== $sale && ( '' === $regular || (float) $sale >= (float) $regular ) ) {
			$message = "The sale price $sale must be below the regular price" . ( '' === $regular ? ', and there is none.' : " $regular." );
			throw self::refusal( $message, 'An empty "sale_price" ends the sale.' );
		}
		if ( '' !== ( $new['date_on_sale_to'] ?? '' ) && $to < $now ) {
			throw self::refusal( "The sale would end at $to, which is past.", 'An empty "sale_price" ends the sale now.' );
		}
		if ( '' !== $to && $to < $from ) {
			throw self::refusal( "The sale would end at $to, before it begins at $from." );
		}
		if ( $is_known && '' === $sale && '' !== ( $new['date_on_sale_from'] ?? '' ) . ( $new['date_on_sale_to'] ?? '' ) ) {
			throw self::refusal( 'The dates of a sale need a "sale_price".' );
		}
		if ( self::begins_sale( $new ) && $from > $now && ! isset( $args['date_on_sale_from'] ) ) {
			$context->note( "A sale price applies only from $from, the start that its product already had." );
		}
		return $new;
	}

	private static function begins_sale( array $new ): bool {
		return '' !== ( $new['sale_price'] ?? '' );
	}

	private static function stock( WC_Product $product, array $old, array $new, array $args ): array {
		if ( isset( $new['stock_quantity'] ) ) {
			if ( (float) wc_stock_amount( $new['stock_quantity'] ) !== (float) $new['stock_quantity'] ) {
				throw self::refusal( "\"stock_quantity\" must be a whole number, not {$new['stock_quantity']}." );
			}
		}
		// A product that does not track its stock may still store a quantity, even the given one.
		if ( isset( $args['stock_quantity'] ) && ! $old['manage_stock'] && ! isset( $args['manage_stock'] ) ) {
			$new['manage_stock'] = true;
		}
		$is_managed = $new['manage_stock'] ?? $old['manage_stock'];
		foreach ( $is_managed ? array() : array_intersect( array( 'stock_quantity', 'backorders' ), array_keys( $new ) ) as $name ) {
			throw self::refusal( "\"$name\" needs \"manage_stock\"." );
		}
		if ( $is_managed && ( isset( $new['manage_stock'] ) || isset( $new['stock_quantity'] ) ) ) {
			if ( 'yes' !== get_option( 'woocommerce_manage_stock' ) ) {
				throw self::refusal( 'This shop does not track stock.', 'Turn on stock management in WooCommerce\'s settings, or set "stock_status".' );
			}
			if ( $product->is_type( array( 'grouped', 'external' ) ) ) {
				throw self::refusal( "A product of the type {$product->get_type()} has no stock." );
			}
		}
		return $new;
	}

	/** Call once WooCommerce has worked out the status. */
	public static function require_stock_status( WC_Product $product, array $new ): void {
		$status = $product->get_stock_status( 'edit' );
		if ( ( $new['stock_status'] ?? $status ) !== $status ) {
			$source = $product->get_manage_stock() ? 'stock quantity' : 'variations';
			throw self::refusal( "Its stock status follows from its $source, and would stay $status." );
		}
	}

	private static function refusal( string $message, string $hint = '' ): Refusal {
		return new Refusal( 'respira_invalid_args', $message, 400, $hint );
	}
}
