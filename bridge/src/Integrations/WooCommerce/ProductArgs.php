<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\WooCommerce;

use RespiraTui\CoreTools\Posts\PostArgs;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Schema\Schema;
use stdClass;
use WC_Tax;

/** The schemas of the arguments that the product tools share. */
final class ProductArgs {
	private const OF_VARIATIONS = array(
		'attributes', 'sku', 'regular_price', 'sale_price', 'date_on_sale_from', 'date_on_sale_to', 'stock_quantity', 'stock_status',
		'manage_stock', 'backorders', 'description', 'image_id', 'weight', 'virtual', 'tax_class',
	);

	public static function id( string $type, string $description ): array {
		return array( 'id' => Schema::integer( $description, array( 'minimum' => 1 ) + PostArgs::picker( $type ) ) );
	}

	public static function type(): array {
		return array( 'type' => Schema::text( 'The type of a new product; simple unless set.', array( 'enum' => array( 'simple', 'variable' ) ) ) );
	}

	/** @return string[] */
	public static function tax_classes(): array {
		return WC_Tax::get_tax_class_slugs();
	}

	/** @return array<string, stdClass> */
	public static function fields(): array {
		$one_of   = static fn( array $values ): array => array( 'enum' => $values ) + Schema::ADVANCED;
		$statuses = array( 'enum' => array( 'draft', 'publish', 'pending', 'private', 'future' ) );
		$image    = Schema::picker( 'media' );
		$options  = array( 'additionalProperties' => Schema::of( array( 'array', 'string', 'number' ), '', array( 'items' => Schema::text() ) ) );
		return array(
			'name'                 => Schema::text( 'Its name.', Schema::HTML ),
			'sku'                  => Schema::text( 'Its stock keeping unit.', Schema::PLAIN ),
			'regular_price'        => Values::amount_schema( 'Such as 19.99. It is rounded to the shop\'s decimals.' ),
			'sale_price'           => Values::amount_schema( 'Below the regular price. Empty ends the sale.' ),
			'date_on_sale_from'    => Schema::text( 'When the sale begins, as 2030-12-01 or 2030-12-01 09:00. Empty for at once.' ),
			'date_on_sale_to'      => Schema::text( 'The sale\'s last day, or its end as 2030-12-31 18:00. Empty for never.' ),
			'stock_quantity'       => Schema::of( array( 'number', 'null' ), 'How many there are. It turns on manage_stock.' ),
			'status'               => Schema::text( 'Who can see it. A new product is a draft unless set.', $statuses ),
			'description'          => Schema::text( 'HTML and blocks.', Schema::DOCUMENT ),
			'short_description'    => Schema::text( 'The text beside its image.', Schema::DOCUMENT ),
			'categories'           => Schema::list( self::term( 'product_cat' ), 'Categories by id, slug or name.' ),
			'tags'                 => Schema::list( self::term( 'product_tag' ), 'Tags by id, slug or name.' ),
			'image_id'             => Schema::integer( 'Its main image; 0 for none.', array( 'minimum' => 0 ) + $image ),
			'gallery_image_ids'    => Schema::list( Schema::integer( '', array( 'minimum' => 1 ) + $image ), 'Its other images.', Schema::ADVANCED ),
			'attributes'           => Schema::of( 'object', 'Options by attribute, as {"Size": ["S", "M"]}. Others stay.', $options + Schema::ADVANCED ),
			'stock_status'         => Schema::text( 'For one without a stock quantity.', $one_of( array_keys( wc_get_product_stock_status_options() ) ) ),
			'manage_stock'         => Schema::flag( 'Whether it has a stock quantity.', Schema::ADVANCED ),
			'backorders'           => Schema::text( 'Whether it can be ordered with no stock.', $one_of( array( 'no', 'notify', 'yes' ) ) ),
			'slug'                 => Schema::text( 'The last part of its address.', Schema::ADVANCED ),
			'featured'             => Schema::flag( 'Whether it is a featured product.', Schema::ADVANCED ),
			'catalog_visibility'   => Schema::text( 'Where it is listed.', $one_of( array_keys( wc_get_product_visibility_options() ) ) ),
			'weight'               => Values::amount_schema( 'In the shop\'s unit.', Schema::ADVANCED ),
			'virtual'              => Schema::flag( 'Whether it needs no shipping.', Schema::ADVANCED ),
			'tax_class'            => Schema::text( 'Empty for the standard rate.', array( 'examples' => self::tax_classes() ) + Schema::ADVANCED ),
			'create_missing_terms' => Schema::flag( 'Create categories and tags that do not exist, instead of failing.', Schema::ADVANCED ),
		) + PostArgs::append_terms();
	}

	/** @param array<string, stdClass> $fields Those of a product. */
	public static function of_variation( array $fields ): array {
		$option = array( 'additionalProperties' => Schema::text() );
		return array(
			'attributes' => Schema::of( 'object', 'Its option for each attribute, as {"Size": "M"}. Empty for any.', $option ),
			'status'     => Schema::text( 'private takes it off sale.', array( 'enum' => array( 'publish', 'private' ) ) + Schema::ADVANCED ),
		) + Writes::pick( $fields, self::OF_VARIATIONS );
	}

	public static function term( string $taxonomy, string $description = '' ): stdClass {
		return Schema::of( array( 'integer', 'string' ), $description, Schema::picker( 'term', array( 'subtype' => $taxonomy ) ) + Schema::PLAIN );
	}
}
