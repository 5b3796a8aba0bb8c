<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Acf;

use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\CoreTools\Posts\PostWrite;
use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\CoreTools\Terms\TermWrite;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\PageCaches;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Schema\Schema;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;
use WP_Term;

/** The tools for the fields of posts, terms and options pages. */
final class AcfTools {
	private const KINDS = array( 'post', 'term', 'options' );

	/** @return Tool[] */
	public static function tools(): array {
		$subject = array(
			'post_id'      => Schema::integer( 'The post or page that has the fields.', Schema::picker( 'post' ) ),
			'term_id'      => Schema::integer( 'Or the term.', Schema::picker( 'term' ) ),
			'options_page' => Schema::text( 'Or the slug of the options page.', array( 'examples' => FieldSchema::subtypes( 'options' ) ) ),
		);
		$edit    = array( 'fields' => FieldSchema::of_site( ...self::KINDS ) ) + Writes::overwrite_arg();
		$result  = array( 'fields' => FieldSchema::of_result( ...self::KINDS ) );
		$field   = Schema::record( array_fill_keys( array( 'name', 'label', 'type' ), Schema::text() ) + array( 'required' => Schema::flag() ) );
		$group   = array(
			'key'      => Schema::text(),
			'title'    => Schema::text(),
			'used_for' => Schema::list( Schema::text(), 'Post types, taxonomies and options pages.' ),
			'fields'   => Schema::list( $field ),
		);
		$specs   = array(
			array(
				'name'        => 'respira_acf_list_field_groups',
				'label'       => 'List field groups',
				'description' => 'The field groups of posts, terms and options pages, with their fields.',
				'args'        => Schema::record( array() ),
				'result'      => Schema::record( array( 'field_groups' => Schema::list( Schema::record( $group ) ) ) ),
				'read'        => array( self::class, 'groups' ),
			),
			array(
				'name'        => 'respira_acf_get_fields',
				'label'       => 'Read custom fields',
				'description' => 'Gives the fields of a post, a term or an options page, in the form that they are written in.',
				'args'        => Schema::record( $subject ),
				'result'      => Schema::record( $result ),
				'read'        => static fn( array $args ): array => self::read( ...self::subject( $args ) ),
			),
			array(
				'name'        => 'respira_acf_update_fields',
				'label'       => 'Update custom fields',
				'description' => 'Changes the given fields of a post, a term or an options page, and no others.',
				'args'        => Schema::record( $subject + $edit, array( 'fields' ) ),
				'subject'     => array_keys( $subject ),
				'result'      => Schema::record( $result + array( 'updated' => Schema::flag( 'Whether anything has changed.' ) ) ),
				'plan'        => array( self::class, 'plan' ),
			),
		);
		$aliases = array( 'id' => 'post_id', 'page_id' => 'post_id' );
		return Tool::several( array( 'group' => 'Custom fields', 'capability' => 'edit_posts', 'aliases' => $aliases ), $specs );
	}

	public static function groups(): array {
		$brief  = static fn( array $field ): array => array(
			'name'     => $field['_name'],
			'label'    => Field::label( $field ),
			'type'     => $field['type'],
			'required' => (bool) $field['required'],
		);
		$groups = array();
		foreach ( self::KINDS as $kind ) {
			foreach ( FieldSchema::subtypes( $kind ) as $subtype ) {
				foreach ( FieldGroups::possible( $kind, $subtype ) as $group ) {
					$groups[ $group['key'] ] ??= array(
						'key'    => $group['key'],
						'title'  => Html::to_text( $group['title'] ),
						'fields' => array_values( array_map( $brief, FieldGroups::fields( $group ) ) ),
					);

					$groups[ $group['key'] ]['used_for'][] = $subtype;
				}
			}
		}
		return array( 'field_groups' => array_values( $groups ) );
	}

	public static function plan( array $args, StepContext $context ): Plan {
		list( $kind, $subtype, $id ) = self::subject( $args );

		$edit = array( 'fields' => $args['fields'] );
		if ( 'options' === $kind ) {
			$write = self::plan_options( $subtype, $edit );
		} elseif ( 'post' === $kind ) {
			$write = PostWrite::plan( $subtype, $id, $edit, $context );
		} else {
			$write = TermWrite::plan( $id, $edit + array( 'taxonomy' => $subtype ), $context );
		}
		$known = array( 'updated' => (bool) $write->changes() );
		if ( ! $known['updated'] ) {
			return Plan::nothing( self::read( $kind, $subtype, $id ) + $known );
		}
		$apply = static function () use ( $write, $kind, $subtype, $id, $known ): array {
			$write->apply();
			return self::read( $kind, $subtype, $id ) + $known;
		};
		$plan  = new Plan( $apply, static fn(): array => $write->changes(), static fn(): array => $known );

		$plan->targets = $write->targets;
		return $plan;
	}

	/** Each field is an option of its own. */
	private static function plan_options( string $page, array $edit ): Plan {
		$owner   = new FieldOwner( 'options', $page, null );
		$writes  = array();
		$changes = array();
		foreach ( $edit['fields'] as $name => $value ) {
			$write = new FieldsWrite( $owner, (object) array( $name => $value ) );
			if ( $write->changes ) {
				$object    = (string) ObjectId::of( 'option', "{$owner->key}_$name" );
				$writes[]  = $write;
				$changes[] = Plan::change( $object, Labels::object( $object ), 'updated', $write->changes );
			}
		}
		$apply = static function () use ( $writes, $owner ): void {
			array_map( static fn( FieldsWrite $write ) => $write->apply( $owner ), $writes );
			PageCaches::purge_site();
		};
		return new Plan( $apply, static fn(): array => $changes );
	}

	private static function read( string $kind, string $subtype, ?int $id ): array {
		if ( $id ) {
			Reads::meta( $kind, $id );
		}
		return array( 'fields' => FieldReader::all( new FieldOwner( $kind, $subtype, $id ) ) );
	}

	/** @return array{string, string, ?int} The kind, the subtype and the id of what the arguments name, which the user may edit. */
	private static function subject( array $args ): array {
		if ( 1 !== count( Writes::pick( $args, array( 'post_id', 'term_id', 'options_page' ) ) ) ) {
			throw new Refusal( 'respira_invalid_args', 'Give one of "post_id", "term_id" and "options_page".' );
		}
		if ( isset( $args['post_id'] ) ) {
			return array( 'post', Posts::get_any( $args['post_id'] )->post_type, $args['post_id'] );
		}
		if ( isset( $args['term_id'] ) ) {
			$term = get_term( $args['term_id'] );
			if ( ! $term instanceof WP_Term ) {
				throw new Refusal( 'respira_term_not_found', "There is no term with the id {$args['term_id']}.", 404 );
			}
			Refusal::unless_allowed( "read $term->taxonomy", Terms::taxonomy( $term->taxonomy )->cap->assign_terms );
			return array( 'term', $term->taxonomy, $term->term_id );
		}
		$slug  = $args['options_page'];
		$pages = FieldGroups::options_pages();
		if ( ! isset( $pages[ $slug ] ) ) {
			throw new Refusal( 'respira_options_page_not_found', "There is no options page \"$slug\".", 404, Suggest::hint( $slug, array_keys( $pages ) ) );
		}
		Refusal::unless_allowed( "use the options page $slug", $pages[ $slug ]['capability'] );
		return array( 'options', $slug, null );
	}
}
