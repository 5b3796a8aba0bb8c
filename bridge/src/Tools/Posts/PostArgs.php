<?php
declare( strict_types=1 );

namespace RespiraTui\Tools\Posts;

use RespiraTui\Playbooks\Shape;
use RespiraTui\Tools\Meta;
use RespiraTui\Tools\Terms\Terms;
use stdClass;

/** The schemas of the arguments that the post tools share. A null type is one that an argument names. */
final class PostArgs {
	public static function type( ?string $type ): array {
		return $type ? array() : array( 'type' => Shape::text( 'The post type, such as post or page.', array( 'examples' => Posts::types() ) ) );
	}

	public static function picker( ?string $type ): array {
		return Shape::picker( 'post', $type ? array( 'subtype' => $type ) : array( 'subtype_from' => 'type' ) );
	}

	public static function include(): array {
		return array( 'include' => Shape::text( 'Respira\'s list of extra fields. Results hold them all anyway.', Shape::ADVANCED ) );
	}

	public static function append_terms(): array {
		return array( 'append_terms' => Shape::flag( 'Add the terms, instead of replacing those it has.', Shape::ADVANCED ) );
	}

	/** @return array<string, stdClass> */
	public static function filters(): array {
		$status = Shape::text( 'One status, or several with commas; any unless set.', array( 'examples' => Posts::statuses() ) );
		$picker = Shape::picker( 'term', array( 'subtype' => 'category', 'subtype_from' => 'taxonomy' ) );
		$others = array(
			'term'     => Shape::of( array( 'integer', 'string' ), 'Only those with this term, by id, slug or name.', $picker + Shape::ADVANCED ),
			'taxonomy' => Shape::text( 'That term\'s taxonomy; category unless set.', array( 'examples' => Terms::taxonomies() ) + Shape::ADVANCED ),
			'brief'    => Shape::flag( 'Leave out content, terms and meta, for a long list.', Shape::ADVANCED ),
		);
		return compact( 'status' ) + PostQuery::args() + $others;
	}

	/** @return array<string, stdClass> */
	public static function fields( ?string $type ): array {
		$id_or_none = array( 'minimum' => 0 );
		$order      = array( 'minimum' => -1000000, 'maximum' => 1000000 );
		$args       = array(
			'title'                => Shape::text( 'The title.', Shape::HTML ),
			'content'              => Shape::text( 'The content: HTML and blocks.', Shape::DOCUMENT ),
			'status'               => Shape::text( 'Who can see it.', array( 'enum' => Posts::statuses() ) ),
			'slug'                 => Shape::text( 'The last part of its address.' ),
			'excerpt'              => Shape::text( 'A short summary.', Shape::HTML ),
			'categories'           => self::terms( 'category', 'Categories by id, slug or name.' ),
			'tags'                 => self::terms( 'post_tag', 'Tags by id, slug or name.' ),
			'featured_media'       => Shape::integer( 'The featured image; 0 for none.', $id_or_none + Shape::picker( 'media' ) ),
			'date'                 => Shape::text( 'Its date in the site\'s time, as 2030-12-31 14:30.', array( 'format' => 'date-time' ) + Shape::ADVANCED ),
			'author'               => Shape::of( array( 'integer', 'string' ), 'The author\'s id or login.', Shape::picker( 'user' ) + Shape::ADVANCED ),
			'post_parent'          => Shape::integer( 'Its parent; 0 for none.', $id_or_none + self::picker( $type ) + Shape::ADVANCED ),
			'menu_order'           => Shape::integer( 'Its place among its siblings.', $order + Shape::ADVANCED ),
			'taxonomies'           => self::other_terms(),
			'create_missing_terms' => Shape::flag( 'Create terms that do not exist, instead of failing.', Shape::ADVANCED ),
			'meta'                 => Meta::schema( 'post', $type ? array( $type ) : Posts::types(), 'Custom fields; null removes one.', Shape::ADVANCED ),
			'custom_css'           => Shape::text( 'CSS for this post alone. It needs the bridge plugin.', array( 'x-multiline' => true ) + Shape::ADVANCED ),
		);
		$has_terms  = 'page' !== $type || array_intersect( get_object_taxonomies( 'page' ), array( 'category', 'post_tag' ) );
		return $has_terms ? $args : array_diff_key( $args, array_flip( array( 'categories', 'tags' ) ) );
	}

	private static function terms( string $taxonomy, string $description = '' ): stdClass {
		$hints = Shape::picker( 'term', array( 'subtype' => $taxonomy ) ) + Shape::PLAIN;
		return Shape::list( Shape::of( array( 'integer', 'string' ), '', $hints ), $description );
	}

	private static function other_terms(): stdClass {
		$names = array_diff( Terms::taxonomies(), array( 'category', 'post_tag' ) );
		$keys  = array( 'additionalProperties' => Shape::list( Shape::of( array( 'integer', 'string' ), '', Shape::picker( 'term' ) + Shape::PLAIN ) ) );
		if ( $names ) {
			$keys['properties'] = (object) array_combine( $names, array_map( array( self::class, 'terms' ), $names ) );
		}
		return Shape::of( 'object', 'Terms of other taxonomies, by id, slug or name.', $keys + Shape::ADVANCED );
	}
}
