<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Terms;

use RespiraTui\CoreTools\AddedArguments;
use RespiraTui\CoreTools\ArgumentScope;
use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Meta;
use RespiraTui\CoreTools\Paging;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\Integrations;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;

/** The tools for categories, tags and other terms. */
final class TermTools {
	/** @return Tool[] */
	public static function tools(): array {
		$term     = Terms::schema();
		$picker   = Schema::picker( 'term', array( 'subtype_from' => 'taxonomy' ) );
		$taxonomy = array( 'taxonomy' => Schema::text( 'The taxonomy, such as category or post_tag.', array( 'examples' => Terms::taxonomies() ) ) );
		$subject  = $taxonomy + array( 'id' => Schema::integer( 'Which term.', $picker ) );
		$fields   = array(
			'name'        => Schema::text( 'The name.', array( 'minLength' => 1 ) + Schema::PLAIN ),
			'slug'        => Schema::text( 'The last part of its address.' ),
			'description' => Schema::text( 'A description.', Schema::HTML ),
			'parent'      => Schema::integer( 'Its parent; 0 for none.', array( 'minimum' => 0 ) + $picker ),
			'meta'        => Meta::schema( 'term', Terms::taxonomies(), 'Custom fields; null removes one.', Schema::ADVANCED ),
		);
		$fields  += AddedArguments::schemas( 'term', array_keys( $fields ) );
		$filters  = array(
			'slug'   => Schema::text( 'Only the one with this slug.', Schema::ADVANCED ),
			'parent' => Schema::integer( 'Only those right under this term; 0 for the top.', array( 'minimum' => 0 ) + $picker + Schema::ADVANCED ),
		);
		$matching = Meta::match_arg() + Writes::keep_existing_arg() + Writes::overwrite_arg();
		$specs    = array(
			array(
				'name'        => 'respira_list_terms',
				'label'       => 'List terms',
				'description' => 'Finds the terms of a taxonomy, by name.',
				'args'        => Schema::record( $taxonomy + Paging::args() + ArgumentScope::filters( 'term' ) + $filters, array( 'taxonomy' ) ),
				'result'      => Paging::schema( 'terms', $term ),
				'read'        => array( self::class, 'list' ),
			),
			array(
				'name'        => 'respira_get_term',
				'label'       => 'Read a term',
				'description' => 'Gives one term with its meta.',
				'args'        => Schema::record( $subject, array( 'taxonomy', 'id' ) ),
				'read'        => static fn( array $args ): array => Terms::result( Terms::get( self::readable( $args['taxonomy'] ), $args['id'] ) ),
			),
			array(
				'name'           => 'respira_create_term',
				'label'          => 'Create a term',
				'description'    => 'Creates a category, a tag or another term.',
				'args'           => Schema::record( $taxonomy + $fields, array( 'taxonomy', 'name' ) ),
				'overwrites'     => false,
				'writes_options' => false,
				'plan'           => static fn( array $args, StepContext $context ): Plan => TermWrite::plan( null, $args, $context ),
			),
			array(
				'name'           => 'respira_update_term',
				'label'          => 'Update a term',
				'description'    => 'Changes the given fields of a term, and no others.',
				'args'           => Schema::record( $subject + $fields + Writes::overwrite_arg(), array( 'taxonomy', 'id' ) ),
				'writes_options' => false,
				'plan'           => static fn( array $args, StepContext $context ): Plan => TermWrite::plan( $args['id'], $args, $context ),
			),
			array(
				'name'           => 'respira_upsert_term',
				'label'          => 'Create or update a term',
				'description'    => 'Updates the term with this slug, meta value or else name, or creates it. A second run changes nothing.',
				'args'           => Schema::record( $taxonomy + $fields + $matching, array( 'taxonomy', 'name' ) ),
				'result'         => Writes::outcome_schema( $term ),
				'plain'          => false,
				'writes_options' => false,
				'plan'           => array( TermUpsert::class, 'plan' ),
			),
		);
		return Tool::several( array( 'group' => 'Terms', 'capability' => 'edit_posts', 'result' => $term, 'aliases' => array( 'term_id' => 'id' ) ), $specs );
	}

	public static function list( array $args ): array {
		$paging = new Paging( $args );
		$query  = self::query( $args );
		$total  = (int) wp_count_terms( $query );
		$paging->check_total( $total );
		$page  = array( 'number' => $paging->size, 'offset' => $paging->offset );
		// Under a parent, WordPress loads every child and pages them only where it also builds the tree.
		$terms = isset( $args['parent'] ) ? array_slice( get_terms( $query ), $paging->offset, $paging->size ) : get_terms( $query + $page );
		return $paging->result( 'terms', array_map( array( Terms::class, 'result' ), $terms ), $total );
	}

	/** For get_terms, from the arguments of a list. */
	public static function query( array $args ): array {
		return array(
			'taxonomy'     => self::readable( $args['taxonomy'] ),
			'hide_empty'   => false,
			'hierarchical' => false,
			'search'       => Html::escape_name( $args['search'] ?? '' ),
			'parent'       => $args['parent'] ?? '',
			'slug'         => isset( $args['slug'] ) ? array( $args['slug'] ) : '',
		) + ArgumentScope::query_vars( 'term', $args['taxonomy'], $args ) + Integrations::data()->query_vars;
	}

	private static function readable( string $name ): string {
		Refusal::unless_allowed( "read $name", Terms::taxonomy( $name )->cap->assign_terms );
		return $name;
	}
}
