<?php
declare( strict_types=1 );

namespace RespiraTui\Tools\Terms;

use RespiraTui\Playbooks\Shape;
use RespiraTui\Playbooks\Templates\Html;
use RespiraTui\Refusal;
use RespiraTui\Runs\Execution;
use RespiraTui\Tools\Meta;
use RespiraTui\Tools\Paging;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\Tool;

/** The tools for categories, tags and other terms. */
final class TermTools {
	/** @return Tool[] */
	public static function tools(): array {
		$term     = Terms::schema();
		$picker   = Shape::picker( 'term', array( 'subtype_from' => 'taxonomy' ) );
		$taxonomy = array( 'taxonomy' => Shape::text( 'The taxonomy, such as category or post_tag.', array( 'examples' => Terms::taxonomies() ) ) );
		$subject  = $taxonomy + array( 'id' => Shape::integer( 'Which term.', $picker ) );
		$fields   = array(
			'name'        => Shape::text( 'The name.', array( 'minLength' => 1 ) ),
			'slug'        => Shape::text( 'The last part of its address.' ),
			'description' => Shape::text( 'A description.', Shape::HTML ),
			'parent'      => Shape::integer( 'Its parent; 0 for none.', array( 'minimum' => 0 ) + $picker ),
			'meta'        => (object) ( (array) Meta::schema( 'term', Terms::taxonomies(), 'Custom fields; null removes one.' ) + Shape::ADVANCED ),
		);
		$specs    = array(
			array(
				'name'        => 'respira_list_terms',
				'label'       => 'List terms',
				'description' => 'Finds the terms of a taxonomy, by name.',
				'args'        => Shape::record( $taxonomy + Paging::args(), array( 'taxonomy' ) ),
				'result'      => Paging::schema( 'terms', $term ),
				'read'        => array( self::class, 'list' ),
			),
			array(
				'name'        => 'respira_get_term',
				'label'       => 'Read a term',
				'description' => 'Gives one term with its meta.',
				'args'        => Shape::record( $subject, array( 'taxonomy', 'id' ) ),
				'read'        => static fn( array $args ): array => Terms::result( Terms::get( self::readable( $args['taxonomy'] ), $args['id'] ) ),
			),
			array(
				'name'        => 'respira_create_term',
				'label'       => 'Create a term',
				'description' => 'Creates a category, a tag or another term.',
				'args'        => Shape::record( $taxonomy + $fields, array( 'taxonomy', 'name' ) ),
				'plan'        => static fn( array $args, Execution $run ): Plan => TermWrite::plan( null, $args, $run ),
			),
			array(
				'name'        => 'respira_update_term',
				'label'       => 'Update a term',
				'description' => 'Changes the given fields of a term, and no others.',
				'args'        => Shape::record( $subject + $fields, array( 'taxonomy', 'id' ) ),
				'plan'        => static fn( array $args, Execution $run ): Plan => TermWrite::plan( $args['id'], $args, $run ),
			),
		);
		return array_map( static fn( array $spec ): Tool => new Tool( $spec + array( 'group' => 'Terms', 'result' => $term ) ), $specs );
	}

	public static function list( array $args ): array {
		$paging = new Paging( $args );
		$query  = array( 'taxonomy' => self::readable( $args['taxonomy'] ), 'hide_empty' => false, 'search' => Html::escape_name( $args['search'] ?? '' ) );
		$terms  = Refusal::unless_error( get_terms( $query + array( 'number' => $paging->size, 'offset' => $paging->offset, 'hierarchical' => false ) ) );
		return $paging->result( 'terms', array_map( array( Terms::class, 'result' ), $terms ), (int) wp_count_terms( $query ) );
	}

	private static function readable( string $name ): string {
		Refusal::unless_allowed( "read $name", Terms::taxonomy( $name )->cap->assign_terms );
		return $name;
	}
}
