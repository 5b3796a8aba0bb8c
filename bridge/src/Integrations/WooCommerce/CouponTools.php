<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\WooCommerce;

use RespiraTui\CoreTools\Paging;
use RespiraTui\CoreTools\Posts\PostArgs;
use RespiraTui\CoreTools\Posts\PostQuery;
use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Schema\Schema;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;
use stdClass;
use WP_Post;

/** The tools for coupons, on a shop that has them turned on. */
final class CouponTools {
	/** @return Tool[] */
	public static function tools(): array {
		if ( ! post_type_exists( 'shop_coupon' ) ) {
			return array();
		}
		$fields = self::fields();
		$id     = ProductArgs::id( 'shop_coupon', 'The coupon.' );
		$coupon = self::schema( $fields );
		$specs  = array(
			array(
				'name'        => 'woocommerce_list_coupons',
				'label'       => 'List coupons',
				'description' => 'Coupons, newest first.',
				'args'        => Schema::record( Paging::args() ),
				'result'      => Paging::schema( 'coupons', $coupon ),
				'read'        => array( self::class, 'list' ),
			),
			array(
				'name'        => 'woocommerce_get_coupon',
				'label'       => 'Read a coupon',
				'description' => 'One coupon, and how often it has been used.',
				'args'        => Schema::record( $id, array( 'id' ) ),
				'result'      => $coupon,
				'read'        => static fn( array $args ): array => CouponWrite::result( Posts::get( $args['id'], 'shop_coupon' )->ID ),
			),
			array(
				'name'        => 'woocommerce_create_coupon',
				'label'       => 'Create a coupon',
				'description' => 'Creates a coupon, which customers can use at once unless it is a draft.',
				'args'        => Schema::record( $fields, array( 'code' ) ),
				'overwrites'  => false,
				'plan'        => static fn( array $args, StepContext $context ): Plan => CouponWrite::plan( null, $args, $context ),
			),
			array(
				'name'        => 'woocommerce_update_coupon',
				'label'       => 'Update a coupon',
				'description' => 'Changes the given fields of a coupon.',
				'args'        => Schema::record( $id + $fields + Writes::overwrite_arg(), array( 'id' ) ),
				'plan'        => static fn( array $args, StepContext $context ): Plan => CouponWrite::plan( $args['id'], $args, $context ),
			),
		);
		return Tool::several( ProductTools::SHARED + array( 'capability' => 'edit_shop_coupons', 'result' => Writes::outcome_schema( $coupon ) ), $specs );
	}

	public static function list( array $args ): array {
		$result = static fn( WP_Post $post ): array => CouponWrite::result( $post->ID );
		return PostQuery::page( get_post_type_object( 'shop_coupon' ), 'coupons', $args, array( 'post_status' => 'any' ), $result );
	}

	/** @return array<string, stdClass> */
	private static function fields(): array {
		$count    = array( 'minimum' => 0 );
		$product  = Schema::integer( '', PostArgs::picker( 'product' ) );
		$category = ProductArgs::term( 'product_cat' );
		$statuses = array( 'enum' => array( 'publish', 'draft', 'pending', 'private', 'future' ) ) + Schema::ADVANCED;
		return array(
			'code'                        => Schema::text( 'What customers type. Case does not matter.', Schema::PLAIN ),
			'discount_type'               => Schema::text( 'fixed_cart unless set.', array( 'enum' => array_keys( wc_get_coupon_types() ) ) ),
			'amount'                      => Values::amount_schema( 'The amount, or the percentage.' ),
			'date_expires'                => Schema::text( 'The moment at which it stops working; a day means its start. Empty for never.' ),
			'usage_limit'                 => Schema::integer( 'How often it can be used; 0 for no limit.', $count ),
			'minimum_amount'              => Values::amount_schema( 'The least that a cart must cost.' ),
			'description'                 => Schema::text( 'A note for the shop\'s staff.' ),
			'product_ids'                 => Schema::list( $product, 'Only for these products.' ),
			'product_categories'          => Schema::list( $category, 'Only for these categories, by id, slug or name.' ),
			'status'                      => Schema::text( 'Only a published one works; publish unless set.', $statuses ),
			'usage_limit_per_user'        => Schema::integer( 'How often each customer can use it; 0 for no limit.', $count + Schema::ADVANCED ),
			'maximum_amount'              => Values::amount_schema( 'The most that a cart may cost.', Schema::ADVANCED ),
			'excluded_product_ids'        => Schema::list( $product, 'Not for these products.', Schema::ADVANCED ),
			'excluded_product_categories' => Schema::list( $category, 'Not for these categories.', Schema::ADVANCED ),
			'exclude_sale_items'          => Schema::flag( 'Not for products that are on sale.', Schema::ADVANCED ),
			'individual_use'              => Schema::flag( 'Not together with other coupons.', Schema::ADVANCED ),
			'free_shipping'               => Schema::flag( 'Allows free shipping, where a shipping method asks for a coupon.', Schema::ADVANCED ),
		);
	}

	private static function schema( array $fields ): stdClass {
		$plain = static fn( stdClass $field ): stdClass
			=> 'array' === $field->type ? Schema::list( Schema::integer() ) : Schema::of( Schema::types( $field )[0], $field->description );
		$own   = array( 'id' => Schema::integer(), 'usage_count' => Schema::integer( 'How often it has been used.' ) );
		return Schema::record( $own + array_map( $plain, $fields ) );
	}
}
