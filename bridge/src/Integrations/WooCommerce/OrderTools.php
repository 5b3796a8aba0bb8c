<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\WooCommerce;

use RespiraTui\CoreTools\Paging;
use RespiraTui\Schema\Schema;
use RespiraTui\Storage\ObjectCache;
use RespiraTui\Support\Dates;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Tool;
use stdClass;
use WC_Order;
use WC_Order_Item_Product;

/** Reads orders, from whichever tables the shop keeps them in. Changing one sends mail and moves money, which no restore takes back. */
final class OrderTools {
	/** @return Tool[] */
	public static function tools(): array {
		$filters = array(
			'status'   => Schema::text( 'Only those with this status; any unless set.', array( 'enum' => array( 'any', ...self::statuses() ) ) ),
			'customer' => Schema::of( array( 'integer', 'string' ), 'Only those of this user id or billing email.' ),
		);
		$paging  = array_diff_key( Paging::args(), array( 'search' => true ) );
		$specs   = array(
			array(
				'name'        => 'woocommerce_list_orders',
				'label'       => 'List orders',
				'description' => 'Orders with their items, newest first.',
				'args'        => Schema::record( $filters + $paging + Paging::date_args( '', 'placed' ) ),
				'result'      => Paging::schema( 'orders', self::schema() ),
				'read'        => array( self::class, 'list' ),
			),
			array(
				'name'        => 'woocommerce_get_order',
				'label'       => 'Read an order',
				'description' => 'One order with its items.',
				'args'        => Schema::record( array( 'id' => Schema::integer( 'The order.', array( 'minimum' => 1 ) ) ), array( 'id' ) ),
				'result'      => self::schema(),
				'read'        => array( self::class, 'get' ),
			),
		);
		return Tool::several( ProductTools::SHARED + array( 'capability' => 'edit_others_shop_orders' ), $specs );
	}

	public static function get( array $args ): array {
		$order = wc_get_order( $args['id'] );
		if ( ! $order instanceof WC_Order ) {
			throw new Refusal( 'respira_order_not_found', "There is no order with the id {$args['id']}.", 404 );
		}
		return self::result( $order );
	}

	public static function list( array $args ): array {
		$paging = new Paging( $args );
		$status = $args['status'] ?? 'any';
		// A draft is a checkout that nobody has finished.
		$query = array( 'type' => 'shop_order', 'status' => 'any' === $status ? array_diff( self::statuses(), array( 'checkout-draft' ) ) : $status );
		if ( isset( $args['customer'] ) ) {
			$customer = trim( (string) $args['customer'] );
			if ( ! ctype_digit( $customer ) && ! is_email( $customer ) ) {
				throw new Refusal( 'respira_invalid_args', '"customer" must be a user id or an email address.' );
			}
			$query += ctype_digit( $customer ) ? array( 'customer_id' => (int) $customer ) : array( 'billing_email' => $customer );
		}
		if ( isset( $args['after'] ) || isset( $args['before'] ) ) {
			$second = static fn( string $text ): int => Dates::parse( $text )->getTimestamp();

			$query['date_created'] = $second( $args['after'] ?? '1971-01-01' ) . '...' . ( $second( $args['before'] ?? '2100-01-01' ) - 1 );
		}
		$total = (int) wc_get_orders( array( 'limit' => 1, 'paginate' => true, 'return' => 'ids' ) + $query )->total;
		$paging->check_total( $total );
		$page = array( 'limit' => $paging->size, 'offset' => $paging->offset, 'orderby' => 'date ID', 'order' => 'DESC', 'return' => 'ids' );
		return $paging->result( 'orders', self::results( wc_get_orders( $page + $query ) ), $total );
	}

	/** @param int[] $ids */
	private static function results( array $ids ): array {
		$results = array();
		foreach ( array_chunk( $ids, 100 ) as $some ) {
			array_push( $results, ...array_map( array( self::class, 'result' ), WC()->order_factory->get_orders( $some ) ) );
			ObjectCache::forget_runtime();
		}
		return $results;
	}

	/** @return string[] */
	private static function statuses(): array {
		return preg_replace( '/^wc-/', '', array_keys( wc_get_order_statuses() ) );
	}

	private static function result( WC_Order $order ): array {
		$item = static fn( WC_Order_Item_Product $line ): array => array(
			'product_id'   => $line->get_product_id(),
			'variation_id' => $line->get_variation_id(),
			'name'         => $line->get_name(),
			'sku'          => (string) get_post_meta( $line->get_variation_id() ?: $line->get_product_id(), '_sku', true ),
			'quantity'     => $line->get_quantity(),
			'total'        => wc_format_decimal( $line->get_total(), '' ),
		);
		return array(
			'id'             => $order->get_id(),
			'number'         => (string) $order->get_order_number(),
			'status'         => $order->get_status(),
			'date'           => Values::moment( $order->get_date_created() ),
			'currency'       => $order->get_currency(),
			'total'          => wc_format_decimal( $order->get_total(), '' ),
			'total_tax'      => wc_format_decimal( $order->get_total_tax(), '' ),
			'total_refunded' => wc_format_decimal( $order->get_total_refunded(), '' ),
			'customer_id'    => $order->get_customer_id(),
			'customer_name'  => trim( $order->get_formatted_billing_full_name() ),
			'customer_email' => $order->get_billing_email(),
			'payment_method' => $order->get_payment_method_title(),
			'coupons'        => array_values( $order->get_coupon_codes() ),
			'items'          => array_values( array_map( $item, $order->get_items() ) ),
		);
	}

	private static function schema(): stdClass {
		$texts = static fn( string ...$names ): array => array_fill_keys( $names, Schema::text() );
		$item  = array( 'product_id' => Schema::integer(), 'variation_id' => Schema::integer(), 'quantity' => Schema::of( 'number' ) );
		return Schema::record(
			array( 'id' => Schema::integer(), 'customer_id' => Schema::integer( '0 for a guest.' ) )
			+ $texts( 'number', 'status', 'date', 'currency', 'total', 'total_tax', 'total_refunded', 'customer_name', 'customer_email', 'payment_method' )
			+ array( 'coupons' => Schema::list( Schema::text() ), 'items' => Schema::list( Schema::record( $item + $texts( 'name', 'sku', 'total' ) ) ) )
		);
	}
}
