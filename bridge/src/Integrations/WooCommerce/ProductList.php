<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\WooCommerce;

use RespiraTui\CoreTools\Paging;
use RespiraTui\CoreTools\Posts\PostQuery;
use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Schema\Schema;
use RespiraTui\Storage\Db;
use RespiraTui\Tools\StepContext;
use stdClass;
use WP_Post;

/** Lists products, or a product's variations. */
final class ProductList {
	private const STATUSES = array( 'publish', 'draft', 'pending', 'private', 'future' );

	/** @return array<string, stdClass> */
	public static function args(): array {
		$one_of  = static fn( array $values ): array => array( 'enum' => array_keys( $values ) ) + Schema::ADVANCED;
		$filters = array(
			'status'            => Schema::text( 'Only those with this status; any unless set.', array( 'enum' => array( 'any', ...self::STATUSES ) ) ),
			'category'          => ProductArgs::term( 'product_cat', 'Only those in this category or one below it, by id, slug or name.' ),
			'tag'               => ProductArgs::term( 'product_tag', 'Only those with this tag, by id, slug or name.' ),
			'expand_variations' => Schema::flag( 'List what has a price: variations in place of their products, and no grouped product.' ),
			'sku'               => Schema::text( 'Only the product or variation with this SKU.', Schema::PLAIN + Schema::ADVANCED ),
			'type'              => Schema::text( 'Only products of this type.', $one_of( wc_get_product_types() ) ),
			'stock_status'      => Schema::text( 'Only those with this stock status.', $one_of( wc_get_product_stock_status_options() ) ),
		);
		return $filters + Paging::args() + Writes::pick( PostQuery::args(), array( 'modified_after', 'modified_before', 'orderby', 'order' ) );
	}

	public static function products( array $args, StepContext $context ): array {
		global $wpdb;
		$expands = ! empty( $args['expand_variations'] );
		$product = "CASE WHEN $wpdb->posts.post_type = 'product' THEN $wpdb->posts.ID ELSE $wpdb->posts.post_parent END";
		$status  = 'any' === ( $args['status'] ?? 'any' ) ? self::STATUSES : array( $args['status'] );
		$where   = " AND $product IN (SELECT ID FROM $wpdb->posts WHERE post_type = 'product' AND post_status IN " . Db::list( $status ) . ')';
		foreach ( array( 'category' => 'product_cat', 'tag' => 'product_tag' ) as $name => $taxonomy ) {
			if ( isset( $args[ $name ] ) ) {
				$id     = Terms::named( $taxonomy, $args[ $name ] )->term_id;
				$where .= " AND $product IN " . self::with_terms( $taxonomy, 'x.term_id', array( $id, ...get_term_children( $id, $taxonomy ) ) );
			}
		}
		$where .= isset( $args['type'] ) ? " AND $product IN " . self::with_terms( 'product_type', 'slug', array( $args['type'] ) ) : '';
		if ( $expands ) {
			$where .= " AND $wpdb->posts.ID NOT IN " . self::with_terms( 'product_type', 'slug', array( 'variable', 'grouped' ) );
			$where .= " AND ($wpdb->posts.post_type = 'product' OR $product IN " . self::with_terms( 'product_type', 'slug', array( 'variable' ) ) . ')';
		}
		if ( isset( $args['sku'] ) ) {
			$where .= " AND $wpdb->posts.ID = " . ( '' === trim( $args['sku'] ) ? 0 : (int) Products::id_by_sku( trim( $args['sku'] ) ) );
		}
		if ( isset( $args['stock_status'] ) ) {
			$value  = Db::quote( $args['stock_status'] );
			$where .= " AND $wpdb->posts.ID IN (SELECT post_id FROM $wpdb->postmeta WHERE meta_key = '_stock_status' AND meta_value = $value)";
		}
		// A variation that is switched off is private.
		$query = array(
			'post_type'   => $expands || isset( $args['sku'] ) ? WooCommerce::PRODUCT_TYPES : 'product',
			'post_status' => array( 'publish' ) === $status ? $status : self::STATUSES,
		);
		return self::page( 'products', $args, $query, $where, $context );
	}

	public static function variations( array $args, StepContext $context ): array {
		Products::variable( $args['id'] );
		$query = array( 'post_type' => 'product_variation', 'post_status' => array( 'publish', 'private' ) );
		return self::page( 'variations', $args + array( 'post_parent' => $args['id'], 'orderby' => 'menu_order' ), $query, '', $context );
	}

	private static function page( string $key, array $args, array $query, string $where, StepContext $context ): array {
		$result = static fn( WP_Post $post ): array => Products::result( Products::get( $post->ID ), $context );
		return PostQuery::page( get_post_type_object( 'product' ), $key, $args, $query, $result, $where );
	}

	/** @return string SQL for the ids of the posts that have one of these terms. */
	private static function with_terms( string $taxonomy, string $column, array $values ): string {
		global $wpdb;
		$from = "$wpdb->term_relationships r JOIN $wpdb->term_taxonomy x ON x.term_taxonomy_id = r.term_taxonomy_id"
			. " JOIN $wpdb->terms t ON t.term_id = x.term_id";
		return "(SELECT object_id FROM $from WHERE taxonomy = '$taxonomy' AND $column IN " . Db::list( $values ) . ')';
	}
}
