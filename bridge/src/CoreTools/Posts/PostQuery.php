<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Posts;

use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\Paging;
use RespiraTui\CoreTools\Site\Users;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\Integrations;
use RespiraTui\Schema\Schema;
use RespiraTui\Storage\Db;
use RespiraTui\Storage\ObjectCache;
use RespiraTui\Support\Json;
use RespiraTui\Support\Limits;
use stdClass;
use WP_Post;
use WP_Post_Type;
use WP_Query;

/** One page of the posts, or attachments, that a list tool's arguments ask for. */
final class PostQuery {
	/** For an export, added to arguments that have been checked: the result is then `ids`, of every match. */
	public const ONLY_IDS = 'only ids';

	private const BATCH_SIZE = 200;

	/** @return array<string, stdClass> */
	public static function args(): array {
		$orders = array( 'date', 'modified', 'title', 'id', 'menu_order' );
		$others = array(
			'slug'         => Schema::text( 'Only the one with this slug.', Schema::ADVANCED ),
			'meta_key'     => Schema::text( 'Only those that have this custom field.', Schema::ADVANCED ),
			'meta_value'   => Schema::text( 'Only those whose meta_key has this value.', Schema::ADVANCED ),
			'without_meta' => Schema::text( 'Only those that lack this custom field.', Schema::ADVANCED ),
			'author'       => Schema::of( array( 'integer', 'string' ), 'Only those by this id or login.', Schema::picker( 'user' ) + Schema::ADVANCED ),
			'post_parent'  => Schema::integer( 'Only those under this post; 0 for those under none.', Schema::picker( 'post' ) + Schema::ADVANCED ),
			'orderby'      => Schema::text( 'What to sort by; date unless set.', array( 'enum' => $orders ) + Schema::ADVANCED ),
			'order'        => Schema::text( 'Unless set, dates descend and the rest ascend.', array( 'enum' => array( 'asc', 'desc' ) ) + Schema::ADVANCED ),
		);
		return Paging::args() + Paging::date_args() + Paging::date_args( 'modified_', 'last changed' ) + $others;
	}

	/**
	 * @param array                   $query  For WP_Query, beside what the arguments give.
	 * @param callable(WP_Post): array $result
	 * @param string                  $where  More SQL, from AND on.
	 */
	public static function page( WP_Post_Type $type, string $key, array $args, array $query, callable $result, string $where = '' ): array {
		$paging = new Paging( $args );
		$query += array( 'post_type' => $type->name, 'posts_per_page' => $paging->size, 'offset' => $paging->offset ) + self::query( $args );
		$where .= self::where( $args ) . self::editable( $type );
		if ( isset( $args[ self::ONLY_IDS ] ) ) {
			return array( 'ids' => self::run( array( 'nopaging' => true, 'no_found_rows' => true ) + $query, $where )->posts );
		}
		$found = self::run( $query, $where );
		$total = (int) $found->found_posts;
		// WordPress counts nothing on a page past the last.
		if ( ! $found->posts && $paging->offset ) {
			$total = (int) self::run( array( 'offset' => 0, 'posts_per_page' => 1 ) + $query, $where )->found_posts;
		}
		$paging->check_total( $total );
		return $paging->result( $key, self::results( $found->posts, $result ), $total );
	}

	private static function query( array $args ): array {
		$by    = $args['orderby'] ?? 'date';
		$order = $args['order'] ?? ( in_array( $by, array( 'date', 'modified' ), true ) ? 'desc' : 'asc' );
		$dates = array_merge( Paging::date_query( $args, 'post_date' ), Paging::date_query( $args, 'post_modified', 'modified_' ) );
		return array(
			'fields'              => 'ids',
			's'                   => wp_slash( $args['search'] ?? '' ),
			'date_query'          => $dates,
			'orderby'             => array( 'id' === $by ? 'ID' : $by => $order, 'ID' => $order ),
			'ignore_sticky_posts' => true,
			'cache_results'       => false,
		) + Integrations::data()->query_vars;
	}

	/** In SQL, since WP_Query takes an empty slug or value for no condition at all. */
	private static function where( array $args ): string {
		global $wpdb;
		$where = '';
		if ( isset( $args['slug'] ) ) {
			$where .= " AND $wpdb->posts.post_name <> '' AND $wpdb->posts.post_name = " . Db::quote( sanitize_title( $args['slug'] ) );
		}
		if ( isset( $args['post_parent'] ) ) {
			$where .= " AND $wpdb->posts.post_parent = {$args['post_parent']}";
		}
		if ( isset( $args['without_meta'] ) ) {
			$key    = Db::quote( Meta::searchable( 'post', $args['without_meta'] ) );
			$where .= " AND NOT EXISTS (SELECT 1 FROM $wpdb->postmeta lacked WHERE lacked.post_id = $wpdb->posts.ID AND lacked.meta_key = $key)";
		}
		if ( isset( $args['author'] ) ) {
			$where .= " AND $wpdb->posts.post_author = " . Users::get( $args['author'] )->ID;
		}
		if ( isset( $args['meta_key'] ) || isset( $args['meta_value'] ) ) {
			$where .= " AND $wpdb->posts.ID IN (" . Meta::ids_sql( 'post', $args['meta_key'] ?? null, $args['meta_value'] ?? null ) . ')';
		}
		return $where;
	}

	/** What WordPress's capabilities allow, as SQL, so that pages are full and totals true. */
	private static function editable( WP_Post_Type $type ): string {
		$posts = $GLOBALS['wpdb']->posts;
		$own   = "$posts.post_author = " . get_current_user_id();
		$rules = array(
			'edit_others_posts'    => $own,
			'edit_published_posts' => "$posts.post_status NOT IN ('publish', 'future')",
			'edit_private_posts'   => "($own OR $posts.post_status <> 'private')",
		);
		$where = '';
		foreach ( $rules as $right => $rule ) {
			$where .= current_user_can( $type->cap->$right ?? $type->cap->edit_posts ) ? '' : " AND $rule";
		}
		return $where;
	}

	private static function run( array $arguments, string $where ): WP_Query {
		$query  = new WP_Query();
		$narrow = static fn( $sql, $running ): string => $running === $query ? $sql . $where : (string) $sql;
		Writes::with_filter( 'posts_where', $narrow, static fn(): array => $query->query( $arguments ) );
		return $query;
	}

	/** @param int[] $ids */
	private static function results( array $ids, callable $result ): array {
		$results = array();
		$bytes   = 0;
		foreach ( array_chunk( $ids, self::BATCH_SIZE ) as $number => $chunk ) {
			if ( $number ) {
				ObjectCache::forget_runtime();
			}
			_prime_post_caches( $chunk );
			$editable = array_filter( $chunk, static fn( int $id ): bool => current_user_can( 'edit_post', $id ) );
			$loaded   = array_map( static fn( int $id ): array => $result( get_post( $id ) ), $editable );
			$bytes   += strlen( Json::encode( $loaded ) );
			Limits::enforce( 'result_bytes', $bytes, 'The list, unless it is brief or paged,' );
			array_push( $results, ...$loaded );
		}
		return $results;
	}
}
