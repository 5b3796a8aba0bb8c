<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Polylang;

use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;

/** The tools that read and make the translations of a post or a term. */
final class TranslationTools {
	/** @return Tool[] */
	public static function tools(): array {
		$picker = Schema::picker( 'post', array( 'subtype_from' => 'type' ) );
		$known  = array( 'examples' => array_values( PLL()->model->get_translated_taxonomies() ) );
		$type   = array( 'type' => Schema::text( 'For a term, its taxonomy. A post needs none.', $known ) );
		$one    = array(
			'id'       => Schema::integer( 'Its id.' ),
			'language' => Schema::text( 'Its language\'s code.' ),
			'title'    => Schema::text( 'Its title, or a term\'s name.', Schema::HTML ),
			'status'   => Schema::text( 'Such as draft or publish.' ),
			'link'     => Schema::text( 'Its address.', array( 'format' => 'uri' ) ),
		);
		$all    = array(
			'language'     => $one['language'],
			'translations' => Schema::list( Schema::record( $one ), 'Those in other languages.' ),
			'ids'          => Schema::record( array_fill_keys( Languages::slugs(), Schema::integer() ), array(), 'Its id in each language, or 0.' ),
			'missing'      => Schema::list( Schema::text(), 'The languages that it lacks.' ),
		);
		$new    = array(
			'source_id'       => Schema::integer( 'The post or term to translate.', $picker ),
			'target_language' => Schema::text( 'The new language, by code, locale or name.', array( 'examples' => Languages::slugs() ) ),
			'title'           => Schema::text( 'The translated title or name; the source\'s unless set.', Schema::HTML ),
			'content'         => Schema::text( 'The translated content or description; the source\'s unless set.', Schema::DOCUMENT ),
			'excerpt'         => Schema::text( 'A post\'s translated excerpt.', Schema::HTML ),
			'slug'            => Schema::text( 'The last part of its address.' ),
			'status'          => Schema::text( 'A post is a draft unless this is set.', array( 'enum' => Posts::statuses() ) ),
		);
		$specs  = array(
			array(
				'name'        => 'respira_get_translations',
				'label'       => 'Read translations',
				'description' => 'Gives the language of a post or a term, and its translations.',
				'args'        => Schema::record( $type + array( 'id' => Schema::integer( 'Which post or term.', $picker ) ), array( 'id' ) ),
				'result'      => Schema::record( $all ),
				'aliases'     => array( 'post_id' => 'id', 'page_id' => 'id' ),
				'read'        => static fn( array $args ): array => self::read( self::kind( $args['id'], $args['type'] ?? '' ), $args['id'] ),
			),
			array(
				'name'           => 'respira_create_translation',
				'label'          => 'Create a translation',
				'description'    => 'Copies a post or a term into another language, and links the two. It translates no text by itself.',
				'args'           => Schema::record( $type + $new, array( 'source_id', 'target_language' ) ),
				'result'         => Schema::record( $one ),
				'aliases'        => array( 'id' => 'source_id', 'language' => 'target_language', 'name' => 'title', 'description' => 'content' ),
				'overwrites'     => false,
				'writes_options' => false,
				'plan'           => static fn( array $args, StepContext $context ): Plan
					=> NewTranslation::plan( self::kind( $args['source_id'], $args['type'] ?? '' ), $args, $context ),
			),
		);
		return Tool::several( array( 'group' => 'Languages', 'capability' => 'edit_posts' ), $specs );
	}

	public static function brief( string $kind, int $id ): array {
		$brief = array( 'id' => $id, 'language' => Languages::of( $kind, $id ) );
		if ( 'term' === $kind ) {
			return $brief + array( 'title' => get_term( $id )->name, 'status' => 'publish', 'link' => get_term_link( $id ) );
		}
		$title = current_user_can( 'read_post', $id ) ? get_post( $id )->post_title : '';
		return $brief + array( 'title' => $title, 'status' => get_post_status( $id ), 'link' => get_permalink( $id ) );
	}

	private static function read( string $kind, int $id ): array {
		$ids = Languages::translations( $kind, $id );
		return array(
			'language'     => Languages::of( $kind, $id ),
			'translations' => array_map( static fn( int $other ): array => self::brief( $kind, $other ), array_values( array_diff( $ids, array( $id ) ) ) ),
			'ids'          => (object) array_replace( array_fill_keys( Languages::slugs(), 0 ), $ids ),
			'missing'      => array_values( array_diff( Languages::slugs(), array_keys( $ids ) ) ),
		);
	}

	/** Checks that the object is there, and that the user may read it. Respira calls any post "post" and any term "term". */
	private static function kind( int $id, string $type ): string {
		$kind = 'term' === $type || ( taxonomy_exists( $type ) && ! post_type_exists( $type ) ) ? 'term' : 'post';
		if ( 'term' === $kind ) {
			$subtype = Terms::get( 'term' === $type ? ( get_object_subtype( 'term', $id ) ?: 'category' ) : $type, $id )->taxonomy;
			Refusal::unless_allowed( "read $subtype", get_taxonomy( $subtype )->cap->assign_terms );
		} else {
			$subtype = ( in_array( $type, array( '', 'post' ), true ) ? Posts::get_any( $id ) : Posts::get( $id, $type ) )->post_type;
		}
		Languages::require_translated( $kind, $subtype );
		return $kind;
	}
}
