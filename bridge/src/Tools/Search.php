<?php
declare( strict_types=1 );

namespace RespiraTui\Tools;

use RespiraTui\Playbooks\Templates\Html;
use RespiraTui\Refusal;
use RespiraTui\Storage\Db;
use RespiraTui\Tools\Posts\Posts;
use RespiraTui\Tools\Terms\Terms;
use WP_Post;
use WP_Term;
use WP_User;

/** Finds things by words or id, for the pickers in forms. */
final class Search {
	private const MOST = 30;

	/** @return array<array{id: int, label: string, detail: string, slug: string}> */
	public static function find( string $kind, string $query, ?string $subtype ): array {
		$query = trim( $query );
		switch ( $kind ) {
			case 'post':
			case 'media':
			case 'menu_item':
				$types = array( 'media' => 'attachment', 'menu_item' => 'nav_menu_item' );
				return self::posts( $query, (array) ( $types[ $kind ] ?? $subtype ?? Posts::types() ) );
			case 'term':
			case 'menu':
				return self::terms( $query, (array) ( 'menu' === $kind ? 'nav_menu' : ( $subtype ?? Terms::taxonomies() ) ) );
			case 'user':
				return self::users( $query );
			default:
				throw new Refusal( 'respira_invalid_request', "There is no search for \"$kind\"." );
		}
	}

	/** @param string[] $types */
	private static function posts( string $query, array $types ): array {
		global $wpdb;
		$where = 'post_type IN ' . Db::list( $types ) . " AND post_status NOT IN ('trash', 'auto-draft')";
		$like  = 'post_title LIKE ' . Db::quote( '%' . $wpdb->esc_like( Html::escape_name( $query ) ) . '%' ) . ' OR post_title LIKE ' . Db::quote( '%' . $wpdb->esc_like( $query ) . '%' );
		$ids   = array_merge(
			ctype_digit( $query ) ? Db::column( "SELECT ID FROM $wpdb->posts WHERE $where AND ID = " . (int) $query ) : array(),
			Db::column( "SELECT ID FROM $wpdb->posts WHERE $where AND ($like) ORDER BY ID DESC LIMIT " . self::MOST )
		);
		_prime_post_caches( $ids, false, false );
		$choice = static fn( WP_Post $post ): array => self::choice( $post->ID, $post->post_title, $post->post_mime_type ?: "$post->post_type, $post->post_status", $post->post_name );
		return array_values( array_map( $choice, array_filter( array_map( 'get_post', array_unique( $ids ) ), static fn( WP_Post $post ): bool => current_user_can( 'edit_post', $post->ID ) ) ) );
	}

	/** @param string[] $taxonomies */
	private static function terms( string $query, array $taxonomies ): array {
		$allowed = array_filter( $taxonomies, static fn( string $name ): bool => taxonomy_exists( $name ) && current_user_can( get_taxonomy( $name )->cap->assign_terms ) );
		$find    = static fn( array $by ): array => $allowed ? get_terms( $by + array( 'taxonomy' => $allowed, 'hide_empty' => false, 'number' => self::MOST ) ) : array();
		$terms   = array_merge( ctype_digit( $query ) && $query ? $find( array( 'include' => array( $query ) ) ) : array(), $find( array( 'search' => Html::escape_name( $query ) ) ) );
		$choice  = static fn( WP_Term $term ): array => self::choice( $term->term_id, $term->name, $term->taxonomy, $term->slug );
		return array_values( array_map( $choice, array_column( $terms, null, 'term_id' ) ) );
	}

	private static function users( string $query ): array {
		$find   = static fn( array $by ): array => get_users( $by + array( 'number' => self::MOST, 'count_total' => false ) );
		$search = array( 'search' => "*$query*", 'search_columns' => array( 'user_login', 'display_name' ) );
		$users  = current_user_can( 'list_users' ) || current_user_can( 'edit_others_posts' )
			? array_merge( ctype_digit( $query ) && $query ? $find( array( 'include' => array( $query ) ) ) : array(), $find( '' === $query ? array() : $search ) )
			: array( wp_get_current_user() );
		$choice = static fn( WP_User $user ): array => self::choice( $user->ID, $user->display_name, implode( ', ', $user->roles ), $user->user_nicename );
		return array_values( array_column( array_map( $choice, $users ), null, 'id' ) );
	}

	private static function choice( int $id, string $html, string $detail, string $slug ): array {
		return array( 'label' => Html::to_text( $html ) ?: '(no title)' ) + compact( 'id', 'detail', 'slug' );
	}
}
