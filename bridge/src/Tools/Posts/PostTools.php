<?php
declare( strict_types=1 );

namespace RespiraTui\Tools\Posts;

use RespiraTui\Playbooks\Shape;
use RespiraTui\Runs\Execution;
use RespiraTui\Tools\Meta;
use RespiraTui\Tools\Paging;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\Terms\Terms;
use RespiraTui\Tools\Tool;
use stdClass;

/** The tools for posts, pages and custom posts: one implementation under Respira's three sets of names. */
final class PostTools {
	/** @return Tool[] */
	public static function tools(): array {
		$post  = Posts::schema();
		$tools = array(
			new Tool(
				array(
					'name'        => 'respira_create_custom_post',
					'label'       => 'Create a post or page',
					'group'       => 'Posts',
					'description' => 'Creates a post of any type. It is a draft unless a status is given.',
					'args'        => Shape::record( self::type_arg( null ) + self::write_args( null ), array( 'type', 'title' ) ),
					'result'      => $post,
					'plan'        => static fn( array $args, Execution $run ): Plan => PostWrite::plan( $args['type'], null, $args, $run ),
				)
			),
		);
		return array_merge(
			$tools,
			self::family( 'post', array( 'list_posts', 'read_post', 'update_post' ), $post ),
			self::family( 'page', array( 'list_pages', 'read_page', 'update_page' ), $post ),
			self::family( null, array( 'list_custom_posts', 'get_custom_post', 'update_custom_post' ), $post )
		);
	}

	/**
	 * @param ?string  $type  Null where an argument names it.
	 * @param string[] $names Of the list, read and update tools.
	 * @return Tool[]
	 */
	private static function family( ?string $type, array $names, stdClass $post ): array {
		$noun     = $type ?? 'custom post';
		$key      = 'page' === $type ? 'pages' : 'posts';
		$shared   = array( 'group' => 'page' === $type ? 'Pages' : 'Posts' );
		$required = $type ? array() : array( 'type' );
		$subject  = self::type_arg( $type ) + array( 'id' => Shape::integer( "Which $noun.", self::post_picker( $type ) ) );
		$include  = array( 'include' => Shape::text( 'Accepted for Respira\'s sake: results hold everything anyway.', Shape::ADVANCED ) );
		$status   = Shape::text( 'One status, or several with commas; any unless set.', array( 'examples' => Posts::statuses() ) );
		$specs    = array(
			array(
				'label'       => "List {$noun}s",
				'description' => "Finds {$noun}s that the user may edit, newest first.",
				'args'        => Shape::record( self::type_arg( $type ) + compact( 'status' ) + Paging::args() + $include, $required ),
				'result'      => Paging::schema( $key, $post ),
				'read'        => static fn( array $args, Execution $run ): array => Posts::list( $type ?? $args['type'], $key, $args, $run ),
			),
			array(
				'label'       => "Read a $noun",
				'description' => "Gives one $noun with its content, terms and meta.",
				'args'        => Shape::record( $subject + $include, array_merge( $required, array( 'id' ) ) ),
				'result'      => $post,
				'read'        => static fn( array $args, Execution $run ): array => Posts::result( Posts::get( $args['id'], $type ?? $args['type'] ), $run ),
			),
			array(
				'label'       => "Update a $noun",
				'description' => "Changes the given fields of a $noun, and no others.",
				'args'        => Shape::record( $subject + self::write_args( $type ) + self::update_args(), array_merge( $required, array( 'id' ) ) ),
				'result'      => $post,
				'plan'        => static fn( array $args, Execution $run ): Plan => PostWrite::plan( $type ?? $args['type'], $args['id'], $args, $run ),
			),
		);
		return array_map( static fn( string $name, array $spec ): Tool => new Tool( array( 'name' => "respira_$name" ) + $spec + $shared ), $names, $specs );
	}

	private static function type_arg( ?string $type ): array {
		return $type ? array() : array( 'type' => Shape::text( 'The post type, such as post or page.', array( 'examples' => Posts::types() ) ) );
	}

	private static function post_picker( ?string $type ): array {
		return Shape::picker( 'post', $type ? array( 'subtype' => $type ) : array( 'subtype_from' => 'type' ) );
	}

	/** @return array<string, stdClass> */
	private static function write_args( ?string $type ): array {
		$terms      = static fn( string $taxonomy, string $description = '' ): stdClass => Shape::list(
			Shape::of( array( 'integer', 'string' ), '', Shape::picker( 'term', array( 'subtype' => $taxonomy ) ) ),
			$description
		);
		$taxonomies = array_diff( Terms::taxonomies(), array( 'category', 'post_tag' ) );
		$by_name    = array(
			'properties'           => (object) array_combine( $taxonomies, array_map( $terms, $taxonomies ) ),
			'additionalProperties' => Shape::list( Shape::of( array( 'integer', 'string' ) ) ),
		);
		$args       = array(
			'title'                => Shape::text( 'The title.', Shape::HTML ),
			'content'              => Shape::text( 'The content: HTML and blocks.', Shape::DOCUMENT ),
			'status'               => Shape::text( 'Who can see it.', array( 'enum' => Posts::statuses() ) ),
			'slug'                 => Shape::text( 'The last part of its address.' ),
			'excerpt'              => Shape::text( 'A short summary.', Shape::HTML ),
			'categories'           => $terms( 'category', 'Categories by id, slug or name.' ),
			'tags'                 => $terms( 'post_tag', 'Tags by id, slug or name.' ),
			'featured_media'       => Shape::integer( 'The featured image; 0 for none.', array( 'minimum' => 0 ) + Shape::picker( 'media' ) ),
			'date'                 => Shape::text( 'Its date in the site\'s time, as 2030-12-31 14:30.', array( 'format' => 'date-time' ) + Shape::ADVANCED ),
			'author'               => Shape::of( array( 'integer', 'string' ), 'The author\'s id or login.', Shape::picker( 'user' ) + Shape::ADVANCED ),
			'post_parent'          => Shape::integer( 'Its parent; 0 for none.', array( 'minimum' => 0 ) + self::post_picker( $type ) + Shape::ADVANCED ),
			'taxonomies'           => Shape::of( 'object', 'Terms of other taxonomies, by id, slug or name.', ( $taxonomies ? $by_name : array_slice( $by_name, 1 ) ) + Shape::ADVANCED ),
			'create_missing_terms' => Shape::flag( 'Create terms that do not exist, instead of failing.', Shape::ADVANCED ),
			'meta'                 => (object) ( (array) Meta::schema( 'post', $type ? array( $type ) : Posts::types(), 'Custom fields; null removes one.' ) + Shape::ADVANCED ),
		);
		return 'page' === $type && ! array_intersect( get_object_taxonomies( 'page' ), array( 'category', 'post_tag' ) )
			? array_diff_key( $args, array_flip( array( 'categories', 'tags' ) ) )
			: $args;
	}

	/** @return array<string, stdClass> */
	private static function update_args(): array {
		return array( 'append_terms' => Shape::flag( 'Add the terms, instead of replacing those it has.', Shape::ADVANCED ) );
	}
}
