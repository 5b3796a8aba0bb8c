<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Deleting;

use RespiraTui\CoreTools\Posts\PostArgs;
use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\Schema\Schema;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;
use stdClass;

/** The tools that trash or delete. They are called directly, never as steps, and a restore takes them back like any write. */
final class DeleteTools {
	/** @return Tool[] */
	public static function tools(): array {
		$skip     = array( 'skip_trash' => Schema::flag( 'Delete it outright. A restore can still bring it back.' ) );
		$confirm  = array( 'force' => Schema::flag( 'Respira\'s confirmation. It changes nothing here.', Schema::ADVANCED ) );
		$which    = static fn( string $kind, array $more = array() ): stdClass => Schema::integer( 'Which one.', Schema::picker( $kind, $more ) );
		$args     = static fn( array $required, array $more = array() ): stdClass => Schema::record( $required + $more, array_keys( $required ) );
		$taxonomy = Schema::text( 'The taxonomy, such as category or post_tag.', array( 'examples' => Terms::taxonomies() ) );
		$specs    = array();
		foreach ( array( 'post', 'page' ) as $type ) {
			$specs[] = array(
				'name'        => "respira_delete_$type",
				'label'       => "Delete a $type",
				'description' => "Moves a $type to the trash.",
				'args'        => $args( array( 'id' => $which( 'post', array( 'subtype' => $type ) ) ), $skip + $confirm ),
				'aliases'     => array( "{$type}_id" => 'id' ),
				'plan'        => static fn( array $args, StepContext $context ): Plan => PostDeletion::plan( array( 'type' => $type ) + $args, $context ),
			);
		}
		array_push(
			$specs,
			array(
				'name'        => 'respira_delete_custom_post',
				'label'       => 'Delete a post of any type',
				'description' => 'Moves a post of any type to the trash.',
				'args'        => $args( PostArgs::type( null ) + array( 'id' => $which( 'post', array( 'subtype_from' => 'type' ) ) ), $skip + $confirm ),
				'plan'        => array( PostDeletion::class, 'plan' ),
			),
			array(
				'name'        => 'respira_delete_media',
				'label'       => 'Delete a media file',
				'description' => 'Deletes a file and its thumbnails, or trashes it where the site has a trash for media.',
				'capability'  => 'upload_files',
				'args'        => $args( array( 'id' => $which( 'media' ) ), $skip + $confirm ),
				'aliases'     => array( 'media_id' => 'id' ),
				'plan'        => array( PostDeletion::class, 'plan_media' ),
			),
			array(
				'name'        => 'respira_delete_comment',
				'label'       => 'Delete a comment',
				'description' => 'Moves a comment to the trash.',
				'args'        => $args( array( 'id' => $which( 'comment' ) ), $skip ),
				'aliases'     => array( 'comment_id' => 'id' ),
				'plan'        => array( Deletions::class, 'plan_comment' ),
			),
			array(
				'name'        => 'respira_delete_term',
				'label'       => 'Delete a term',
				'description' => 'Deletes a category, a tag or another term. Its posts stay, and the terms under it move up.',
				'args'        => $args( compact( 'taxonomy' ) + array( 'id' => $which( 'term', array( 'subtype_from' => 'taxonomy' ) ) ) ),
				'aliases'     => array( 'term_id' => 'id' ),
				'plan'        => array( Deletions::class, 'plan_term' ),
			),
			array(
				'name'        => 'respira_delete_menu',
				'label'       => 'Delete a menu',
				'description' => 'Deletes a classic menu with its items.',
				'capability'  => 'edit_theme_options',
				'args'        => $args( array( 'id' => $which( 'menu' ) ) ),
				'aliases'     => array( 'menu_id' => 'id' ),
				'plan'        => array( Deletions::class, 'plan_menu' ),
			),
			array(
				'name'        => 'respira_delete_menu_item',
				'label'       => 'Delete a menu item',
				'description' => 'Deletes one item of a classic menu. The items under it move up.',
				'capability'  => 'edit_theme_options',
				'args'        => $args( array( 'item_id' => $which( 'menu_item' ) ) ),
				'aliases'     => array( 'id' => 'item_id' ),
				'plan'        => array( Deletions::class, 'plan_menu_item' ),
			)
		);
		$result = array(
			'id'      => Schema::integer( 'Its id.' ),
			'trashed' => Schema::flag( 'Whether it is in the trash.' ),
			'deleted' => Schema::flag( 'Whether it is gone from the site.' ),
		);
		return Tool::several( array( 'group' => 'Deleting', 'capability' => 'edit_posts', 'result' => Schema::record( $result ) ), $specs );
	}
}
