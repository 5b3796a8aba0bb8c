<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\WooCommerce;

use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Posts\TermAssignment;
use RespiraTui\CoreTools\PostsAhead;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\ObjectId;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Sessions\Change;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use WC_Product;
use WC_Product_Factory;
use WC_Product_Variation;

/** Creates or updates one product or variation. Planning sets the fields on WooCommerce's object, and applying saves it if any differs. */
final class ProductWrite {
	private const TEXTS      = array( 'name' => 'post_title', 'description' => 'post_content', 'short_description' => 'post_excerpt' );
	private const TAXONOMIES = array( 'categories' => 'product_cat', 'tags' => 'product_tag' );
	/** The result's fields that a preview cannot know. */
	private const KNOWN_AFTER_WRITE = array( 'price', 'slug', 'category_ids', 'tag_ids' );

	private WC_Product $product;
	private StepContext $context;
	private array $old;
	/** The fields that differ. */
	private array $new;
	private TermAssignment $terms;
	/** @var array<string, array{mixed, mixed}> */
	private array $fields = array();

	/** @param string[] $types The post types that the tool takes. */
	public static function update( int $id, array $args, StepContext $context, array $types = WooCommerce::PRODUCT_TYPES ): Plan {
		wp_cache_delete( $id, 'posts' );
		Baseline::meta( 'post', $id );
		$post   = Products::post( $id, $types );
		$result = UnchangedStock::result( $post, array_diff_key( $args, array( 'id' => true ) ), $context );
		return self::aimed_at( $id, $result ? Plan::nothing( $result ) : self::plan_update( $id, $args, $context ) );
	}

	private static function aimed_at( int $id, Plan $plan ): Plan {
		$plan          = $plan->with_outcome( false );
		$plan->targets = array( (string) ObjectId::of( 'post', $id ) );
		return $plan;
	}

	private static function plan_update( int $id, array $args, StepContext $context ): Plan {
		$product = Products::get( $id );
		Baseline::post( get_post( $id ) );
		if ( ( $args['type'] ?? $product->get_type() ) !== $product->get_type() ) {
			throw new Refusal( 'respira_invalid_args', "Product $id is of the type {$product->get_type()}, which a step cannot change." );
		}
		return self::plan( $product, $args, $context );
	}

	public static function create( array $args, StepContext $context ): Plan {
		$class = WC_Product_Factory::get_product_classname( 0, $args['type'] ?? 'simple' );
		return self::plan( new $class(), $args + array( 'status' => 'draft' ), $context )->with_outcome( true );
	}

	public static function create_variation( array $args, StepContext $context ): Plan {
		$parent    = Products::variable( $args['id'] );
		$variation = new WC_Product_Variation();
		$variation->set_parent_id( $parent->get_id() );
		$variation->set_parent_data( array( 'title' => $parent->get_name(), 'manage_stock' => $parent->get_manage_stock() ) + self::inherited( $parent ) );
		$variation->set_tax_class( 'parent' );
		return self::plan( $variation, $args + array( 'status' => 'publish' ), $context )->with_outcome( true );
	}

	private static function inherited( WC_Product $parent ): array {
		return Writes::pick( Products::fields( $parent ), array( 'status', 'sku', 'stock_quantity', 'backorders', 'tax_class', 'image_id' ) );
	}

	public static function upsert( array $args, StepContext $context ): Plan {
		$sku = trim( $args['sku'] );
		if ( '' === $sku ) {
			throw new Refusal( 'respira_invalid_args', 'There is no SKU to match by.' );
		}
		$given  = empty( $args['keep_existing'] ) ? array_diff_key( $args, array( 'sku' => true ) ) : array();
		$ahead  = PostsAhead::find( '_sku', $sku, WooCommerce::PRODUCT_TYPES );
		$result = $ahead ? UnchangedStock::result( Products::post( $ahead->ID ), $given, $context ) : null;
		$id     = $ahead->ID ?? Products::id_by_sku( $sku );
		if ( ! $id && ! isset( $args['name'] ) && ! in_array( 'name', $context->unknown_args(), true ) ) {
			$missing = array( 'missing' => self::reference( $sku ) );
			throw new Refusal( 'respira_post_not_found', "No product has the SKU \"$sku\".", 404, 'Give a "name" to create one.', $missing );
		}
		if ( $result ) {
			$plan = self::aimed_at( $id, Plan::nothing( $result ) );
		} else {
			$plan = $id ? self::update( $id, $given, $context ) : self::create( $args, $context );
		}
		return $id && ! $given ? $plan : $plan->matching( 'post', $id, array( self::reference( $sku ) ), "the product with the SKU \"$sku\"" );
	}

	/** How a preview's later steps know that an earlier one makes this SKU. */
	private static function reference( string $sku ): string {
		return (string) ObjectId::of( 'post', 'new-sku', strtolower( $sku ) );
	}

	private static function plan( WC_Product $product, array $args, StepContext $context ): Plan {
		$before = $product->get_id() ? Products::result( $product, $context ) : array();
		$write  = new self( $product, Writes::with_typed_title( $args, 'name', $product->get_name( 'edit' ) ), $context );
		$change = $write->change();
		if ( $before && ! $change->fields ) {
			return Plan::nothing( $before );
		}
		$terms = $write->terms->creations();
		$known = array_diff_key( Products::fields( $product ), array_flip( array( ...self::KNOWN_AFTER_WRITE, ...( $before ? array() : array( 'id' ) ) ) ) );
		$plan  = new Plan( static fn(): array => $write->apply(), static fn(): array => array( $change, ...$terms ), static fn(): array => $known );

		$plan->provides = array( ...array_column( $terms, 'object' ), self::reference( $write->new['sku'] ?? '' ) );
		return $plan;
	}

	private function __construct( WC_Product $product, array $args, StepContext $context ) {
		$this->product = $product;
		$this->context = $context;
		$this->old     = Products::fields( $product );
		$this->new     = ProductRules::apply( $product, $this->old, $this->differing( $args ), $args, $context );
		if ( $this->new ) {
			$this->set_fields();
		}
		if ( isset( $args['attributes'] ) ) {
			$this->set_attributes( (array) $args['attributes'] );
		}
		$terms = Writes::renamed( Writes::pick( $args, array_keys( self::TAXONOMIES ) ), self::TAXONOMIES );
		if ( $product->is_type( 'variation' ) && array_filter( $terms ) ) {
			throw new Refusal( 'respira_invalid_args', 'A variation has no categories or tags of its own.', 400, 'Set them on its product.' );
		}
		$terms       = array( 'taxonomies' => $product->is_type( 'variation' ) ? array() : $terms );
		$this->terms = new TermAssignment( 'product', $terms + Writes::pick( $args, array( 'append_terms', 'create_missing_terms' ) ) );
		if ( $product->get_id() ) {
			$this->terms->take_baseline( $product->get_id() );
		}
		$this->fields += $this->terms->fields( $product->get_id() ?: null );
	}

	/** The arguments in the form that a result has them, where that differs from the product's. */
	private function differing( array $args ): array {
		$new = array();
		foreach ( array_intersect_key( $args, array_diff_key( $this->old, array( 'id' => 0, 'type' => 0 ) ) ) as $name => $value ) {
			$old   = $this->old[ $name ];
			$value = null === $value || $value === $old ? $old : $this->normal( $name, $value, $old );
			if ( $value !== $old ) {
				$new[ $name ] = $value;
			}
		}
		return $new;
	}

	/**
	 * @param mixed $value
	 * @param mixed $old
	 * @return mixed
	 */
	private function normal( string $name, $value, $old ) {
		switch ( $name ) {
			case 'regular_price':
			case 'sale_price':
				return Values::amount( $name, $value, $old, $this->context );
			case 'weight':
				return Values::amount( $name, $value, $old, $this->context, 6 );
			case 'date_on_sale_from':
			case 'date_on_sale_to':
				return Values::date( $name, $value, 'date_on_sale_to' === $name );
			case 'stock_quantity':
				return null !== $old && (float) $value === (float) $old ? $old : $value;
			case 'sku':
				return trim( $value );
			case 'slug':
				return sanitize_title( $value );
			case 'gallery_image_ids':
				return array_values( array_unique( $value ) );
			default:
				return isset( self::TEXTS[ $name ] ) ? $this->filtered( self::TEXTS[ $name ], $value ) : $value;
		}
	}

	/** As WordPress would store it, so that a second run finds nothing to do. */
	private function filtered( string $column, string $text ): string {
		return wp_unslash( sanitize_post_field( $column, wp_slash( $text ), $this->product->get_id(), 'db' ) );
	}

	private function set_fields(): void {
		$dates = Writes::pick( $this->new, array( 'date_on_sale_from', 'date_on_sale_to' ) );
		$other = '' === ( $this->new['sku'] ?? '' ) ? null : Products::id_by_sku( $this->new['sku'] );
		if ( $other && $other !== $this->product->get_id() ) {
			$message = Labels::object( (string) ObjectId::of( 'post', $other ) ) . " already has the SKU \"{$this->new['sku']}\".";
			throw new Refusal( 'respira_sku_taken', $message, 409, 'woocommerce_upsert_product updates the one that is there.' );
		}
		Saving::set( $this->product, array_map( array( Values::class, 'timestamp' ), $dates ) + $this->new );
		// A variable product that is new has no variations to take a stock status from.
		if ( $this->product->get_id() || ! $this->product->is_type( 'variable' ) ) {
			$this->product->validate_props();
		}
		ProductRules::require_stock_status( $this->product, $this->new );

		$now          = array_diff_key( Products::fields( $this->product ), array( 'on_sale' => 0 ) );
		$now          = array_filter( $now, fn( $value, string $name ): bool => $value !== $this->old[ $name ], ARRAY_FILTER_USE_BOTH );
		$old          = $this->product->get_id() ? array_filter( $this->old, static fn( $value ): bool => '' !== $value ) : array();
		$this->fields = Plan::pairs( $old, array_map( static fn( $value ) => '' === $value ? null : $value, $now ), FieldLabels::of_arguments() );
	}

	private function set_attributes( array $given ): void {
		$old = $this->product->get_id() ? Attributes::of( $this->product ) : array();
		Attributes::set( $this->product, $given );
		$new  = Attributes::of( $this->product );
		$text = static fn( $options ): ?string => null === $options ? null : ( implode( ', ', (array) $options ) ?: '(any)' );
		foreach ( array_keys( $old + $new ) as $label ) {
			$this->fields[ "attribute $label" ] = array( $text( $old[ $label ] ?? null ), $text( $new[ $label ] ?? null ) );
		}
	}

	private function change(): Change {
		if ( $this->product->get_id() ) {
			return Changes::updated( ObjectId::of( 'post', $this->product->get_id() ), $this->fields );
		}
		$is_variation = $this->product->is_type( 'variation' );
		$label        = Labels::named( $is_variation ? 'New variation of' : 'New product', $this->product->get_title() );
		return Changes::created( 'post', $label, $this->fields );
	}

	private function apply(): array {
		$product = $this->product;
		$id      = $product->get_id();
		// Where it can, the save comes last, so that its hooks see the whole product.
		if ( $id ) {
			$this->terms->require_as_read( $id );
			$this->terms->write( $id );
		}
		$saved = $product->is_type( 'variation' ) ? $this->save_variation() : $this->save_product();
		if ( ! $id ) {
			$this->terms->write( $saved );
		}
		$result = Products::result( Products::get( $saved ), $this->context );
		$given  = array_filter( Writes::pick( $this->new, array( 'slug', 'regular_price', 'sale_price', 'sku', ...array_keys( self::TEXTS ) ) ) );
		Writes::note_differences( $this->context, $given, $result );
		return $result;
	}

	private function save_product(): int {
		$texts = Writes::renamed( Writes::pick( $this->new, array_keys( self::TEXTS ) ), self::TEXTS );
		$post  = $this->product->get_id() ? get_post( $this->product->get_id() ) : null;
		return Saving::with_texts( 'product', $post, $texts, fn(): int => Saving::product( $this->product ) );
	}

	private function save_variation(): int {
		// WooCommerce stores this as meta, unslashed.
		if ( isset( $this->new['description'] ) ) {
			$this->product->set_description( wp_slash( $this->new['description'] ) );
		}
		return Saving::product( $this->product );
	}
}
