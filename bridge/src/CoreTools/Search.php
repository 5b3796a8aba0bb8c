<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools;

use RespiraTui\CoreTools\Menus\MenuItems;
use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\Model\Integrations;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use WP_Term;
use WP_User;

/** Finds things by words or id, for the pickers in forms. */
final class Search {
	private const MAX_RESULTS = 30;

	/** @return array<array{id: int, label: string, detail: string, slug: string}> */
	public static function find( string $kind, string $query, ?string $subtype ): array {
		$query = trim( $query );
		switch ( $kind ) {
			case 'post':
				// A menu item's object may be a term.
				$is_term = null !== $subtype && ! post_type_exists( $subtype ) && taxonomy_exists( $subtype );
				return $is_term ? self::terms( $query, array( $subtype ) ) : self::posts( $query, (array) ( $subtype ?? Posts::types() ) );
			case 'media':
				return self::posts( $query, array( 'attachment' ) );
			case 'term':
				return self::terms( $query, (array) ( $subtype ?? Terms::taxonomies() ) );
			case 'menu':
				return self::terms( $query, array( 'nav_menu' ) );
			case 'menu_item':
				return self::menu_items( $query );
			case 'comment':
				return self::comments( $query );
			case 'user':
				return self::users( $query );
			default:
				throw new Refusal( 'respira_invalid_request', "There is no search for \"$kind\"." );
		}
	}

	/** @param string[] $types */
	private static function posts( string $query, array $types ): array {
		global $wpdb;
		$select = "SELECT ID FROM $wpdb->posts WHERE post_type IN " . Db::list( $types ) . " AND post_status NOT IN ('trash', 'auto-draft')";
		$titled = static fn( string $text ): string => 'post_title LIKE ' . Db::quote( '%' . $wpdb->esc_like( $text ) . '%' );
		$like   = $titled( Html::escape_name( $query ) ) . ' OR ' . $titled( $query );
		$own    = current_user_can( 'edit_others_posts' ) ? '' : 'post_author = ' . get_current_user_id() . ' DESC, ';
		$codes  = '' === $query ? array() : Integrations::data()->codes;
		$coded  = "SELECT post_id FROM $wpdb->postmeta WHERE meta_value LIKE " . Db::quote( $wpdb->esc_like( $query ) . '%' ) . ' AND meta_key IN ';
		$exact  = self::select_with_parts( $types ) ?? $select;
		$ids    = array_merge(
			self::id_in( $query ) ? Db::column( "$exact AND ID = " . self::id_in( $query ) ) : array(),
			Db::column( "$select AND ($like) ORDER BY {$own}ID DESC LIMIT " . self::MAX_RESULTS ),
			$codes ? Db::column( "$exact AND ID IN ($coded" . Db::list( $codes ) . ') ORDER BY ID LIMIT ' . self::MAX_RESULTS ) : array()
		);
		_prime_post_caches( $ids, false, false );
		$choices = array();
		foreach ( array_map( 'get_post', $ids ) as $post ) {
			if ( current_user_can( 'edit_post', $post->ID ) ) {
				$detail               = $post->post_mime_type ?: "$post->post_type, $post->post_status";
				$choices[ $post->ID ] = self::choice( $post->ID, $post->post_title, $detail, $post->post_name ) + array( 'post_type' => $post->post_type );
			}
		}
		return array_values( $choices );
	}

	/**
	 * An id or a code may name a part of a post, such as a product's variation. Null where no plugin has parts.
	 *
	 * @param string[] $types
	 */
	private static function select_with_parts( array $types ): ?string {
		$parts = Integrations::data()->part_types;
		$posts = "SELECT ID FROM {$GLOBALS['wpdb']->posts} WHERE post_status NOT IN ('trash', 'auto-draft') AND";
		$whole = 'post_type IN ' . Db::list( $types );
		return $parts ? "$posts ($whole OR (post_type IN " . Db::list( $parts ) . " AND post_parent IN ($posts $whole)))" : null;
	}

	/** @param string[] $taxonomies */
	private static function terms( string $query, array $taxonomies ): array {
		$may_use = static fn( string $name ): bool => taxonomy_exists( $name ) && current_user_can( get_taxonomy( $name )->cap->assign_terms );
		$allowed = array_filter( $taxonomies, $may_use );
		if ( ! $allowed ) {
			return array();
		}
		$find   = static fn( array $by ): array => get_terms( $by + array( 'taxonomy' => $allowed, 'hide_empty' => false, 'number' => self::MAX_RESULTS ) );
		$terms  = self::by_id_then( $query, $find, array( 'search' => Html::escape_name( $query ) ) );
		$choice = static fn( WP_Term $term ): array => self::choice( $term->term_id, $term->name, $term->taxonomy, $term->slug );
		return array_values( array_column( array_map( $choice, $terms ), null, 'id' ) );
	}

	/** Not by SQL, since most items take their title from a page. */
	private static function menu_items( string $query ): array {
		$choices = array();
		foreach ( current_user_can( 'edit_theme_options' ) ? wp_get_nav_menus() : array() as $menu ) {
			foreach ( MenuItems::of( $menu->term_id ) as $item ) {
				$choice = self::choice( $item['id'], $item['title'], Html::to_text( $menu->name ), '' );
				if ( self::id_in( $query ) === $item['id'] ) {
					array_unshift( $choices, $choice );
				} elseif ( preg_match( '/' . preg_quote( $query, '/' ) . '/iu', $choice['label'] ) ) {
					$choices[] = $choice;
				}
			}
		}
		return array_slice( $choices, 0, self::MAX_RESULTS );
	}

	private static function comments( string $query ): array {
		$names   = array( 'include' => 'comment__in' );
		$find    = static fn( array $by ): array => get_comments( Writes::renamed( $by, $names ) + array( 'number' => self::MAX_RESULTS ) );
		$choices = array();
		foreach ( self::by_id_then( $query, $find, array( 'search' => $query ) ) as $comment ) {
			$id = (int) $comment->comment_ID;
			if ( current_user_can( 'edit_comment', $id ) ) {
				$choices[ $id ] = self::choice( $id, wp_html_excerpt( $comment->comment_content, 60, '…' ), Html::to_text( $comment->comment_author ), '' );
			}
		}
		return array_values( $choices );
	}

	private static function users( string $query ): array {
		$find    = static fn( array $by ): array => get_users( $by + array( 'number' => self::MAX_RESULTS, 'count_total' => false ) );
		$search  = '' === $query ? array() : array( 'search' => "*$query*", 'search_columns' => array( 'user_login', 'display_name' ) );
		$may_see = current_user_can( 'list_users' ) || current_user_can( 'edit_others_posts' );
		$users   = $may_see ? self::by_id_then( $query, $find, $search ) : array( wp_get_current_user() );
		$choice  = static fn( WP_User $user ): array => self::choice( $user->ID, $user->display_name, implode( ', ', $user->roles ), $user->user_nicename );
		return array_values( array_column( array_map( $choice, $users ), null, 'id' ) );
	}

	/** @param callable(array): array $find */
	private static function by_id_then( string $query, callable $find, array $search ): array {
		$id = self::id_in( $query );
		return array_merge( $id ? $find( array( 'include' => array( $id ) ) ) : array(), $find( $search ) );
	}

	private static function id_in( string $query ): int {
		return ctype_digit( $query ) ? (int) $query : 0;
	}

	private static function choice( int $id, string $html, string $detail, string $slug ): array {
		return array( 'label' => Html::to_text( $html ) ?: '(no title)' ) + compact( 'id', 'detail', 'slug' );
	}
}
