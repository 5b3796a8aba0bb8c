<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

use RespiraTui\Storage\Db;
use RespiraTui\Storage\SiteLock;
use RespiraTui\Storage\TableNames;

/** Says which object, in people's terms, a row belongs to: post:12, term:5, option:blogname. */
final class RowOwners {
	private const OWNERS = array(
		'posts'              => array( 'post', 'ID' ),
		'postmeta'           => array( 'post', 'post_id' ),
		'terms'              => array( 'term', 'term_id' ),
		'term_taxonomy'      => array( 'term', 'term_id' ),
		'termmeta'           => array( 'term', 'term_id' ),
		'comments'           => array( 'comment', 'comment_ID' ),
		'commentmeta'        => array( 'comment', 'comment_id' ),
		'users'              => array( 'user', 'ID' ),
		'usermeta'           => array( 'user', 'user_id' ),
		'options'            => array( 'option', 'option_name' ),
	);

	/** @var array<int, int> For each post met lately, itself, or for a revision its post. */
	private static array $posts = array();
	/** @var array<int, array> */
	private static array $terms = array();

	public static function forget(): void {
		self::$posts = array();
		self::$terms = array();
	}

	public static function owning( Table $table, array $row ): string {
		if ( 'posts' === $table->role ) {
			self::$posts[ (int) $row['ID'] ] = (int) $row[ 'revision' === $row['post_type'] ? 'post_parent' : 'ID' ];
		}
		$is_relationship = 'term_relationships' === $table->role;
		$owner           = $is_relationship ? array( Relationships::kind_of_object( $row ) ?? 'post', 'object_id' ) : ( self::OWNERS[ $table->role ] ?? null );
		if ( $owner && 'other' !== $owner[0] ) {
			list( $kind, $column ) = $owner;
			return 'post' === $kind ? 'post:' . self::post_behind( (int) $row[ $column ] ) : self::named( $kind, (string) $row[ $column ] );
		}
		// A plugin's row about a post is skipped or restored together with that post.
		$post_id = (string) ( $row['post_id'] ?? '' );
		if ( $post_id && ctype_digit( $post_id ) && get_current_blog_id() === SiteLock::blog() ) {
			return 'post:' . self::post_behind( (int) $post_id );
		}
		return self::named( 'row', TableNames::without_prefix( $table->name ), implode( ',', $table->key_of( $row ) ) );
	}

	/** In ASCII, and short enough for the log's key. */
	public static function named( string $kind, string ...$names ): string {
		$id = implode( ':', array_map( 'rawurlencode', $names ) );
		return "$kind:" . ( strlen( $id ) > 140 ? substr( $id, 0, 100 ) . md5( $id ) : $id );
	}

	/** A relationship names its term only by a number that means nothing once the term is gone. */
	public static function context( Table $table, array $row ): array {
		global $wpdb;
		if ( 'term_relationships' !== $table->role ) {
			return array();
		}
		$id = (int) $row['term_taxonomy_id'];
		return self::$terms[ $id ] ??= Db::rows(
			"SELECT t.term_id, t.name, x.taxonomy FROM $wpdb->term_taxonomy x JOIN $wpdb->terms t ON t.term_id = x.term_id WHERE x.term_taxonomy_id = $id"
		)[0] ?? array();
	}

	private static function post_behind( int $id ): int {
		global $wpdb;
		return self::$posts[ $id ] ??= (int) ( Db::value( "SELECT post_parent FROM $wpdb->posts WHERE ID = $id AND post_type = 'revision'" ) ?? $id );
	}
}
