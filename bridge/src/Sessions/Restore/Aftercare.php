<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Restore;

use RespiraTui\Caches;
use RespiraTui\Sessions\Journal\Entry;
use RespiraTui\Sessions\Journal\Table;
use RespiraTui\Storage\Db;
use WP_Post;

/** What raw writes leave undone: counts, and caches. Caches go object by object, since a full flush can hit other sites. */
final class Aftercare {
	/** @param Entry[] $entries */
	public static function recount( array $entries ): void {
		global $wpdb;
		$terms     = array();
		$posts     = array();
		$commented = array();
		foreach ( $entries as $entry ) {
			$changed = ( $entry->before ?? array() ) + ( $entry->after ?? array() );
			if ( $wpdb->term_relationships === $entry->table || ( $wpdb->term_taxonomy === $entry->table && ! $entry->before ) ) {
				$terms[] = (int) $entry->key['term_taxonomy_id'];
			} elseif ( $wpdb->posts === $entry->table && isset( $changed['post_status'] ) ) {
				$posts[] = (int) $entry->key['ID'];
			} elseif ( $wpdb->comments === $entry->table ) {
				array_push( $commented, (int) $entry->about['comment_post_ID'], (int) ( $entry->after['comment_post_ID'] ?? 0 ) );
			}
		}
		if ( $terms || $posts ) {
			$related = Db::column( "SELECT DISTINCT term_taxonomy_id FROM $wpdb->term_relationships WHERE object_id IN " . Db::list( $posts ) );
			$where   = 'term_taxonomy_id IN ' . Db::list( array_unique( array_merge( $terms, $related ) ) );
			foreach ( Db::rows( "SELECT term_taxonomy_id, term_id, taxonomy FROM $wpdb->term_taxonomy WHERE $where" ) as $term ) {
				if ( taxonomy_exists( $term['taxonomy'] ) ) {
					wp_update_term_count_now( array( $term['term_taxonomy_id'] ), $term['taxonomy'] );
					wp_cache_delete( (int) $term['term_id'], 'terms' );
				}
			}
		}
		// Not wp_update_comment_count, which tells plugins that the post was edited.
		foreach ( array_filter( array_unique( $commented ) ) as $id ) {
			$count = Db::value( "SELECT COUNT(*) FROM $wpdb->comments WHERE comment_post_ID = $id AND comment_approved = '1' AND comment_type <> 'note'" );
			Db::update( $wpdb->posts, array( 'comment_count' => $count ), "ID = $id" );
			wp_cache_delete( $id, 'posts' );
		}
	}

	/** @param Entry[] $entries */
	public static function clean_caches( array $entries ): void {
		$posts  = array();
		$groups = array();
		foreach ( $entries as $entry ) {
			$row  = $entry->key + $entry->about;
			$role = Entry::FILES === $entry->table ? '' : ( Table::find( $entry->table )->role ?? '' );
			if ( 'posts' === $role || 'postmeta' === $role || 'term_relationships' === $role ) {
				$id           = (int) ( $row['ID'] ?? $row['post_id'] ?? $row['object_id'] );
				$posts[ $id ] = ( $posts[ $id ] ?? array() ) + ( 'posts' === $role ? $row : array() );
				self::clean_post_part( $id, $row, $entry );
				$groups += 'term_relationships' === $role ? array( 'terms' => true ) : array();
			} elseif ( 'terms' === $role || 'term_taxonomy' === $role || 'termmeta' === $role ) {
				wp_cache_delete( (int) $row['term_id'], 'terms' );
				wp_cache_delete( (int) $row['term_id'], 'term_meta' );
				$groups['terms'] = true;
			} elseif ( 'comments' === $role || 'commentmeta' === $role ) {
				self::clean_comment( (int) ( $row['comment_ID'] ?? $row['comment_id'] ), (int) ( $row['comment_post_ID'] ?? 0 ) );
			} elseif ( 'users' === $role || 'usermeta' === $role ) {
				self::clean_user( (int) ( $row['ID'] ?? $row['user_id'] ), $entry );
			} elseif ( 'options' === $role ) {
				wp_cache_delete_multiple( array( $row['option_name'], 'alloptions', 'notoptions' ), 'options' );
			} elseif ( 'sitemeta' === $role ) {
				wp_cache_delete_multiple( array( get_current_network_id() . ":{$row['meta_key']}", get_current_network_id() . ':notoptions' ), 'site-options' );
			}
		}
		self::clean_posts( $posts );
		foreach ( array_keys( $groups ) as $group ) {
			wp_cache_set( 'last_changed', microtime(), $group );
		}
	}

	/**
	 * What WordPress and page builders derive from the rows, and would not know to derive again.
	 *
	 * @param Entry[] $entries
	 */
	public static function refresh_derived( array $entries ): void {
		global $wpdb;
		foreach ( $entries as $entry ) {
			if ( $wpdb->postmeta === $entry->table && 0 === strpos( (string) $entry->about['meta_key'], '_elementor_' ) ) {
				Caches::forget_rendering( (int) $entry->about['post_id'] );
			} elseif ( $wpdb->posts === $entry->table && isset( $entry->before['post_content'], $entry->after['post_content'] ) ) {
				Caches::forget_rendering( (int) $entry->key['ID'] );
			} elseif ( 'option:wp_calendar_block_has_published_posts' === $entry->object && $entry->after ) {
				block_core_calendar_update_has_published_posts();
			} elseif ( 'option:user_count' === $entry->object ) {
				wp_update_user_counts();
			}
		}
	}

	private static function clean_post_part( int $id, array $row, Entry $entry ): void {
		if ( isset( $row['taxonomy'] ) ) {
			wp_cache_delete( $id, "{$row['taxonomy']}_relationships" );
		}
		foreach ( array_filter( array( $row['post_type'] ?? null, $entry->after['post_type'] ?? null ) ) as $type ) {
			wp_cache_delete_multiple( array( _count_posts_cache_key( $type ), _count_posts_cache_key( $type, 'readable' ) ), 'counts' );
		}
	}

	/** @param array<int, array> $posts What is known of each, which for a deleted post is all that there is. */
	private static function clean_posts( array $posts ): void {
		if ( ! $posts ) {
			return;
		}
		$present = array_column( Db::rows( "SELECT * FROM {$GLOBALS['wpdb']->posts} WHERE ID IN " . Db::list( array_keys( $posts ) ) ), null, 'ID' );
		$types   = array( '' );
		foreach ( $posts as $id => $known ) {
			$post = new WP_Post( (object) ( array( 'ID' => $id, 'filter' => 'raw' ) + ( $present[ $id ] ?? $known ) ) );
			clean_post_cache( $post );
			$types[ $post->post_type ] = ":$post->post_type";
		}
		foreach ( array( 'server', 'gmt', 'blog' ) as $zone ) {
			wp_cache_delete_multiple( preg_filter( '/^/', "lastpostmodified:$zone", $types ), 'timeinfo' );
			wp_cache_delete_multiple( preg_filter( '/^/', "lastpostdate:$zone", $types ), 'timeinfo' );
		}
		delete_transient( 'is_multi_author' );
	}

	private static function clean_comment( int $id, int $post_id ): void {
		clean_comment_cache( $id );
		wp_cache_delete( $id, 'comment_meta' );
		wp_cache_delete( $post_id, 'posts' );
		wp_cache_delete_multiple( array( 'comments-0', "comments-$post_id" ), 'counts' );
		wp_cache_delete_multiple( array( 'lastcommentmodified:server', 'lastcommentmodified:gmt', 'lastcommentmodified:blog' ), 'timeinfo' );
	}

	private static function clean_user( int $id, Entry $entry ): void {
		foreach ( array( 'user_login' => 'userlogins', 'user_nicename' => 'userslugs', 'user_email' => 'useremail' ) as $column => $group ) {
			wp_cache_delete_multiple( array_filter( array( $entry->before[ $column ] ?? null, $entry->after[ $column ] ?? null ) ), $group );
		}
		wp_cache_delete( $id, 'users' );
		wp_cache_delete( $id, 'user_meta' );
		wp_cache_set( 'last_changed', microtime(), 'users' );
	}
}
