<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\WooCommerce;

use RespiraTui\CoreTools\Writes;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use WC_Data;
use WC_Data_Exception;
use WP_Post;

/** Sets and saves a product or a coupon through WooCommerce. */
final class Saving {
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
