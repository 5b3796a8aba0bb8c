<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Themes;

use RespiraTui\CoreTools\Paging;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\BlockCheck;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;
use WP_Block_Template;

/** The tools for a block theme's templates, template parts and patterns. */
final class TemplateTools {
	public const SHARED = array( 'group' => 'Theme', 'capability' => DesignPost::CAPABILITY, 'writes_options' => false );

	/** @return Tool[] */
	public static function tools(): array {
		$kind    = array( 'kind' => Schema::text( 'Only templates, or only parts.', array( 'enum' => array_keys( SiteTemplate::KINDS ) ) ) );
		$subject = array( 'id' => Schema::text( 'Its slug or its id.', array( 'examples' => array( 'header', 'footer', 'home', 'single', 'page' ) ) ) ) + $kind;
		$content = array( 'content' => Schema::text( 'Its blocks, with those of its patterns in place.', Schema::HTML ) );
		$version = array( 'content_version' => Schema::text( 'Changes with each edit; for expected_version.' ) );
		$fields  = array(
			'id'          => Schema::text( 'Such as twentytwentyfive//footer.' ),
			'slug'        => Schema::text( 'Such as footer.' ),
			'kind'        => Schema::text( 'template or template_part.' ),
			'title'       => Schema::text( 'Its title.' ),
			'description' => Schema::text( 'Where it is used.' ),
			'area'        => Schema::text( 'For a part: header, footer or uncategorized.' ),
			'customized'  => Schema::flag( 'Whether a saved copy is shown in place of the theme\'s file.' ),
			'post_id'     => Schema::integer( 'The id of that copy, or 0.' ),
		);
		$filters = array(
			'area'            => Schema::text( 'Only the parts of this area.', array( 'examples' => array( 'header', 'footer' ) ) ),
			'customized_only' => Schema::flag( 'Only those with a saved copy.' ),
		);
		$edit    = array(
			'content'          => Schema::text( 'All of its blocks.', Schema::DOCUMENT ),
			'expected_version' => Schema::text( 'Refuse unless this is still its content_version.', Schema::ADVANCED ),
		);
		$saved   = array( 'id' => $fields['post_id'], 'updated' => Schema::flag( 'Whether anything has changed.' ) );
		$origins = array(
			'source'      => Schema::text( 'Only those from here.', array( 'enum' => Patterns::SOURCES ) ),
			'sync_status' => Schema::text( 'Only those that pages share, or only those that they copy.', array( 'enum' => array( 'synced', 'unsynced' ) ) ),
		);
		$specs   = array(
			array(
				'name'        => 'respira_list_site_templates',
				'label'       => 'List templates',
				'description' => 'Finds a block theme\'s templates, and its parts such as the header.',
				'args'        => Schema::record( $kind + $filters + Paging::args() ),
				'result'      => Paging::schema( 'templates', Schema::record( $fields ) ),
				'read'        => array( self::class, 'list' ),
			),
			array(
				'name'        => 'respira_get_site_template',
				'label'       => 'Read a template',
				'description' => 'Gives a template or a part as visitors get it.',
				'args'        => Schema::record( $subject, array( 'id' ) ),
				'result'      => Schema::record( $fields + $content + $version ),
				'read'        => array( self::class, 'read' ),
			),
			array(
				'name'        => 'respira_update_site_template',
				'label'       => 'Update a template',
				'description' => 'Saves new content for a template or a part. The theme\'s file stays as it is.',
				'args'        => Schema::record( $subject + $edit + Writes::overwrite_arg(), array( 'id', 'content' ) ),
				'subject'     => array_keys( $subject ),
				'result'      => Schema::record( $saved + Writes::pick( $fields, array( 'slug', 'kind' ) ) + $version ),
				'plain'       => false,
				'plan'        => array( self::class, 'plan' ),
			),
			array(
				'name'        => 'respira_list_site_patterns',
				'label'       => 'List patterns',
				'description' => 'Finds block patterns: the theme\'s, plugins\' and those that people have saved.',
				'capability'  => 'edit_posts',
				'args'        => Schema::record( $origins + Paging::args() ),
				'result'      => Paging::schema( 'patterns', Patterns::schema() ),
				'read'        => array( Patterns::class, 'list' ),
			),
			array(
				'name'        => 'respira_get_site_pattern',
				'label'       => 'Read a pattern',
				'description' => 'Gives a pattern with its blocks, ready to put in a page.',
				'capability'  => 'edit_posts',
				'args'        => Schema::record( array( 'id' => Schema::text( 'Its name, or the post id of a saved one.' ) ), array( 'id' ) ),
				'result'      => Patterns::schema( $content ),
				'read'        => array( Patterns::class, 'read' ),
			),
		);
		return Tool::several( self::SHARED + array( 'aliases' => array( 'slug' => 'id' ) ), $specs );
	}

	public static function list( array $args ): array {
		$all = array_map( array( self::class, 'brief' ), SiteTemplate::query( $args['kind'] ?? null ) );
		$all = wp_list_sort( $all, array( 'kind' => 'DESC', 'slug' => 'ASC' ) );
		$all = empty( $args['customized_only'] ) ? $all : wp_list_filter( $all, array( 'customized' => true ) );
		return Listing::page( 'templates', $all, $args, array( 'slug', 'title' ), array( 'area' ) );
	}

	public static function read( array $args ): array {
		$found = SiteTemplate::get( $args['id'], $args['kind'] ?? null );
		return self::brief( $found->template ) + array( 'content' => $found->content(), 'content_version' => $found->version() );
	}

	public static function plan( array $args, StepContext $context ): Plan {
		$found = SiteTemplate::get( $args['id'], $args['kind'] ?? null );
		$found->require_version( $args['expected_version'] ?? null );
		if ( '' === trim( $args['content'] ) && 'template' === $found->kind() ) {
			throw new Refusal( 'respira_invalid_args', 'A template with no "content" would show visitors an empty page.' );
		}
		BlockCheck::require_sound( $args['content'], $found->content(), $context );
		return $found->plan( $args['content'] );
	}

	private static function brief( WP_Block_Template $template ): array {
		return array(
			'id'          => (string) $template->id,
			'slug'        => (string) $template->slug,
			'kind'        => (string) array_search( $template->type, SiteTemplate::KINDS, true ),
			'title'       => Html::to_text( (string) $template->title ),
			'description' => Html::to_text( (string) $template->description ),
			'area'        => 'wp_template_part' === $template->type ? (string) $template->area : '',
			'customized'  => (bool) $template->wp_id,
			'post_id'     => (int) $template->wp_id,
		);
	}
}
