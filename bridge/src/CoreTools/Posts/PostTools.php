<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Posts;

use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\Paging;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Schema\Schema;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;
use stdClass;

/** The tools for posts, pages and custom posts: one implementation under Respira's three sets of names. */
final class PostTools {
	private const SHARED = array(
		'group'      => 'Posts',
		'capability' => 'edit_posts',
		'aliases'    => array( 'post_id' => 'id', 'page_id' => 'id', 'parent' => 'post_parent' ),
	);

	private const READS   = array( 'post' => 'respira_read_post', 'page' => 'respira_read_page', '*' => 'respira_get_custom_post' );
	private const UPDATES = array( 'post' => 'respira_update_post', 'page' => 'respira_update_page', '*' => 'respira_update_custom_post' );

	/** @return Tool[] */
	public static function tools(): array {
		$post  = Posts::schema();
		$new   = PostArgs::type( null ) + PostArgs::fields( null );
		$match = Meta::match_arg() + Writes::keep_existing_arg() + PostArgs::append_terms() + Writes::overwrite_arg();
		$specs = array(
			array(
				'name'           => 'respira_create_custom_post',
				'label'          => 'Create a post or page',
				'description'    => 'Creates a post of any type. It is a draft unless a status is given.',
				'args'           => Schema::record( $new, array( 'type', 'title' ) ),
				'result'         => $post,
				'result_for'     => static fn( array $args ): stdClass => KnownType::mark( $post, $args['type'] ?? null ),
				'overwrites'     => false,
				'writes_options' => false,
				'defers_counts'  => true,
				'plan'           => static fn( array $args, StepContext $context ): Plan => PostWrite::plan( $args['type'], null, $args, $context ),
			),
			array(
				'name'           => 'respira_upsert_post',
				'label'          => 'Create or update a post or page',
				'description'    => 'Updates the post with this meta value, slug or else title, or creates it. A second run changes nothing.',
				'args'           => Schema::record( $new + $match, array( 'type', 'title' ) ),
				'result'         => Writes::outcome_schema( $post ),
				'result_for'     => static fn( array $args ): stdClass => KnownType::mark( Writes::outcome_schema( $post ), $args['type'] ?? null ),
				'plain'          => false,
				'writes_options' => false,
				'defers_counts'  => true,
				'plan'           => array( PostUpsert::class, 'plan' ),
			),
		);
		return array_merge(
			Tool::several( self::SHARED, $specs ),
			self::family( 'post', array( 'list_posts', 'read_post', 'update_post' ), $post ),
			array( self::duplicate_tool( 'post', $post ) ),
			self::family( null, array( 'list_custom_posts', 'get_custom_post', 'update_custom_post' ), $post ),
			self::family( 'page', array( 'list_pages', 'read_page', 'update_page' ), $post ),
			array( self::duplicate_tool( 'page', $post ) )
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
		$required = $type ? array() : array( 'type' );
		$subject  = PostArgs::type( $type ) + array( 'id' => Schema::integer( "Which $noun.", PostArgs::picker( $type ) ) );
		$listing  = static fn( stdClass $item ): stdClass => Paging::schema( $key, $item, array( 'type' => Schema::text( 'Their post type.' ) ) );
		$edits    = $subject + PostArgs::fields( $type ) + PostArgs::append_terms() + PostUpdate::args() + Writes::overwrite_arg();
		$about    = $type ? array( 'x-subject' => (object) compact( 'type' ) ) : array();
		$listed   = static fn( array $args ): stdClass => true === ( $args['brief'] ?? null ) ? Posts::schema( true ) : $post;
		$typed    = static fn( stdClass $schema, array $args ): stdClass => KnownType::mark( $schema, $type ?? $args['type'] ?? null );
		$specs    = array(
			array(
				'name'        => "respira_$names[0]",
				'label'       => "List {$noun}s",
				'description' => "Finds {$noun}s that the user may edit, newest first.",
				'args'        => Schema::record( PostArgs::type( $type ) + PostArgs::filters() + PostArgs::include(), $required ),
				'result'      => $listing( $post ),
				'result_for'  => static fn( array $args ): stdClass => $listing( $typed( $listed( $args ), $args ) ),
				'read'        => static fn( array $args, StepContext $context ): array => Posts::list( $type ?? $args['type'], $key, $args, $context ),
			),
			array(
				'name'        => "respira_$names[1]",
				'label'       => "Read a $noun",
				'description' => "Gives one $noun with its content, terms and meta.",
				'args'        => Schema::record( $subject + PostArgs::include(), array_merge( $required, array( 'id' ) ) ),
				'result'      => $post,
				'result_for'  => static fn( array $args ): stdClass => $typed( $post, $args ),
				'check'       => KnownType::check( 'id', $type, self::READS ),
				'read'        => static function ( array $args, StepContext $context ) use ( $type ): array {
					return Posts::result( Posts::get( $args['id'], $type ?? $args['type'] ), $context );
				},
			),
			array(
				'name'           => "respira_$names[2]",
				'label'          => "Update a $noun",
				'description'    => "Changes the given fields of a $noun, and no others.",
				'args'           => (object) ( (array) Schema::record( $edits, array_merge( $required, array( 'id' ) ) ) + $about ),
				'result'         => PostUpdate::schema( $post ),
				'result_for'     => static fn( array $args ): stdClass => $typed( PostUpdate::schema( $post ), $args ),
				'check'          => KnownType::check( 'id', $type, self::UPDATES ),
				'writes_options' => false,
				'defers_counts'  => true,
				'plan'           => static fn( array $args, StepContext $context ): Plan => PostUpdate::plan( $type ?? $args['type'], $args, $context ),
			),
		);
		return Tool::several( array( 'group' => 'page' === $type ? 'Pages' : 'Posts' ) + self::SHARED, $specs );
	}

	private static function duplicate_tool( string $type, stdClass $post ): Tool {
		$args = array(
			'original_id' => Schema::integer( "Which $type to copy.", PostArgs::picker( $type ) ),
			'suffix'      => Schema::text( 'Added to its title; "(copy)" unless set.' ),
		);
		$only = 'page' === $type ? $type : null;
		$copy = Schema::record( (array) $post->properties + Duplicates::result_fields() );
		return new Tool(
			array(
				'name'           => "respira_create_{$type}_duplicate",
				'label'          => "Copy a $type",
				'group'          => 'page' === $type ? 'Pages' : 'Posts',
				'capability'     => 'edit_posts',
				'description'    => 'Makes a draft copy of a ' . ( 'page' === $type ? 'page' : 'post of any type' ) . ', with its terms and meta.',
				'args'           => Schema::record( $args, array( 'original_id' ) ),
				'aliases'        => array_fill_keys( array( 'id', 'post_id', 'page_id' ), 'original_id' ),
				'result'         => $copy,
				'result_for'     => static fn( array $args ): stdClass => KnownType::mark( $copy, $only ?? KnownType::of( $args['original_id'] ?? null ) ),
				'check'          => $only ? KnownType::check( 'original_id', $only, array( '*' => 'respira_create_post_duplicate' ) ) : null,
				'overwrites'     => false,
				'writes_options' => false,
				'defers_counts'  => true,
				'plan'           => static fn( array $args, StepContext $context ): Plan => Duplicates::plan( $type, $args, $context ),
			)
		);
	}
}
