<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\WooCommerce;

use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use WC_Product;
use WC_Product_Attribute;

/** Attributes in people's words: `{"Size": ["S", "M"]}` on a product, and `{"Size": "M"}` on a variation. */
final class Attributes {
	/** @return array<string, string|string[]> By label. A variation has an empty text where any option fits. */
	public static function of( WC_Product $product ): array {
		$is_variation = $product->is_type( 'variation' );
		$owner        = $is_variation ? Products::load( $product->get_parent_id() ) : $product;
		$shown        = array();
		foreach ( $owner ? $owner->get_attributes( 'edit' ) : array() as $key => $attribute ) {
			if ( $attribute && ! $is_variation ) {
				$shown[ self::label( $attribute ) ] = array_values( self::options( $attribute ) );
			} elseif ( $attribute && $attribute->get_variation() ) {
				$chosen = (string) ( $product->get_attributes( 'edit' )[ $key ] ?? '' );

				$shown[ self::label( $attribute ) ] = self::options( $attribute )[ $chosen ] ?? $chosen;
			}
		}
		return $shown;
	}

	/** Sets those that are given, and leaves the others. */
	public static function set( WC_Product $product, array $given ): void {
		$product->is_type( 'variation' ) ? self::choose( $product, $given ) : self::offer( $product, $given );
	}

	private static function offer( WC_Product $product, array $given ): void {
		$attributes = $product->get_attributes( 'edit' );
		foreach ( $given as $name => $options ) {
			$key       = self::key_in( $attributes, (string) $name );
			$attribute = null === $key ? self::create( $product, (string) $name, count( $attributes ) ) : clone $attributes[ $key ];
			$options   = array_values( array_unique( array_diff( array_map( 'trim', array_map( 'strval', (array) $options ) ), array( '' ) ) ) );
			$old       = self::options( $attribute );
			if ( array_values( $old ) === $options ) {
				continue;
			}
			$attribute->set_options( array_map( static fn( string $option ) => self::stored_option( $attribute, $option ), $options ) );
			$key ??= sanitize_title( $attribute->get_name() );
			self::require_unused( $product, $key, array_diff_key( $old, self::options( $attribute ) ) );
			$attributes[ $key ] = $options ? $attribute : null;
		}
		$product->set_attributes( array_filter( $attributes ) );
	}

	/** The shop's own attribute of that name, or else one for this product alone. */
	private static function create( WC_Product $product, string $name, int $position ): WC_Product_Attribute {
		if ( '' === sanitize_title( $name ) ) {
			throw new Refusal( 'respira_invalid_args', 'An attribute needs a name.' );
		}
		$attribute = new WC_Product_Attribute();
		$attribute->set_name( trim( $name ) );
		foreach ( wc_get_attribute_taxonomies() as $shared ) {
			if ( self::is_one_of( $name, $shared->attribute_label, $shared->attribute_name, "pa_$shared->attribute_name" ) ) {
				$attribute->set_id( (int) $shared->attribute_id );
				$attribute->set_name( wc_attribute_taxonomy_name( $shared->attribute_name ) );
			}
		}
		$attribute->set_position( $position );
		$attribute->set_visible( true );
		$attribute->set_variation( $product->is_type( 'variable' ) );
		return $attribute;
	}

	/** @return int|string */
	private static function stored_option( WC_Product_Attribute $attribute, string $option ) {
		if ( $attribute->is_taxonomy() ) {
			$hint = "respira_upsert_term adds it to the taxonomy {$attribute->get_name()}.";
			return Terms::named( $attribute->get_name(), $option, $hint )->term_id;
		}
		if ( false !== strpos( $option, WC_DELIMITER ) ) {
			throw new Refusal( 'respira_invalid_args', "The option \"$option\" holds " . WC_DELIMITER . '.', 400, 'Give the options as a list.' );
		}
		return $option;
	}

	/** @param array<string, string> $dropped A variation with one of these could no longer be bought. */
	private static function require_unused( WC_Product $product, string $key, array $dropped ): void {
		foreach ( $dropped && $product->get_id() && $product->is_type( 'variable' ) ? $product->get_children() : array() as $id ) {
			$option = $dropped[ (string) get_post_meta( $id, "attribute_$key", true ) ] ?? null;
			if ( null !== $option ) {
				throw new Refusal( 'respira_invalid_args', "The option \"$option\" cannot be removed: variation $id has it." );
			}
		}
	}

	private static function choose( WC_Product $variation, array $given ): void {
		$parent  = Products::variable( $variation->get_parent_id() );
		$offered = array_filter( $parent->get_attributes( 'edit' ), static fn( WC_Product_Attribute $one ): bool => $one->get_variation() );
		$chosen  = $variation->get_attributes( 'edit' );
		foreach ( $given as $name => $option ) {
			$key = self::key_in( $offered, (string) $name );
			if ( null === $key || ! is_scalar( $option ) ) {
				$labels = implode( ', ', array_map( array( self::class, 'label' ), $offered ) ) ?: 'nothing yet';
				throw new Refusal( 'respira_invalid_args', "\"$name\" must be an attribute of the product, with one option.", 400, "It varies by $labels." );
			}
			// An importer may have stored an option that the product does not offer.
			if ( ( $chosen[ $key ] ?? null ) !== $option ) {
				$chosen[ $key ] = self::chosen_option( $offered[ $key ], trim( (string) $option ) );
			}
		}
		foreach ( array_diff_key( $offered, $chosen ) as $missing ) {
			throw new Refusal( 'respira_invalid_args', '"attributes" lacks "' . self::label( $missing ) . '".', 400, 'Give an empty text for any option.' );
		}
		if ( $chosen !== $variation->get_attributes( 'edit' ) ) {
			self::require_unique( $parent, $variation->get_id(), array_intersect_key( $chosen, $offered ) );
			$variation->set_attributes( $chosen );
		}
	}

	private static function chosen_option( WC_Product_Attribute $attribute, string $given ): string {
		$options = self::options( $attribute );
		$is_like = static fn( string $name, $stored ): bool => self::is_one_of( $given, $name, (string) $stored );
		$stored  = array_keys( $options, $given, true ) ?: array_keys( array_filter( $options, $is_like, ARRAY_FILTER_USE_BOTH ) );
		if ( '' !== $given && 1 !== count( $stored ) ) {
			$hint = Suggest::hint( $given, $options ) ?: 'Add it to the product\'s attributes first.';
			throw new Refusal( 'respira_invalid_args', 'The product has no "' . self::label( $attribute ) . "\" called \"$given\".", 400, $hint );
		}
		return (string) ( $stored[0] ?? '' );
	}

	/** Of two variations with the same options, customers would only ever get the first. */
	private static function require_unique( WC_Product $parent, int $id, array $chosen ): void {
		$others = array_diff( $parent->get_children(), array( $id ) );
		update_meta_cache( 'post', $others );
		foreach ( $others as $other ) {
			$differs = static fn( string $option, $key ): bool => get_post_meta( $other, "attribute_$key", true ) !== $option;
			if ( ! array_filter( $chosen, $differs, ARRAY_FILTER_USE_BOTH ) ) {
				throw new Refusal( 'respira_variation_exists', "Variation $other already has those options.", 409, 'woocommerce_update_variation changes it.' );
			}
		}
	}

	/** @param array<string, ?WC_Product_Attribute> $attributes */
	private static function key_in( array $attributes, string $name ): ?string {
		foreach ( array_filter( $attributes ) as $key => $attribute ) {
			if ( self::is_one_of( $name, self::label( $attribute ), $attribute->get_name(), preg_replace( '/^pa_/', '', (string) $key ) ) ) {
				return (string) $key;
			}
		}
		return null;
	}

	private static function is_one_of( string $name, string ...$names ): bool {
		return in_array( wc_strtolower( trim( $name ) ), array_map( 'wc_strtolower', $names ), true );
	}

	private static function label( WC_Product_Attribute $attribute ): string {
		return $attribute->is_taxonomy() ? wc_attribute_label( $attribute->get_name() ) : $attribute->get_name();
	}

	/** @return array<string, string> Each option's name, by what a variation stores for it. */
	private static function options( WC_Product_Attribute $attribute ): array {
		if ( ! $attribute->is_taxonomy() ) {
			return array_combine( $attribute->get_options(), array_map( 'strval', $attribute->get_options() ) );
		}
		return array_map( array( Html::class, 'to_text' ), array_column( (array) $attribute->get_terms(), 'name', 'slug' ) );
	}
}
