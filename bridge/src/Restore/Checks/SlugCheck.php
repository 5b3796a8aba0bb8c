<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Checks;

use RespiraTui\Model\Table;
use RespiraTui\Restore\Edit;
use RespiraTui\Restore\RestoreChunk;
use RespiraTui\Sessions\Labels;
use RespiraTui\Storage\Db;

/** Two posts or terms with one address would leave one of them out of reach. Forcing puts the old slug back all the same. */
final class SlugCheck implements Check {
	private const UNLISTED = array( 'draft', 'pending', 'auto-draft', 'inherit' );

	public static function check( RestoreChunk $chunk ): void {
		self::check_posts( $chunk );
		self::check_terms( $chunk );
	}

	private static function check_posts( RestoreChunk $chunk ): void {
		$wanted = array();
		$slugs  = array();
		foreach ( $chunk->edits_of( 'posts' ) as $edit ) {
			$address = self::address( $edit->target );
			if ( $address && self::address( $edit->current ) !== $address ) {
				$wanted[ $address ] = $edit;
				$slugs[]            = array( 'post_name' => $edit->target['post_name'] );
			}
		}
		$posts = Table::core( 'posts' );
		foreach ( $posts->read( $slugs ) as $row ) {
			$edit = $wanted[ self::address( $row ) ] ?? null;
			if ( $edit && ! UniqueKeyCheck::is_vacated( $chunk, $posts, $row, array( 'post_name', 'post_status', 'post_parent' ) ) ) {
				self::report( $chunk, $edit, "post:{$row['ID']}" );
			}
		}
	}

	/** Empty for a post that needs no address of its own. */
	private static function address( ?array $post ): string {
		if ( ! $post || '' === $post['post_name'] || in_array( $post['post_status'], self::UNLISTED, true ) || 'nav_menu_item' === $post['post_type'] ) {
			return '';
		}
		$parent = is_post_type_hierarchical( $post['post_type'] ) ? $post['post_parent'] : '';
		return "{$post['post_type']} $parent {$post['post_name']}";
	}

	private static function check_terms( RestoreChunk $chunk ): void {
		$wanted = array();
		foreach ( $chunk->edits_of( 'terms' ) as $edit ) {
			if ( isset( $edit->changed()['slug'] ) ) {
				$wanted[ $edit->target['slug'] ][] = $edit;
			}
		}
		if ( ! $wanted ) {
			return;
		}
		$terms = Table::core( 'terms' );
		foreach ( $terms->where( 'slug IN ' . Db::list( array_map( 'strval', array_keys( $wanted ) ) ) ) as $row ) {
			foreach ( $wanted[ $row['slug'] ] ?? array() as $edit ) {
				$is_rival = self::taxonomy( $chunk, $row['term_id'] ) === self::taxonomy( $chunk, $edit->key['term_id'] );
				if ( $is_rival && ! UniqueKeyCheck::is_vacated( $chunk, $terms, $row, array( 'slug' ) ) ) {
					self::report( $chunk, $edit, "term:{$row['term_id']}" );
				}
			}
		}
	}

	/** Of a term that is there, or that this chunk puts back. */
	private static function taxonomy( RestoreChunk $chunk, string $term_id ): ?string {
		global $wpdb;
		foreach ( $chunk->edits_of( 'term_taxonomy' ) as $edit ) {
			if ( $edit->inserts() && $edit->target['term_id'] === $term_id ) {
				return $edit->target['taxonomy'];
			}
		}
		return Db::value( "SELECT taxonomy FROM $wpdb->term_taxonomy WHERE term_id = " . (int) $term_id );
	}

	private static function report( RestoreChunk $chunk, Edit $edit, string $rival ): void {
		$chunk->conflict( $edit->object, 'slug', 'Its old slug has been taken since, by ' . Labels::object( $rival ) . '.' );
	}
}
