<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\WooCommerce;

use RespiraTui\CoreTools\Sheets\Column;
use RespiraTui\CoreTools\Sheets\PostSheet;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Refusal;
use stdClass;
use WP_Post;

/** Products and variations. The shop's own fields go through its tools, and custom fields through those for posts. */
final class ProductSheet extends PostSheet {
	private const AMOUNTS   = array( 'price', 'regular_price', 'sale_price', 'weight' );
	private const MOMENTS   = array( 'date_on_sale_from', 'date_on_sale_to' );
	private const NOT_PLAIN = array( 'id', 'link', 'attributes', 'variation_ids', 'category_ids', 'tag_ids' );

	private ?WP_Post $post = null;
	/** That post's, since one reading serves all of a row's columns. */
	private array $fields = array();

	public function __construct() {
		parent::__construct( 'product' );
		$this->title      = 'name';
		$this->post_types = WooCommerce::PRODUCT_TYPES;
	}

	public function defaults(): array {
		return array( 'id', 'sku', 'name', 'status', 'regular_price', 'sale_price', 'stock_quantity', 'categories' );
	}

	public function list_call(): array {
		return array( 'woocommerce_list_products', array() );
	}

	public function load( array $ids, array $needs ): array {
		// WooCommerce reads all of a product's terms as it loads one.
		if ( count( $ids ) > 1 ) {
			update_object_term_cache( $ids, 'product' );
		}
		return parent::load( $ids, $needs );
	}

	public function calls( ?int $id, array $args ): array {
		$own   = array_intersect_key( $args, ProductArgs::fields() + ProductArgs::type() );
		$other = array_diff_key( $args, $own );
		// The tool reads null as "leave it". A product with no quantity is one that does not track its stock.
		$own += array_key_exists( 'stock_quantity', $own ) && null === $own['stock_quantity'] ? array( 'manage_stock' => false ) : array();
		if ( ! $id ) {
			if ( 'variation' === ( $own['type'] ?? '' ) ) {
				throw new Refusal( 'respira_invalid_args', 'A sheet cannot create a variation.', 400, 'Use woocommerce_create_variation.' );
			}
			$rest = $other ? parent::calls( null, array( 'title' => $own['name'] ?? '' ) + $other ) : array();
			return array( 'woocommerce_create_product' => $own ) + $rest;
		}
		// The shop saves last, and so derives its own data from all of it.
		$calls = $other ? array( 'respira_update_custom_post' => array( 'type' => get_post_type( $id ), 'id' => $id ) + $other ) : array();
		return $calls + ( $own ? array( 'woocommerce_update_product' => compact( 'id' ) + $own ) : array() );
	}

	protected function may_edit( WP_Post $post ): bool {
		return current_user_can( 'edit_post', 'product' === $post->post_type ? $post : $post->post_parent );
	}

	protected function own_columns(): array {
		$arguments = ProductArgs::fields() + array( 'type' => Schema::text() );
		$columns   = array();
		foreach ( array_diff_key( (array) Products::schema()->properties, array_flip( self::NOT_PLAIN ) ) as $name => $schema ) {
			$columns[ $name ] = $this->plain_column( $name, $arguments[ $name ] ?? $schema, isset( $arguments[ $name ] ) );
		}
		$attributes = static fn( WP_Post $post ): ?stdClass => (object) Attributes::of( Products::get( (int) $post->ID ) );
		return $columns + array(
			'categories' => $this->term_column( 'product_cat', 'categories' ),
			'tags'       => $this->term_column( 'product_tag', 'tags' ),
			'attributes' => ( new Column( Schema::of( 'object' ), $attributes, 'attributes' ) )->needing( 'meta' )->emptied_as(),
		) + Writes::pick( parent::own_columns(), array( 'link', 'date', 'modified', 'taxonomies.product_brand' ) );
	}

	private function plain_column( string $name, stdClass $schema, bool $is_written ): Column {
		$is_moment = in_array( $name, self::MOMENTS, true );
		$is_amount = in_array( $name, self::AMOUNTS, true );
		$read      = function ( WP_Post $post ) use ( $name, $is_moment ) {
			if ( $this->post !== $post ) {
				$product      = Products::load( (int) $post->ID );
				$this->fields = $product ? Products::fields( $product ) : array();
				$this->post   = $post;
			}
			return $is_moment ? strtr( $this->fields[ $name ] ?? '', 'T', ' ' ) : $this->fields[ $name ] ?? null;
		};
		$schema    = $is_moment ? Schema::text( '', array( 'format' => 'date-time' ) ) : ( $is_amount ? Schema::of( 'number' ) : $schema );
		$column    = ( new Column( $schema, $read, ...( $is_written ? array( $name ) : array() ) ) )->needing( 'meta' );
		return $is_amount ? $column->emptied_as( '' ) : $column;
	}
}
