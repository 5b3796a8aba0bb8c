<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\WooCommerce;

use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\ObjectId;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Sessions\Labels;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use WC_Cache_Helper;
use WC_Coupon;

/** Reads, creates and updates one coupon. */
final class CouponWrite {
	private const TEXTS   = array( 'code', 'status', 'description', 'discount_type' );
	private const AMOUNTS = array( 'amount', 'minimum_amount', 'maximum_amount' );
	private const COUNTS  = array( 'usage_count', 'usage_limit', 'usage_limit_per_user' );
	private const FLAGS   = array( 'exclude_sale_items', 'individual_use', 'free_shipping' );
	private const LISTS   = array( 'product_ids', 'excluded_product_ids', 'product_categories', 'excluded_product_categories' );

	public static function result( int $id ): array {
		Reads::post( get_post( $id ), array( 'post_title', 'post_status', 'post_excerpt' ) );
		Reads::meta( 'post', $id );
		return self::fields( new WC_Coupon( $id ) );
	}

	public static function plan( ?int $id, array $args, StepContext $context ): Plan {
		$post = $id ? Posts::fresh( $id, 'shop_coupon' ) : null;
		if ( $post ) {
			Baseline::post( $post );
			Baseline::meta( 'post', $id );
		}
		$coupon = new WC_Coupon( $id ?? '' );
		$old    = self::fields( $coupon );
		$new    = array();
		foreach ( array_diff_key( array_intersect_key( $old, $args + ( $id ? array() : array( 'status' => true ) ) ), array( 'id' => 0 ) ) as $name => $was ) {
			$value = self::normal( $name, $args[ $name ] ?? 'publish', $was, $context );
			$new  += $value === $was ? array() : array( $name => $value );
		}
		self::check( $id, $new, $new + $old );
		Saving::set( $coupon, array_replace( $new, array_map( array( Values::class, 'timestamp' ), Writes::pick( $new, array( 'date_expires' ) ) ) ) );

		$fields = Plan::pairs( $id ? $old : array(), $new, FieldLabels::of_arguments() );
		$change = $id
			? Changes::updated( ObjectId::of( 'post', $id ), $fields )
			: Changes::created( 'post', Labels::named( 'New coupon', $args['code'] ), $fields );
		$write  = static function () use ( $coupon, $post, $new ): array {
			$texts = Writes::renamed( Writes::pick( $new, array( 'description', 'code' ) ), array( 'description' => 'post_excerpt', 'code' => 'post_title' ) );
			$saved = Saving::with_texts( 'shop_coupon', $post, $texts, static fn(): int => $coupon->save() );
			// WooCommerce would go on finding it by its old code.
			WC_Cache_Helper::invalidate_cache_group( 'coupons' );
			return self::result( $saved );
		};
		return Plan::of_one( $change, $write, $id ? $old : array(), array_diff_key( $new + $old, $id ? array() : array( 'id' => 0 ) ) )->with_outcome( ! $id );
	}

	private static function fields( WC_Coupon $coupon ): array {
		$ids    = static fn( array $list ): array => array_values( array_map( 'intval', $list ) );
		$fields = array( 'id' => $coupon->get_id() );
		$forms  = array(
			array( array( ...self::TEXTS, ...self::AMOUNTS ), 'strval' ),
			array( self::COUNTS, 'intval' ),
			array( self::FLAGS, 'boolval' ),
			array( self::LISTS, $ids ),
			array( array( 'date_expires' ), array( Values::class, 'moment' ) ),
		);
		foreach ( $forms as list( $names, $form ) ) {
			foreach ( $names as $name ) {
				$fields[ $name ] = $form( $coupon->{"get_$name"}( 'edit' ) );
			}
		}
		return $fields;
	}

	/**
	 * @param mixed $value
	 * @param mixed $old
	 * @return mixed
	 */
	private static function normal( string $name, $value, $old, StepContext $context ) {
		if ( $value === $old ) {
			return $old;
		}
		if ( in_array( $name, self::AMOUNTS, true ) ) {
			// A percentage has decimals even where the currency has none.
			return Values::amount( $name, $value, $old, $context, 'amount' === $name ? max( 4, wc_get_price_decimals() ) : null );
		}
		switch ( $name ) {
			case 'code':
				return wc_format_coupon_code( trim( $value ) );
			case 'date_expires':
				return Values::date( $name, $value, false );
			case 'product_ids':
			case 'excluded_product_ids':
				array_map( array( Products::class, 'get' ), array_diff( $value, $old ) );
				return array_values( array_unique( $value ) );
			case 'product_categories':
			case 'excluded_product_categories':
				return array_values( array_unique( array_map( static fn( $term ): int => Terms::named( 'product_cat', $term )->term_id, $value ) ) );
			default:
				return $value;
		}
	}

	/** WooCommerce checks each field only as it is set, against those that were set before it. */
	private static function check( ?int $id, array $new, array $all ): void {
		global $wpdb;
		$status = $new['status'] ?? '';
		$faults = array(
			'A coupon needs a code.'                      => '' === $all['code'],
			'A coupon cannot be scheduled by a step.'     => 'future' === $status,
			'A percentage cannot be more than 100.'       => $new && 'percent' === $all['discount_type'] && (float) $all['amount'] > 100,
			'"maximum_amount" is below "minimum_amount".' => $new && (float) $all['maximum_amount'] && $all['minimum_amount'] > $all['maximum_amount'],
		);
		foreach ( array_keys( array_filter( $faults ) ) as $message ) {
			throw new Refusal( 'respira_invalid_args', $message );
		}
		if ( in_array( $status, array( 'publish', 'private' ), true ) ) {
			Refusal::unless_allowed( 'publish a coupon', 'publish_shop_coupons' );
		}
		$where = "post_type = 'shop_coupon' AND post_status NOT IN ('trash', 'auto-draft') AND ID <> " . (int) $id;
		$other = isset( $new['code'] ) ? Db::value( "SELECT ID FROM $wpdb->posts WHERE $where AND LOWER(post_title) = " . Db::quote( $new['code'] ) ) : null;
		if ( $other ) {
			throw new Refusal( 'respira_coupon_exists', "Coupon $other already has the code \"{$new['code']}\".", 409, 'Use woocommerce_update_coupon.' );
		}
	}
}
