<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\WooCommerce;

use RespiraTui\Model\Event;
use RespiraTui\Support\Refusal;

/** What happens to orders, and can start a schedule. */
final class OrderEvents {
	/** @return array<string, Event> */
	public static function all(): array {
		$is_paid   = static fn( $status ): bool => in_array( $status, wc_get_is_paid_statuses(), true );
		$object_of = static fn( $id, $from = '', $to = '' ): int => $is_paid( $to ) && ! $is_paid( $from ) ? (int) $id : 0;
		$fields    = array( 'id', 'order_id', 'number', 'status', 'total', 'currency', 'email', 'name' );
		$read      = static function ( int $id ): ?array {
			$order = wc_get_order( $id );
			if ( ! $order || ! $order->is_paid() ) {
				return null;
			}
			Refusal::unless_allowed( 'read orders', 'edit_shop_orders' );
			$amounts = array( $order->get_order_number(), $order->get_status(), $order->get_total(), $order->get_currency() );
			return array( $id, $id, ...$amounts, ...array( $order->get_billing_email(), $order->get_formatted_billing_full_name() ) );
		};
		return array( 'order.paid' => new Event( 'An order is paid', 'woocommerce_order_status_changed', $object_of, $fields, $read ) );
	}
}
