<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Posts;

use RespiraTui\CoreTools\AddedArguments;
use RespiraTui\CoreTools\ArgumentScope;
use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\Schema\Schema;
use stdClass;

/** The schemas of the arguments that the post tools share. A null type is one that an argument names. */
final class PostArgs {
	public static function type( ?string $type ): array {
		return $type ? array() : array( 'type' => Schema::text( 'The post type, such as post or page.', array( 'examples' => Posts::types() ) ) );
	}

	public static function picker( ?string $type ): array {
		return Schema::picker( 'post', $type ? array( 'subtype' => $type ) : array( 'subtype_from' => 'type' ) );
	}

	public static function include(): array {
		return array( 'include' => Schema::text( 'Respira\'s list of extra fields. Results hold them all anyway.', Schema::ADVANCED ) );
	}

	public static function append_terms(): array {
		return array( 'append_terms' => Schema::flag( 'Add the terms, instead of replacing those it has.', Schema::ADVANCED ) );
	}

	/** @return array<string, stdClass> */
	public static function filters(): array {
		$status = Schema::text( 'One status, or several with commas; any unless set.', array( 'examples' => Posts::statuses() ) );
		$picker = Schema::picker( 'term', array( 'subtype' => 'category', 'subtype_from' => 'taxonomy' ) );
		$others = array(
			'term'     => Schema::of( array( 'integer', 'string' ), 'Only those with this term, by id, slug or name.', $picker + Schema::ADVANCED ),
			'taxonomy' => Schema::text( 'That term\'s taxonomy; category unless set.', array( 'examples' => Terms::taxonomies() ) + Schema::ADVANCED ),
			'brief'    => Schema::flag( 'Leave out content, terms and meta, for a long list.', Schema::ADVANCED ),
		);
		return compact( 'status' ) + PostQuery::args() + ArgumentScope::filters( 'post' ) + $others;
	}

	/** @return array<string, stdClass> */
	public static function fields( ?string $type ): array {
		$id_or_none = array( 'minimum' => 0 );
		$order      = array( 'minimum' => -2147483647, 'maximum' => 2147483647 );
		$switch     = array( 'enum' => array( 'open', 'closed' ) ) + Schema::ADVANCED;
		$args       = array(
			'title'                => Schema::text( 'The title.', Schema::HTML ),
			'content'              => Schema::text( 'The content: HTML and blocks.', Schema::DOCUMENT ),
			'status'               => Schema::text( 'Who can see it.', array( 'enum' => Posts::statuses() ) ),
			'slug'                 => Schema::text( 'The last part of its address.' ),
			'excerpt'              => Schema::text( 'A short summary.', Schema::HTML ),
			'categories'           => self::terms( 'category', 'Categories by id, slug or name.' ),
			'tags'                 => self::terms( 'post_tag', 'Tags by id, slug or name.' ),
			'featured_media'       => Schema::integer( 'The featured image; 0 for none.', $id_or_none + Schema::picker( 'media' ) ),
			'date'                 => Schema::text( 'Its date in the site\'s time, as 2030-12-31 14:30.', array( 'format' => 'date-time' ) + Schema::ADVANCED ),
			'author'               => Schema::of( array( 'integer', 'string' ), 'The author\'s id or login.', Schema::picker( 'user' ) + Schema::ADVANCED ),
			'post_parent'          => Schema::integer( 'Its parent; 0 for none.', $id_or_none + self::picker( $type ) + Schema::ADVANCED ),
			'menu_order'           => Schema::integer( 'Its place among its siblings.', $order + Schema::ADVANCED ),
			'template'             => Schema::text( 'One of the theme\'s templates, by slug or file; empty for the default.', Schema::ADVANCED ),
			'format'               => Schema::text( 'Its post format.', array( 'enum' => array_values( get_post_format_slugs() ) ) + Schema::ADVANCED ),
			'sticky'               => Schema::flag( 'Keep it at the top of the blog.', Schema::ADVANCED ),
			'password'             => Schema::text( 'What visitors must enter to read it; empty for none.', array( 'maxLength' => 255 ) + Schema::ADVANCED ),
			'comment_status'       => Schema::text( 'Whether it takes comments.', $switch ),
			'ping_status'          => Schema::text( 'Whether it takes pingbacks.', $switch ),
			'taxonomies'           => self::other_terms(),
			'create_missing_terms' => Schema::flag( 'Create terms that do not exist, instead of failing.', Schema::ADVANCED ),
			'meta'                 => Meta::schema( 'post', $type ? array( $type ) : Posts::types(), 'Custom fields; null removes one.', Schema::ADVANCED ),
			'meta_rows'            => Schema::list( Schema::text(), 'Keys of meta whose lists are stored as one row for each entry.', Schema::ADVANCED ),
			'custom_css'           => Schema::text( 'CSS for this post alone. It needs the bridge plugin.', array( 'x-multiline' => true ) + Schema::ADVANCED ),
		);
		$args      += AddedArguments::schemas( 'post', array_keys( $args ) );
		$args       = 'page' === $type ? array_diff_key( $args, array_flip( array( 'sticky', 'format' ) ) ) : $args;
		$has_terms  = 'page' !== $type || array_intersect( get_object_taxonomies( 'page' ), array( 'category', 'post_tag' ) );
		return $has_terms ? $args : array_diff_key( $args, array_flip( array( 'categories', 'tags' ) ) );
	}

	private static function terms( string $taxonomy, string $description = '' ): stdClass {
		$hints = Schema::picker( 'term', array( 'subtype' => $taxonomy ) ) + Schema::PLAIN;
		return Schema::list( Schema::of( array( 'integer', 'string' ), '', $hints ), $description );
	}

	private static function other_terms(): stdClass {
		$names = array_diff( Terms::taxonomies(), array( 'category', 'post_tag' ) );
		$keys  = array( 'additionalProperties' => Schema::list( Schema::of( array( 'integer', 'string' ), '', Schema::picker( 'term' ) + Schema::PLAIN ) ) );
		if ( $names ) {
			$keys['properties'] = (object) array_combine( $names, array_map( array( self::class, 'terms' ), $names ) );
		}
		return Schema::of( 'object', 'Terms of other taxonomies, by id, slug or name.', $keys + Schema::ADVANCED );
	}
}
