<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Usage;

use RespiraTui\Journal\Files\Files;
use RespiraTui\Model\CoreTables;
use RespiraTui\Model\ObjectId;
use RespiraTui\Restore\Selection;
use RespiraTui\Sessions\RowHistory;
use RespiraTui\Storage\Db;
use RespiraTui\Storage\ObjectCache;
use Throwable;
use WP_Post;
use WP_Term;

/** The posts, terms and files that a session created, by every id and address that could name them, and the new addresses of those that it moved. */
final class Targets {
	public const UNUSABLE_TYPES = array( 'revision', 'nav_menu_item' );

	private const EMBEDDED_TYPES = array( 'attachment', 'wp_block', 'wp_navigation' );
	private const MOST_LISTED    = 2000;
	private const POST_COLUMNS   = 'ID, post_author, post_date, post_date_gmt, post_status, post_name, post_parent, post_type, post_mime_type, guid';

	/** One of the objects, from the start of the session. */
	public ?string $oldest = null;
	/** Posts with higher ids were added after the session began. */
	public int $first_post = PHP_INT_MAX;
	public SearchTerms $marks;
	/** Those of the things that content shows, and does not just link to: files, patterns and navigation menus. */
	public SearchTerms $embedded_marks;
	/** Those of plain links, such as a search and replace puts into old posts. */
	public SearchTerms $link_marks;
	public Moves $moves;

	private Addresses $addresses;
	private Detours $detours;
	/** @var array<string, true> The keys of the addresses that are likely to have links from before the session. */
	private array $long_known = array();
	/** @var array<int, true> The ids of the posts and terms. */
	private array $numbers = array();
	/** @var array<string, string> By place, the owners of the rows that the session wrote in plugins' tables. */
	private array $plugin_rows = array();
	/** @var array<string, string> By the keys of Addresses, Ids and ShortcodeNames. */
	private array $objects = array();
	/** @var array<string, bool> For each of the session's objects, whether it is a new post or term. */
	private array $is_new = array();

	public function __construct( Selection $selection ) {
		$this->addresses      = new Addresses();
		$this->marks          = new SearchTerms();
		$this->embedded_marks = new SearchTerms();
		$this->link_marks     = new SearchTerms( '=' );
		$this->detours        = new Detours();
		$this->moves          = new Moves();
		foreach ( $selection->chunks() as $number => $objects ) {
			$this->is_new += array_fill_keys( $objects, false );
			if ( $number ) {
				// Working out addresses fills the object cache.
				ObjectCache::forget_runtime();
			}
			$this->add_chunk( $selection->histories( preg_grep( '/^(post|term|file):|^row:[^:]*redirect/i', $objects ) ) );
		}
		if ( $this->oldest ) {
			$this->detours->follow( fn( string $text ): ?string => array_key_first( $this->in( $text ) ), array( $this, 'add_detour' ) );
		}
	}

	/** For the rows in which that column may hold one of the ids. */
	public function id_condition( string $column ): string {
		$ids = array_keys( $this->numbers );
		return count( $ids ) > self::MOST_LISTED ? Db::name( $column ) . ' >= ' . min( $ids ) : Db::name( $column ) . ' IN ' . Db::list( $ids );
	}

	/** The object with which a plugin's row is restored, if the session wrote it. */
	public function owner_of_row( string $place ): ?string {
		return $this->plugin_rows[ $place ] ?? null;
	}

	public function has_embedded(): bool {
		return ! $this->embedded_marks->is_empty();
	}

	public function was_created( string $object ): bool {
		return $this->is_new[ $object ] ?? false;
	}

	public function was_edited( string $object ): bool {
		return ! ( $this->is_new[ $object ] ?? true );
	}

	/**
	 * @param string $name The value's meta key or option name.
	 * @return array<string, int> The objects that a value names, each with the surest form in which it does.
	 */
	public function in( string $text, string $name = '' ): array {
		$found = array();
		$keys  = strpbrk( $text, '/?%&' ) ? array_keys( $this->addresses->in( $text ) ) : array();
		$keys  = array_merge( $keys, ShortcodeNames::in( $text ) );
		// Without folders for months, an attachment's file is a bare name.
		if ( '_wp_attached_file' === $name ) {
			$keys[] = Addresses::file_key( $text );
		}
		foreach ( $keys as $key ) {
			$is_file = 0 === strncmp( (string) $key, 'file:', 5 );
			$object  = $this->objects[ $key ] ?? ( $is_file ? $this->original_of( $key ) : null );
			if ( $object ) {
				$form             = $is_file ? Reference::FILE : ( preg_match( '/^\?\w+=\d+$/D', $key ) ? Reference::ID : Reference::ADDRESS );
				$found[ $object ] = max( isset( $this->long_known[ $key ] ) ? Reference::DETOUR : $form, $found[ $object ] ?? 0 );
			}
		}
		return $this->by_ids( array_keys( Ids::among( $this->numbers, $text, $name ) ) ) + $found;
	}

	/**
	 * @param string[] $keys From Ids.
	 * @return array<string, int>
	 */
	public function by_ids( array $keys ): array {
		$objects = array_map( fn( string $key ): ?string => $this->objects[ $key ] ?? null, $keys );
		return array_fill_keys( array_filter( $objects ), Reference::ID );
	}

	/** Sizes and formats may have been made since the upload. */
	private function original_of( string $key ): ?string {
		$original = preg_replace( '~' . Files::SIZE_SUFFIXES . '(\.\w+?)(\.webp|\.avif)?$~D', '$3', $key, 1 );
		return $this->objects[ $original ] ?? null;
	}

	/** @param RowHistory[] $histories */
	private function add_chunk( array $histories ): void {
		global $wpdb;
		$types = array();
		$terms = array();
		$moved = array();
		$core  = array_flip( CoreTables::names() );
		foreach ( $histories as $place => $history ) {
			$object = $history->first->object;
			if ( ! $history->is_file() && ! isset( $core[ $history->first->table ] ) ) {
				$this->plugin_rows[ $place ] = $object;
				$this->detours->add( $history );
				continue;
			}
			if ( ! $history->created() && in_array( $history->first->table, array( $wpdb->posts, $wpdb->terms ), true ) ) {
				$this->moves->note_vacated( $history );
				$moved[ $object ] ??= $history->deleted() ? null : Moves::form( $history->after() + $history->about, $history->before() );
			}
			if ( ! $history->created() || $history->deleted() ) {
				continue;
			}
			if ( $history->is_file() ) {
				$this->add_file( $object, $history->first->key['path'] );
			} elseif ( isset( $history->first->key['ID'], $history->about['post_type'] ) && "post:{$history->first->key['ID']}" === $object ) {
				$types[ (int) $history->first->key['ID'] ] = $history->about['post_type'];
				$this->is_new[ $object ]                 = true;
			} elseif ( array( 'term_taxonomy_id' ) === array_keys( $history->first->key )
				&& isset( $history->about['term_id'], $history->about['taxonomy'] ) ) {
				$terms[ (int) $history->about['term_id'] ] = $history->about['taxonomy'];
				$this->is_new[ $object ]                 = true;
			}
		}
		$this->first_post = min( array_merge( array( $this->first_post ), array_keys( $types ) ) );
		$this->add_posts( array_diff( $types, self::UNUSABLE_TYPES ) );
		_prime_term_caches( array_keys( $terms ), false );
		foreach ( $terms as $id => $taxonomy ) {
			$this->add_term( $id, $taxonomy );
		}
		$this->add_moved( array_filter( $moved, 'is_int' ) );
	}

	/** @param array<string, int> $forms By object. Their ids stay, so only their addresses count. */
	private function add_moved( array $forms ): void {
		global $wpdb;
		$ids = ObjectId::numbers( 'post', array_keys( $forms ) );
		foreach ( $ids ? Db::rows( 'SELECT ' . self::POST_COLUMNS . " FROM $wpdb->posts WHERE ID IN " . Db::list( $ids ) ) : array() as $row ) {
			$post = new WP_Post( sanitize_post( (object) $row, 'raw' ) );
			if ( self::has_address( $post ) ) {
				$known = count( $this->objects );
				$this->add_permalink( $post );
				if ( Reference::DETOUR === $forms[ "post:$post->ID" ] && count( $this->objects ) > $known ) {
					$this->long_known[ array_key_last( $this->objects ) ] = true;
				}
			}
		}
		foreach ( array_map( 'get_term', ObjectId::numbers( 'term', array_keys( $forms ) ) ) as $term ) {
			if ( $term instanceof WP_Term ) {
				$this->add_archive( $term->term_id, $term->taxonomy );
			}
		}
	}

	/** @param array<int, string> $types By id. A post that is about to be deleted has another type in its row. */
	private function add_posts( array $types ): void {
		global $wpdb;
		$linkable = array();
		foreach ( Db::rows( 'SELECT ' . self::POST_COLUMNS . " FROM $wpdb->posts WHERE ID IN " . Db::list( array_keys( $types ) ) ) as $row ) {
			$id   = (int) $row['ID'];
			$post = new WP_Post( sanitize_post( (object) ( array( 'post_type' => $types[ $id ] ) + $row ), 'raw' ) );
			$this->add( "post:$id", "post:$id", "?p=$id", 'page' === $post->post_type ? "?page_id=$id" : "?p=$id" );
			$this->add_id( $id );
			if ( in_array( $post->post_type, self::EMBEDDED_TYPES, true ) ) {
				$this->embedded_marks->add_id( $id );
			}
			if ( 'attachment' === $post->post_type ) {
				$this->add( "post:$id", "media:$id", "?attachment_id=$id" );
				$this->addresses->add_host( $post->guid );
			}
			if ( self::has_address( $post ) ) {
				$linkable[ $id ] = $post;
			}
		}
		// An address can hold the post's category or language.
		self::text_from( 'update_object_term_cache', array_keys( $linkable ), array_unique( array_column( $linkable, 'post_type' ) ) );
		foreach ( $linkable as $post ) {
			$this->add_permalink( $post );
		}
		$this->add_meta_names( array_keys( $types ) );
		// WordPress redirects from each slug that a post has had.
		$old_slugs = "SELECT post_id, meta_value FROM $wpdb->postmeta WHERE meta_key = '_wp_old_slug' AND post_id IN " . Db::list( array_keys( $linkable ) );
		foreach ( $linkable ? Db::rows( $old_slugs ) : array() as list( 'post_id' => $id, 'meta_value' => $slug ) ) {
			$linkable[ $id ]->post_name = (string) $slug;
			$this->add_address( "post:$id", self::text_from( 'get_permalink', $linkable[ $id ] ), (string) $slug, (int) $id );
		}
	}

	/** @param int[] $ids */
	private function add_meta_names( array $ids ): void {
		global $wpdb;
		foreach ( $ids ? ShortcodeNames::meta_keys() : array() as $key ) {
			$where = 'meta_key = ' . Db::quote( $key ) . ' AND post_id IN ' . Db::list( $ids );
			foreach ( Db::rows( "SELECT post_id, meta_value FROM $wpdb->postmeta WHERE $where" ) as $row ) {
				$this->add_shortcode_name( "post:{$row['post_id']}", "meta:$key", (string) $row['meta_value'] );
			}
		}
	}

	private function add_shortcode_name( string $object, string $holder, string $name ): void {
		$mark = ShortcodeNames::mark( $holder );
		if ( null !== $mark && '' !== $name ) {
			$this->add( $object, ShortcodeNames::key( $holder, $name ) );
			$this->marks->add_slug( $name, $mark );
		}
	}

	private function add_permalink( WP_Post $post ): void {
		$post->post_status = 'attachment' === $post->post_type ? 'inherit' : 'publish';
		$this->moves->note_taken( "post:$post->ID", get_object_vars( $post ) );
		$this->add_address( "post:$post->ID", self::text_from( 'get_permalink', $post ), $post->post_name, $post->ID );
	}

	private function add_id( int $id ): void {
		$this->numbers[ $id ] = true;
		$this->marks->add_id( $id );
	}

	/** People link to a scheduled post by the address that it will have. */
	private static function has_address( WP_Post $post ): bool {
		if ( 'attachment' === $post->post_type ) {
			return (bool) get_option( 'wp_attachment_pages_enabled', true );
		}
		return ! in_array( $post->post_status, array( 'draft', 'pending', 'auto-draft', 'trash' ), true ) && is_post_type_viewable( $post->post_type );
	}

	private function add_term( int $id, string $taxonomy ): void {
		$this->add( "term:$id", "term:$id", 'category' === $taxonomy ? "?cat=$id" : "term:$id" );
		$this->add_id( $id );
		$this->add_shortcode_name( "term:$id", "slug:$taxonomy", rawurldecode( self::text_from( 'get_term_field', 'slug', $id, $taxonomy, 'raw' ) ) );
		if ( 'nav_menu' === $taxonomy ) {
			// It goes with the menu, so its links are the session's own.
			$this->is_new[ 'post:' . MenuCopy::of( $id ) ] = true;
		}
		$this->add_archive( $id, $taxonomy );
	}

	private function add_archive( int $id, string $taxonomy ): void {
		$link = is_taxonomy_viewable( $taxonomy ) ? self::text_from( 'get_term_link', $id, $taxonomy ) : '';
		if ( '' !== $link ) {
			$slug = get_term( $id, $taxonomy )->slug;
			$this->moves->note_taken( "term:$id", compact( 'slug' ) );
			$this->add_address( "term:$id", $link, $slug, $id );
		}
	}

	/**
	 * Empty where a plugin's filter fails, which must not stop an undo. Without its address, an object is still found by its id.
	 *
	 * @param mixed ...$arguments
	 */
	private static function text_from( callable $find, ...$arguments ): string {
		try {
			$text = $find( ...$arguments );
		} catch ( Throwable $from_a_plugin ) {
			return '';
		}
		return is_string( $text ) ? $text : '';
	}

	/** An address with neither the slug nor the id, such as the front page's, outlives the object. */
	private function add_address( string $object, string $url, string $slug, int $id ): void {
		$slug  = rawurldecode( $slug );
		$path  = Addresses::path_key( $url );
		$query = rawurldecode( (string) wp_parse_url( $url, PHP_URL_QUERY ) );
		$this->addresses->add_host( $url );
		$this->link_marks->add_id( $id );
		if ( '' === $slug ) {
			return;
		}
		if ( preg_match( '~(?:^|&)(\w+=(?:[^&]*/)?' . preg_quote( $slug, '~' ) . ')(?:&|$)~D', $query, $pair ) ) {
			$this->add( $object, Addresses::fold( "?$pair[1]" ) );
			$this->marks->add_slug( $slug, '?', '%3F', '%3f' );
			$this->link_marks->add_slug( $slug, '/?' );
		} elseif ( '' === $query && false !== strpos( $path, $slug ) ) {
			$this->add_path( $object, $path, $slug );
		} elseif ( '' === $query && false !== strpos( $path, (string) $id ) ) {
			$this->add( $object, Addresses::fold( $path ) );
			$this->link_marks->add_name( (string) $id, '"/', "'/", ...$this->addresses->hosts() );
		}
	}

	/** @param string $name The part of the path that tells it from others. */
	private function add_path( string $object, string $path, string $name ): void {
		$this->add( $object, Addresses::fold( $path ) );
		$this->marks->add_slug( $name, '/', '%2F', '%2f' );
		$this->link_marks->add_slug( $name, '"/', "'/", ...$this->addresses->hosts() );
	}

	public function add_detour( string $path, string $object ): void {
		if ( ! isset( $this->objects[ Addresses::fold( $path ) ] ) ) {
			$this->long_known[ Addresses::fold( $path ) ] = true;
			$this->objects[ Addresses::fold( $path ) ]    = $object;
			$this->marks->add_slug( basename( $path ), '/', '%2F', '%2f' );
		}
	}

	private function add_file( string $object, string $path ): void {
		$this->add( $object, Addresses::file_key( $path ) );
		$stem = preg_replace( '~^.*/|' . Files::SIZE_SUFFIXES . '(\.\w+)*$~D', '', $path );
		$type = preg_match( '/\.\w+$/D', $path, $found ) ? $found[0] : '/';
		$this->marks->add_name( $stem, $type );
		$this->embedded_marks->add_name( $stem, $type );
	}

	private function add( string $object, string ...$keys ): void {
		$this->oldest = $object;
		foreach ( $keys as $key ) {
			$this->objects[ $key ] = $object;
		}
	}
}
