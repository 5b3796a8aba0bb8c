<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Posts;

use RespiraTui\CoreTools\AddedArguments;
use RespiraTui\CoreTools\ArgumentScope;
use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use RespiraTui\Tools\StepContext;
use stdClass;
use WP_Post;
use WP_Post_Type;

/** Finds posts for the current user, and gives them as results. */
final class Posts {
	/** The columns that a brief result shows. */
	private const BRIEF = array( 'post_title', 'post_name', 'post_status', 'post_date_gmt', 'post_excerpt', 'post_author', 'post_parent', 'menu_order' );

	/** @return string[] The post types that hold content, without WordPress's internal ones. */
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

	/** Reads past the cache, so that a write is not planned from stale values. */
	public static function fresh( int $id, string $type ): WP_Post {
		wp_cache_delete( $id, 'posts' );
		return self::get( $id, $type );
	}

	public static function get_any( int $id ): WP_Post {
		return self::get( $id, ( $id > 0 ? get_post_type( $id ) : false ) ?: 'post' );
	}

	/** @param bool $brief Without the content and what lies outside the post's own row. */
	public static function schema( bool $brief = false ): stdClass {
		if ( $brief ) {
			return Schema::record( self::plain_fields() );
		}
		$extras = array(
			'content'         => Schema::text( 'Its content, as stored.', Schema::HTML ),
			'content_version' => Schema::text( 'Changes with each edit; for expected_version.' ),
			'featured_media'  => Schema::integer( 'The id of its featured image, or 0.' ),
			'categories'      => Schema::list( Schema::integer(), 'Category ids.' ),
			'tags'            => Schema::list( Schema::integer(), 'Tag ids.' ),
			'taxonomies'      => Schema::of( 'object', 'Term ids by taxonomy.', array( 'additionalProperties' => Schema::list( Schema::integer() ) ) ),
			'meta'            => Meta::schema( 'post', self::types(), 'Custom fields by key.' ),
			'meta_rows'       => Schema::list( Schema::text(), 'The keys of meta that are stored as one row for each entry.' ),
			'template'        => Schema::text( 'Its template; empty for the default.' ),
			'format'          => Schema::text( 'Its post format, such as standard.' ),
			'sticky'          => Schema::flag( 'Whether it stays at the top of the blog.' ),
			'password'        => Schema::text( 'What visitors must enter to read it, if anything.' ),
			'comment_status'  => Schema::text( 'open or closed.' ),
			'ping_status'     => Schema::text( 'open or closed.' ),
			'custom_css'      => Schema::text( 'The CSS for this post alone.' ),
			'is_duplicate'    => Schema::flag( 'Whether it was made as a copy.' ),
			'original_id'     => Schema::integer( 'The post that it is a copy of, or 0.' ),
		);
		return Schema::record( self::plain_fields() + AddedArguments::result_schemas( 'post' ) + $extras );
	}

	public static function version( WP_Post $post ): string {
		$parts = array( $post->post_title, $post->post_content, $post->post_excerpt, $post->post_status, $post->post_name, $post->post_modified );
		return 'v' . substr( md5( implode( "\0", $parts ) ), 0, 15 );
	}

	public static function brief( WP_Post $post ): array {
		Reads::post( $post, self::BRIEF );
		$link = get_permalink( $post );
		return array(
			'id'          => $post->ID,
			'title'       => $post->post_title,
			'link'        => $link,
			'url'         => $link,
			'slug'        => $post->post_name,
			'status'      => $post->post_status,
			'type'        => $post->post_type,
			'date'        => strtr( $post->post_date, ' ', 'T' ),
			'modified'    => strtr( $post->post_modified, ' ', 'T' ),
			'excerpt'     => $post->post_excerpt,
			'author'      => (int) $post->post_author,
			'post_parent' => (int) $post->post_parent,
			'menu_order'  => (int) $post->menu_order,
		);
	}

	public static function result( WP_Post $post, StepContext $context ): array {
		Reads::post( $post, array( 'post_content' ) );
		$result = self::brief( $post ) + array( 'content' => $post->post_content, 'content_version' => self::version( $post ) );
		if ( $context->reads_only( array_merge( array_keys( $result ), array( 'created', 'updated' ) ) ) ) {
			return $result;
		}
		$terms = array();
		foreach ( get_object_taxonomies( $post ) as $taxonomy ) {
			$terms[ $taxonomy ] = array_column( get_the_terms( $post, $taxonomy ) ?: array(), 'term_id' );
		}
		Reads::post( $post, array( 'post_password', 'comment_status', 'ping_status' ) );
		Reads::terms_of( $post->ID, $terms );
		$original = Duplicates::original_of( $post->ID );
		return $result + array(
			'featured_media' => (int) get_post_thumbnail_id( $post ),
			'categories'     => $terms['category'] ?? array(),
			'tags'           => $terms['post_tag'] ?? array(),
			'taxonomies'     => (object) $terms,
			'meta'           => Meta::read( 'post', $post->ID ),
			'meta_rows'      => Meta::row_keys( 'post', $post->ID ),
			'password'       => $post->post_password,
			'comment_status' => 'open' === $post->comment_status ? 'open' : 'closed',
			'ping_status'    => 'open' === $post->ping_status ? 'open' : 'closed',
			'custom_css'     => CustomCss::of( $post->ID ),
			'is_duplicate'   => (bool) $original,
			'original_id'    => $original,
		) + PostSettings::of( $post ) + AddedArguments::read( 'post', $post->post_type, $post->ID );
	}

	public static function list( string $type_name, string $key, array $args, StepContext $context ): array {
		$type = self::type( $type_name );
		Refusal::unless_allowed( "list $type_name", $type->cap->edit_posts );
		$query = array( 'post_status' => self::listed_statuses( $args['status'] ?? 'any' ) ) + ArgumentScope::query_vars( 'post', $type_name, $args );
		if ( isset( $args['term'] ) || isset( $args['taxonomy'] ) ) {
			$clause             = static fn(): array => self::term_clause( $args['taxonomy'] ?? 'category', $args['term'] ?? null );
			$query['tax_query'] = array( ArgumentScope::named( 'post', $type_name, $args )->run( $clause ) );
		}
		$result = static fn( WP_Post $post ): array => empty( $args['brief'] ) ? self::result( $post, $context ) : self::brief( $post );
		return PostQuery::page( $type, $key, $args, $query, $result ) + array( 'type' => $type_name );
	}

	/** @param int|string|null $reference */
	private static function term_clause( string $taxonomy, $reference ): array {
		Terms::taxonomy( $taxonomy );
		if ( null === $reference ) {
			return array( 'taxonomy' => $taxonomy, 'operator' => 'EXISTS' );
		}
		return array( 'taxonomy' => $taxonomy, 'terms' => array( Terms::named( $taxonomy, $reference )->term_id ) );
	}

	/** @return string[] */
	private static function listed_statuses( string $given ): array {
		$statuses = in_array( trim( $given ), array( 'any', 'all', '' ), true ) ? self::statuses() : wp_parse_list( $given );
		foreach ( array_diff( $statuses, self::statuses(), array( 'trash' ) ) as $status ) {
			throw new Refusal( 'respira_invalid_args', "There is no status \"$status\".", 400, Suggest::hint( $status, self::statuses() ) );
		}
		return $statuses;
	}

	/** @return array<string, stdClass> */
	private static function plain_fields(): array {
		return array(
			'id'          => Schema::integer( 'Its id.' ),
			'title'       => Schema::text( 'Its title.', Schema::HTML ),
			'link'        => Schema::text( 'Its address.', array( 'format' => 'uri' ) ),
			'url'         => Schema::text( 'The same as link.', array( 'format' => 'uri' ) ),
			'slug'        => Schema::text( 'The last part of its address.' ),
			'status'      => Schema::text( 'Such as draft or publish.' ),
			'type'        => Schema::text( 'Its post type.' ),
			'date'        => Schema::text( 'Its date, in the site\'s time.', array( 'format' => 'date-time' ) ),
			'modified'    => Schema::text( 'When it last changed.', array( 'format' => 'date-time' ) ),
			'excerpt'     => Schema::text( 'Its excerpt.', Schema::HTML ),
			'author'      => Schema::integer( 'Its author\'s id.' ),
			'post_parent' => Schema::integer( 'Its parent\'s id, or 0.' ),
			'menu_order'  => Schema::integer( 'Its place among its siblings.' ),
		);
	}
}
