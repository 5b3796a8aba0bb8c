<?php
declare( strict_types=1 );

namespace RespiraTui\Tools\Posts;

use RespiraTui\Playbooks\Shape;
use RespiraTui\Refusal;
use RespiraTui\Runs\Execution;
use RespiraTui\Suggest;
use RespiraTui\Tools\Meta;
use RespiraTui\Tools\Paging;
use stdClass;
use WP_Post;
use WP_Post_Type;
use WP_Query;

/** Finds posts for the current user, and gives them as results. */
final class Posts {
	/** @return string[] The types that are content, as opposed to WordPress's machinery. */
	public static function types(): array {
		return array_merge( array( 'post', 'page' ), array_keys( get_post_types( array( '_builtin' => false ) ) ), array( 'wp_block' ) );
	}

	public static function type( string $name ): WP_Post_Type {
		if ( ! in_array( $name, self::types(), true ) ) {
			throw new Refusal( 'respira_post_type_not_found', "There is no post type \"$name\" to work on.", 404, Suggest::hint( $name, self::types() ) );
		}
		return get_post_type_object( $name );
	}

	/** @return string[] */
	public static function statuses(): array {
		return array_values( array_unique( array_merge( array( 'draft', 'publish' ), array_keys( get_post_stati( array( 'internal' => false ) ) ) ) ) );
	}

	/** Results hold raw content and meta, so reading takes the right to edit. */
	public static function get( int $id, string $type ): WP_Post {
		self::type( $type );
		$post = $id > 0 ? get_post( $id ) : null;
		if ( ! $post || $post->post_type !== $type ) {
			$hint = $post ? "$id is of the type \"$post->post_type\"." : '';
			throw new Refusal( 'page' === $type ? 'respira_page_not_found' : 'respira_post_not_found', "There is no $type with the id $id.", 404, $hint );
		}
		Refusal::unless_allowed( "edit $type $id", 'edit_post', $id );
		return $post;
	}

	public static function get_any( int $id ): WP_Post {
		return self::get( $id, ( $id > 0 ? get_post_type( $id ) : false ) ?: 'post' );
	}

	public static function schema(): stdClass {
		$extras = array(
			'featured_media' => Shape::integer( 'The id of its featured image, or 0.' ),
			'categories'     => Shape::list( Shape::integer(), 'Category ids.' ),
			'tags'           => Shape::list( Shape::integer(), 'Tag ids.' ),
			'taxonomies'     => Shape::of( 'object', 'Term ids by taxonomy.', array( 'additionalProperties' => Shape::list( Shape::integer() ) ) ),
			'meta'           => Meta::schema( 'post', self::types(), 'Custom fields by key.' ),
		);
		return Shape::record( self::plain_fields() + $extras );
	}

	public static function result( WP_Post $post, Execution $execution ): array {
		$link   = get_permalink( $post );
		$result = array(
			'id'          => $post->ID,
			'title'       => $post->post_title,
			'link'        => $link,
			'url'         => $link,
			'slug'        => $post->post_name,
			'status'      => $post->post_status,
			'type'        => $post->post_type,
			'date'        => strtr( $post->post_date, ' ', 'T' ),
			'modified'    => strtr( $post->post_modified, ' ', 'T' ),
			'content'     => $post->post_content,
			'excerpt'     => $post->post_excerpt,
			'author'      => (int) $post->post_author,
			'post_parent' => (int) $post->post_parent,
		);
		if ( $execution->reads_only( array_keys( $result ) ) ) {
			return $result;
		}
		$terms = array();
		foreach ( get_object_taxonomies( $post ) as $taxonomy ) {
			$terms[ $taxonomy ] = array_column( get_the_terms( $post, $taxonomy ) ?: array(), 'term_id' );
		}
		return $result + array(
			'featured_media' => (int) get_post_thumbnail_id( $post ),
			'categories'     => $terms['category'] ?? array(),
			'tags'           => $terms['post_tag'] ?? array(),
			'taxonomies'     => (object) $terms,
			'meta'           => Meta::read( 'post', $post->ID ),
		);
	}

	public static function list( string $type_name, string $key, array $args, Execution $execution ): array {
		$type = self::type( $type_name );
		Refusal::unless_allowed( "list $type_name", $type->cap->edit_posts );
		$paging = new Paging( $args );
		$query  = new WP_Query(
			array(
				'post_type'           => $type_name,
				'post_status'         => self::listed_statuses( $args['status'] ?? 'any' ),
				'author'              => current_user_can( $type->cap->edit_others_posts ) ? '' : get_current_user_id(),
				's'                   => wp_slash( $args['search'] ?? '' ),
				'posts_per_page'      => $paging->size,
				'offset'              => $paging->offset,
				'orderby'             => array( 'date' => 'DESC', 'ID' => 'DESC' ),
				'ignore_sticky_posts' => true,
				'cache_results'       => true,
			)
		);
		$posts  = array_filter( $query->posts, static fn( WP_Post $post ): bool => current_user_can( 'edit_post', $post->ID ) );
		// WordPress counts nothing on a page past the last.
		$total = $query->posts || ! $paging->offset ? $query->found_posts : ( new WP_Query( array( 'offset' => 0, 'posts_per_page' => 1 ) + $query->query ) )->found_posts;
		return $paging->result( $key, array_map( static fn( WP_Post $post ): array => self::result( $post, $execution ), $posts ), (int) $total );
	}

	/** @return string[] */
	private static function listed_statuses( string $given ): array {
		$statuses = 'any' === $given ? self::statuses() : wp_parse_list( $given );
		foreach ( array_diff( $statuses, self::statuses(), array( 'trash' ) ) as $status ) {
			throw new Refusal( 'respira_invalid_args', "There is no status \"$status\".", 400, Suggest::hint( $status, self::statuses() ) );
		}
		return $statuses;
	}

	/** @return array<string, stdClass> */
	private static function plain_fields(): array {
		return array(
			'id'          => Shape::integer( 'Its id.' ),
			'title'       => Shape::text( 'Its title.', Shape::HTML ),
			'link'        => Shape::text( 'Its address.', array( 'format' => 'uri' ) ),
			'url'         => Shape::text( 'The same as link.', array( 'format' => 'uri' ) ),
			'slug'        => Shape::text( 'The last part of its address.' ),
			'status'      => Shape::text( 'Such as draft or publish.' ),
			'type'        => Shape::text( 'Its post type.' ),
			'date'        => Shape::text( 'Its date, in the site\'s time.', array( 'format' => 'date-time' ) ),
			'modified'    => Shape::text( 'When it last changed.', array( 'format' => 'date-time' ) ),
			'content'     => Shape::text( 'Its content, as stored.', Shape::HTML ),
			'excerpt'     => Shape::text( 'Its excerpt.', Shape::HTML ),
			'author'      => Shape::integer( 'Its author\'s id.' ),
			'post_parent' => Shape::integer( 'Its parent\'s id, or 0.' ),
		);
	}
}
