<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Themes\Navigation;

use RespiraTui\CoreTools\Paging;
use RespiraTui\CoreTools\Themes\Listing;
use RespiraTui\CoreTools\Themes\TemplateTools;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;
use WP_Post;

/** The tools for a block theme's navigations. */
final class NavigationTools {
	/** @return Tool[] */
	public static function tools(): array {
		$picker = Schema::picker( 'post', array( 'subtype' => 'wp_navigation' ) );
		$id     = Schema::integer( 'Which navigation; the header\'s unless set.', $picker + Schema::ADVANCED );
		$place  = array(
			'template' => Schema::text( 'The template or part that shows it, such as footer; the header unless set.', Schema::ADVANCED ),
			'nth'      => Schema::integer( 'Which one, from 1, where that has several.', array( 'minimum' => 1 ) + Schema::ADVANCED ),
		);
		$which  = array( 'navigation_id' => $id ) + $place;
		$parent = array( 'parent' => Schema::text( 'The label of the item that it is under; empty for the top level.', Schema::PLAIN ) );
		$link   = array(
			'label'   => Schema::text( 'The words of the link.', array( 'minLength' => 1 ) + Schema::HTML ),
			'page_id' => Schema::integer( 'The page, or other post, that it leads to.', array( 'minimum' => 0 ) + Schema::picker( 'post' ) ),
			'url'     => Schema::text( 'Or the address that it leads to.', array( 'examples' => array( home_url( '/' ) ) ) ),
		);
		$how    = array(
			'position'          => Schema::integer( 'Its place under its parent, from 1; a new one goes last unless set.', array( 'minimum' => 1 ) ),
			'replace_page_list' => Schema::flag( 'Drop the automatic list of all pages, which a new site\'s navigation has.', Schema::ADVANCED ),
		);
		$item   = array(
			'label'    => Schema::text( 'The words of the link.' ),
			'url'      => Schema::text( 'Where it leads.' ),
			'page_id'  => Schema::integer( 'The post that it leads to, or 0.' ),
			'parent'   => Schema::text( 'The label of the item above it, or empty.' ),
			'position' => Schema::integer( 'Its place under its parent.' ),
		);
		$brief  = array(
			'id'        => Schema::integer( 'Its id; 0 where it has no post of its own.' ),
			'title'     => Schema::text( 'Its name.' ),
			'in_header' => Schema::flag( 'Whether the front page\'s header shows it.' ),
		);
		$whole  = array(
			'items'         => Schema::list( Schema::record( $item ), 'Its links, in order, with those of a page list.' ),
			'has_page_list' => Schema::flag( 'Whether it lists every published page by itself.' ),
			'content'       => Schema::text( 'Its blocks.', Schema::HTML ),
		);
		$saved  = Schema::record( $item + array( 'navigation_id' => $brief['id'] ) );
		$specs  = array(
			array(
				'name'        => 'respira_list_site_navigations',
				'label'       => 'List navigations',
				'description' => 'Finds a block theme\'s saved navigations, and says which the header shows.',
				'args'        => Schema::record( Paging::args() ),
				'result'      => Paging::schema( 'navigations', Schema::record( $brief ) ),
				'read'        => array( self::class, 'list' ),
			),
			array(
				'name'        => 'respira_get_site_navigation',
				'label'       => 'Read a navigation',
				'description' => 'Gives the links that the header shows, or those of another navigation.',
				'args'        => Schema::record( compact( 'id' ) + $place ),
				'aliases'     => array( 'navigation_id' => 'id' ),
				'result'      => Schema::record( $brief + $whole ),
				'read'        => array( self::class, 'read' ),
			),
			array(
				'name'        => 'respira_upsert_navigation_item',
				'label'       => 'Add or update a navigation item',
				'description' => 'Puts a link in a block theme\'s header. It updates the item that leads to the same place, or else has the same label.',
				'args'        => Schema::record( $link + $parent + $how + $which + Writes::keep_existing_arg() + Writes::overwrite_arg(), array( 'label' ) ),
				'aliases'     => array( 'title' => 'label', 'post_id' => 'page_id' ),
				'result'      => Writes::outcome_schema( $saved ),
				'plain'       => false,
				'plan'        => static function ( array $args, StepContext $context ): Plan {
					return ItemWrite::plan_upsert( self::chosen( $args, $context ), $args, $context );
				},
			),
			array(
				'name'        => 'respira_delete_navigation_item',
				'label'       => 'Delete a navigation item',
				'description' => 'Takes a link out of a block theme\'s header.',
				'args'        => Schema::record( array( 'label' => Schema::text( 'The words of the link.' ) ) + $parent + $which, array( 'label' ) ),
				'result'      => $saved,
				'plain'       => false,
				'plan'        => static function ( array $args, StepContext $context ): Plan {
					return ItemWrite::plan_delete( self::chosen( $args, $context ), $args, $context );
				},
			),
		);
		return Tool::several( TemplateTools::SHARED, $specs );
	}

	public static function list( array $args ): array {
		$shown = self::ids_in_header();
		$brief = static fn( WP_Post $post ): array => array(
			'id'        => $post->ID,
			'title'     => Html::to_text( $post->post_title ),
			'in_header' => in_array( $post->ID, $shown, true ),
		);
		$posts = get_posts( array( 'post_type' => 'wp_navigation', 'post_status' => array( 'publish', 'draft' ), 'numberposts' => -1 ) );
		return Listing::page( 'navigations', array_map( $brief, $posts ), $args, array( 'title' ) );
	}

	public static function read( array $args ): array {
		$navigation = self::find( $args['id'] ?? 0, $args );
		$items      = $navigation->items();
		if ( $navigation->post ) {
			Reads::post( $navigation->post, array( 'post_content' ) );
		}
		return array(
			'id'            => $navigation->id(),
			'title'         => $navigation->title(),
			'in_header'     => in_array( $navigation->key(), array_map( static fn( Navigation $one ): string => $one->key(), Header::navigations() ), true ),
			'items'         => array_map( static fn( Item $item ): array => $item->result(), $items->spelled_out()->all ),
			'has_page_list' => $items->has_page_list(),
			'content'       => $navigation->content,
		);
	}

	private static function chosen( array $args, StepContext $context ): Navigation {
		$id = $args['navigation_id'] ?? 0;
		if ( $id && ! in_array( $id, self::ids_in_header(), true ) ) {
			$context->note( "The header does not show navigation $id." );
		}
		return self::find( $id, $args );
	}

	private static function find( int $id, array $args ): Navigation {
		if ( $id && ( isset( $args['template'] ) || isset( $args['nth'] ) ) ) {
			throw new Refusal( 'respira_invalid_args', 'Name a navigation by its id, or by "template" and "nth", not by both.' );
		}
		return $id ? Navigation::get( $id ) : Header::navigation( $args['template'] ?? null, $args['nth'] ?? null );
	}

	/** @return int[] */
	private static function ids_in_header(): array {
		return array_map( static fn( Navigation $one ): int => $one->id(), Header::navigations() );
	}
}
