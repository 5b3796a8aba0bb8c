<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\WooCommerce;

use RespiraTui\CoreTools\AbsentTransients;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Journal\Journal;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use WC_Data;
use WC_Data_Exception;
use WC_Product;
use WP_Post;

/** Sets and saves a product or a coupon through WooCommerce. */
final class Saving {
	/** The meta that a supplier's sheet changes, by WooCommerce's property. */
	private const META = array(
		'regular_price'  => '_regular_price',
		'sale_price'     => '_sale_price',
		'stock_quantity' => '_stock',
		'stock_status'   => '_stock_status',
	);

	/** @param array<string, mixed> $props In the order in which they are to be set. */
	public static function set( WC_Data $object, array $props ): void {
		foreach ( $props as $name => $value ) {
			try {
				$object->{"set_$name"}( $value );
			} catch ( WC_Data_Exception $error ) {
				throw new Refusal( 'respira_invalid_args', "WooCommerce refuses \"$name\": " . Html::to_text( $error->getMessage() ) );
			}
		}
	}

	/** Gives its id. */
	public static function product( WC_Product $product ): int {
		self::expect_meta( $product );
		// WooCommerce deletes each empty field, and WordPress would ask the database about every one.
		$skip_absent = static function ( $answer, $id, $key, $value, $from_all ) use ( $product ) {
			if ( null !== $answer || $from_all || $id !== $product->get_id() ) {
				return $answer;
			}
			return isset( array_change_key_case( update_meta_cache( 'post', array( $id ) )[ $id ] ?? array() )[ strtolower( $key ) ] ) ? null : false;
		};
		add_filter( 'delete_post_metadata', $skip_absent, PHP_INT_MAX, 5 );
		try {
			return AbsentTransients::during( $product->get_id(), array( $product, 'save' ) );
		} finally {
			remove_filter( 'delete_post_metadata', $skip_absent, PHP_INT_MAX );
		}
	}

	/** Lets one intent serve for all of these. Where WooCommerce stores something else, that gets its own. */
	private static function expect_meta( WC_Product $product ): void {
		$values = Writes::renamed( array_intersect_key( $product->get_changes(), self::META ), self::META );
		if ( isset( $values['_regular_price'] ) || isset( $values['_sale_price'] ) ) {
			$values['_price'] = $product->is_on_sale( 'edit' ) ? $product->get_sale_price( 'edit' ) : $product->get_regular_price( 'edit' );
		}
		if ( $values && $product->get_id() ) {
			Journal::active()->forecast->expect_meta( $product->get_id(), array_map( 'strval', $values ) );
		}
	}

	/**
	 * WooCommerce hands texts to WordPress unslashed, which loses their backslashes, and has those filtered that nobody touched.
	 *
	 * @param ?WP_Post              $old   Null for a new post.
	 * @param array<string, string> $texts The new values of the post's title, content and excerpt, by column.
	 * @param callable(): int       $save  Gives the id.
	 */
	public static function with_texts( string $type, ?WP_Post $old, array $texts, callable $save ): int {
		$filtered = static fn( string $text, string $column ): string => sanitize_post_field( $column, wp_slash( $text ), $old->ID ?? 0, 'db' );
		$columns  = array_combine( array_keys( $texts ), array_map( $filtered, $texts, array_keys( $texts ) ) );
		$columns += $old ? wp_slash( Writes::pick( get_object_vars( $old ), array( 'post_title', 'post_content', 'post_excerpt' ) ) ) : array();
		$is_done  = false;
		$keep     = static function ( array $data, array $given ) use ( $type, $old, $columns, &$is_done ): array {
			$is_ours = ! $is_done && $type === $data['post_type'] && ( $old->ID ?? 0 ) === (int) $given['ID'];
			$is_done = $is_done || $is_ours;
			return $is_ours ? $columns + $data : $data;
		};

		$id = Writes::with_filter( 'wp_insert_post_data', $keep, $save );
		if ( ! $id ) {
			throw new Refusal( 'respira_write_failed', 'WooCommerce did not save it.', 400, Writes::CHARSET_HINT );
		}
		return $id;
	}
}
