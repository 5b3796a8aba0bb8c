<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Journal\Entry;
use RespiraTui\Journal\LongValues;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\PluginCaches;
use RespiraTui\Model\Table;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\RequestState;
use Throwable;
use WP_Post;

/** The caches that raw writes leave stale. WordPress's own go object by object, as each chunk is written. */
final class CacheInvalidator {
	/** WordPress builds this option when it is missing, but not when it is wrong. */
	private const HAS_POSTS = 'wp_calendar_block_has_published_posts';
	/** What cache plugins need to work out a post's addresses. */
	private const SHORT_COLUMNS = 'ID, post_type, post_status, post_name, post_title, post_parent, post_author, post_date, post_date_gmt, post_mime_type, guid';

	/** The columns of WordPress's tables that hold what visitors read. */
	private const TEXT = '/^(post_(title|content|excerpt|name)|(meta|option)_value|name|slug|description|comment_(content|author)|display_name)$/D';

	/** @var array<string, true> */
	private array $failures = array();

	/**
	 * Calls what runs plugins' hooks. An error in one is remembered, and does not stop the undo.
	 *
	 * @param mixed ...$arguments
	 */
	public static function guarded( callable $care, ...$arguments ): void {
		try {
			$care( ...$arguments );
		} catch ( Throwable $error ) {
			RequestState::of( self::class )->failures[ Refusal::from( $error )->getMessage() ] = true;
		}
	}

	/** @return array[] Those errors as effects, once. */
	public static function take_failures(): array {
		$causes = array_keys( RequestState::of( self::class )->failures );
		RequestState::drop( self::class );
		$effect = static fn( string $cause ): array => array( 'kind' => 'job', 'description' => "A plugin's cache or count may be stale: $cause" );
		return array_map( $effect, $causes );
	}

	/** @param Entry[] $entries */
	public static function clean_caches( array $entries ): void {
		$posts         = array();
		$terms_changed = false;
		foreach ( $entries as $entry ) {
			$row  = $entry->key + $entry->about;
			$role = Entry::FILES === $entry->table ? '' : ( Table::find( $entry->table )->role ?? '' );
			switch ( $role ) {
				case 'posts':
					$posts[ $row['ID'] ] = $row;
					self::clean_post_counts( $entry );
					break;
				case 'postmeta':
					$posts[ $row['post_id'] ] ??= array();
					break;
				case 'term_relationships':
					$posts += 0 === strpos( $entry->object, 'post:' ) ? array( $row['object_id'] => array() ) : array();
					wp_cache_delete( (int) $row['object_id'], ( $row['taxonomy'] ?? '' ) . '_relationships' );
					$terms_changed = true;
					break;
				case 'terms':
				case 'term_taxonomy':
				case 'termmeta':
					wp_cache_delete( (int) $row['term_id'], 'terms' );
					wp_cache_delete( (int) $row['term_id'], 'term_meta' );
					$terms_changed = true;
					break;
				case 'comments':
				case 'commentmeta':
					self::clean_comment( (int) ( $row['comment_ID'] ?? $row['comment_id'] ), (int) ( $row['comment_post_ID'] ?? 0 ) );
					break;
				case 'users':
				case 'usermeta':
					self::clean_user( (int) ( $row['ID'] ?? $row['user_id'] ), $entry );
					break;
				case 'options':
					wp_cache_delete_multiple( array( $row['option_name'], 'alloptions', 'notoptions' ), 'options' );
					break;
				case 'sitemeta':
					$network = get_current_network_id();
					wp_cache_delete_multiple( array( "$network:{$row['meta_key']}", "$network:notoptions" ), 'site-options' );
			}
		}
		if ( $posts ) {
			self::clean_posts( $posts );
		}
		if ( $terms_changed ) {
			wp_cache_set( 'last_changed', microtime(), 'terms' );
		}
	}

	/** @param Entry[] $entries A restore's own, so that `before` is the text that goes away. */
	public static function note_outdated( array $entries ): void {
		foreach ( array_filter( $entries, static fn( Entry $entry ): bool => $entry->shown && Entry::FILES !== $entry->table ) as $entry ) {
			$object  = ObjectId::parse( $entry->object );
			$columns = array_keys( $entry->before ?? array() );
			// A list shows a post by its title, whichever of its fields puts it there.
			PluginCaches::outdate( $object, (string) ( $entry->about['post_title'] ?? '' ), '' );
			foreach ( Table::find( $entry->table )->role ? preg_grep( self::TEXT, $columns ) : $columns as $column ) {
				$values = array_map( array( LongValues::class, 'value' ), array( $entry->before[ $column ], $entry->after[ $column ] ?? '' ) );
				PluginCaches::outdate( $object, (string) $values[0], (string) $values[1] );
			}
		}
	}

	/**
	 * What WordPress and plugins derive from the rows, and would not know to derive again.
	 *
	 * @param Entry[] $entries
	 */
	public static function refresh_derived( array $entries ): void {
		global $wpdb;
		foreach ( $entries as $entry ) {
			if ( $wpdb->postmeta === $entry->table && MetaKinds::feeds_cache( (string) $entry->about['meta_key'] ) ) {
				MetaKinds::drop_caches( (int) $entry->about['post_id'] );
			} elseif ( $wpdb->posts === $entry->table && isset( $entry->before['post_content'], $entry->after['post_content'] ) ) {
				MetaKinds::drop_caches( (int) $entry->key['ID'] );
			} elseif ( 'option:' . self::HAS_POSTS === $entry->object && null !== get_option( self::HAS_POSTS, null ) ) {
				block_core_calendar_update_has_published_posts();
			} elseif ( 'option:user_count' === $entry->object ) {
				wp_update_user_counts();
			}
		}
		$objects = array_merge( array_column( $entries, 'object' ), self::wholes( $entries ), self::plugin_tables( $entries ) );
		$objects = array_map( array( ObjectId::class, 'parse' ), array_values( array_unique( $objects ) ) );
		foreach ( Integrations::active() as $integration ) {
			self::guarded( array( $integration, 'rebuild' ), $objects );
		}
	}

	/**
	 * @param Entry[] $entries
	 * @return string[] Each as row:NAME, since its rows may have gone back as parts of posts.
	 */
	private static function plugin_tables( array $entries ): array {
		$tables = array_map( array( Table::class, 'find' ), array_filter( array_unique( array_column( $entries, 'table' ) ) ) );
		$tables = array_filter( $tables, static fn( ?Table $table ): bool => $table && ! $table->role );
		return array_map( static fn( Table $table ): string => (string) ObjectId::of( 'row', $table->short_name ), $tables );
	}

	/**
	 * @param Entry[] $entries
	 * @return string[] The posts that some of these are parts of. A part that is gone can no longer tell.
	 */
	private static function wholes( array $entries ): array {
		$is_part = static fn( array $about ): bool => in_array( $about['post_type'] ?? '', Integrations::data()->part_types, true );
		$parents = array_filter( array_column( array_filter( array_column( $entries, 'about' ), $is_part ), 'post_parent' ) );
		return array_map( static fn( $id ): string => (string) ObjectId::of( 'post', $id ), $parents );
	}

	private static function clean_post_counts( Entry $entry ): void {
		foreach ( array_filter( array( $entry->about['post_type'], $entry->after['post_type'] ?? null ) ) as $type ) {
			wp_cache_delete_multiple( array( _count_posts_cache_key( $type ), _count_posts_cache_key( $type, 'readable' ) ), 'counts' );
		}
	}

	/** @param array<int, array> $posts What is known of each, which for a deleted post is all that there is. */
	public static function clean_posts( array $posts ): void {
		global $wpdb;
		$rows     = Db::rows( 'SELECT ' . self::SHORT_COLUMNS . " FROM $wpdb->posts WHERE ID IN " . Db::list( array_keys( $posts ) ) );
		$present  = array_column( $rows, null, 'ID' );
		$suffixes = array( '' );
		foreach ( $posts as $id => $known ) {
			$fields = array_replace( $present[ $id ] ?? $known, array( 'ID' => $id, 'filter' => 'raw' ) );
			$post   = new WP_Post( (object) $fields );
			self::guarded( 'clean_post_cache', $post );
			$suffixes[ $post->post_type ] = ":$post->post_type";
		}
		$keys = array();
		foreach ( array( 'server', 'gmt', 'blog' ) as $zone ) {
			foreach ( $suffixes as $suffix ) {
				array_push( $keys, "lastpostmodified:$zone$suffix", "lastpostdate:$zone$suffix" );
			}
		}
		wp_cache_delete_multiple( $keys, 'timeinfo' );
		delete_transient( 'is_multi_author' );
	}

	private static function clean_comment( int $id, int $post_id ): void {
		self::guarded( 'clean_comment_cache', $id );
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
