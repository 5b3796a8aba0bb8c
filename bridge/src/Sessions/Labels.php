<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Playbooks\Templates\Html;
use RespiraTui\Sessions\Journal\Table;
use RespiraTui\Sessions\Restore\Trail;

/** People's words for objects and columns. */
final class Labels {
	private const COLUMNS = array(
		'post_name'            => 'slug',
		'post_date_gmt'        => 'date',
		'menu_order'           => 'order',
		'comment_status'       => 'comments',
		'comment_approved'     => 'status',
		'comment_date_gmt'     => 'date',
		'comment_author_email' => 'email',
		'comment_post_ID'      => 'post',
		'user_pass'            => 'password',
		'option_value'         => 'value',
	);
	private const META    = array(
		'_thumbnail_id'            => 'featured image',
		'_wp_attachment_image_alt' => 'alt text',
		'_wp_page_template'        => 'template',
		'_wp_old_slug'             => 'earlier slug',
		'_wp_old_date'             => 'earlier date',
		'_menu_item_url'           => 'address',
	);

	/** @param Trail[] $trails What a session knows of the object, which may be gone from the site. */
	public static function object( string $object, array $trails = array() ): string {
		list( $kind, $id ) = explode( ':', $object, 2 );

		$known  = array();
		$secret = false;
		foreach ( $trails as $trail ) {
			if ( 'revision' !== ( $trail->about['post_type'] ?? '' ) && ! isset( $trail->first->key['object_id'] ) ) {
				$known += array_filter( $trail->after(), 'is_string' ) + $trail->first->key + $trail->about;
				$secret = $secret || $trail->secret;
			}
		}
		$number = (int) $id;
		switch ( $kind ) {
			case 'post':
				$known += isset( $known['post_type'] ) ? array() : (array) get_post( $number );
				$type   = $known['post_type'] ?? '';
				$noun   = 'nav_menu_item' === $type ? 'Menu item' : ( get_post_type_object( $type )->labels->singular_name ?? 'Post' );
				return self::named( "$noun $id", $secret ? '' : ( $known['post_title'] ?? '' ) );
			case 'term':
				$known += isset( $known['taxonomy'], $known['name'] ) ? array() : (array) get_term( $number );
				$noun   = 'nav_menu' === ( $known['taxonomy'] ?? '' ) ? 'Menu' : ( get_taxonomy( $known['taxonomy'] ?? '' )->labels->singular_name ?? 'Term' );
				return self::named( "$noun $id", $secret ? '' : ( $known['name'] ?? '' ) );
			case 'comment':
				return "Comment $id" . ( isset( $known['comment_post_ID'] ) ? " on post {$known['comment_post_ID']}" : '' );
			case 'user':
				return self::named( "User $id", current_user_can( 'list_users' ) ? ( $known['user_login'] ?? get_userdata( $number )->user_login ?? '' ) : '' );
			case 'row':
				list( $table, $key ) = explode( ':', $id, 2 ) + array( '', '' );
				return 'Row ' . ( current_user_can( 'manage_options' ) && ! $secret ? rawurldecode( $key ) . ' ' : '' ) . 'of ' . rawurldecode( $table );
			default:
				return ucfirst( $kind ) . ' ' . rawurldecode( $id );
		}
	}

	public static function named( string $noun, string $html ): string {
		$name = Html::to_text( $html );
		return '' === $name ? $noun : $noun . ' "' . ( mb_strlen( $name ) > 80 ? mb_substr( $name, 0, 79 ) . '…' : $name ) . '"';
	}

	/** @param string $column Empty for the row as a whole. */
	public static function field( ?Table $table, string $column, array $row ): string {
		if ( ! $table ) {
			return 'file ' . basename( $row['path'] );
		}
		if ( ! $table->role ) {
			return isset( $row['post_id'] ) ? trim( "$table->name $column" ) : $column;
		}
		if ( isset( $row['meta_key'] ) ) {
			return self::meta( $row['meta_key'] );
		}
		if ( 'term_relationships' === $table->role ) {
			return self::taxonomy( $row['taxonomy'] ?? '' );
		}
		if ( 'revision' === ( $row['post_type'] ?? '' ) ) {
			return 'revisions';
		}
		return self::COLUMNS[ $column ] ?? strtr( preg_replace( '/^(post|comment|user)_/', '', $column ), '_', ' ' );
	}

	public static function meta( string $key ): string {
		return self::META[ $key ] ?? "meta $key";
	}

	public static function taxonomy( string $name ): string {
		return 'nav_menu' === $name ? 'menus' : mb_convert_case( get_taxonomy( $name )->labels->name ?? 'terms', MB_CASE_LOWER );
	}
}
