<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\WooCommerce;

use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Tools\StepContext;
use WP_Post;

/** Most rows of a supplier's sheet repeat a product's price and stock. The meta can tell that, in half the time that loading a product takes. */
final class UnchangedStock {
	private const AMOUNTS = array( 'regular_price', 'sale_price', 'stock_quantity' );
	private const RESULT  = array( 'id', 'parent_id', 'name', 'status', 'sku', 'created', 'updated' );

	/** @return ?array The step's result, or null where it takes the product to tell or to give it. */
	public static function result( WP_Post $post, array $args, StepContext $context ): ?array {
		$given = array_filter( $args, static fn( $value ): bool => null !== $value );
		if ( ! $context->reads_only( self::RESULT ) || array_diff( array_keys( $given ), self::AMOUNTS ) ) {
			return null;
		}
		$meta = Baseline::cached_meta( 'post', $post->ID );
		if ( isset( $given['stock_quantity'] ) && array( 'yes' ) !== ( $meta['_manage_stock'] ?? null ) ) {
			return null;
		}
		foreach ( $given as $name => $value ) {
			if ( ! Values::same_amount( (string) $value, $meta[ 'stock_quantity' === $name ? '_stock' : "_$name" ][0] ?? '' ) ) {
				return null;
			}
		}
		Products::note_read( $post );
		return array(
			'id'        => $post->ID,
			'parent_id' => $post->post_parent,
			'name'      => $post->post_title,
			'status'    => $post->post_status,
			'sku'       => $meta['_sku'][0] ?? '',
		);
	}
}
