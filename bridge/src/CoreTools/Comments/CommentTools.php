<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Comments;

use RespiraTui\CoreTools\Paging;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Schema\Schema;
use RespiraTui\Tools\Tool;

/** The tools for comments. */
final class CommentTools {
	/** @return Tool[] */
	public static function tools(): array {
		$comment  = Comments::schema();
		$subject  = array( 'id' => Schema::integer( 'Which comment.', Schema::picker( 'comment' ) ) );
		$statuses = array( 'all', 'approve', 'approved', 'hold', 'pending', 'spam', 'trash' );
		$filters  = array(
			'status'  => Schema::text( 'Unless set, all: those approved and those held.', array( 'enum' => $statuses ) ),
			'post_id' => Schema::integer( 'Only those on this post.', array( 'minimum' => 1 ) + Schema::picker( 'post' ) ),
		);
		$content  = array( 'x-multiline' => true ) + Schema::HTML + Schema::COMMENT;
		$words    = array( 'minimum' => 0, 'maximum' => 1, 'pattern' => '^(1|0|approved|hold|spam|trash)$', 'examples' => array( 'approved', 'hold', 'spam' ) );
		$edits    = array(
			'content' => Schema::text( 'What it says.', $content ),
			'status'  => Schema::of( array( 'integer', 'string' ), 'approved or 1, hold or 0, or spam.', $words ),
		);
		$fields   = array(
			'content' => Schema::text( 'What it says.', array( 'minLength' => 1 ) + $content ),
			'status'  => Schema::integer( '1 approves it, and 0 holds it.', array( 'enum' => array( 1, 0 ) ) ),
		);
		$origin   = array(
			'post_id'      => Schema::integer( 'The post that it is on.', Schema::picker( 'post' ) ),
			'author'       => Schema::text( 'Its author\'s name.', array( 'minLength' => 1, 'maxLength' => 245 ) ),
			'author_email' => Schema::text( 'Its author\'s email address.', array( 'format' => 'email', 'maxLength' => 100 ) ),
		);
		$parent   = Schema::integer( 'The comment that it answers.', array( 'minimum' => 0 ) + Schema::picker( 'comment' ) );
		$specs    = array(
			array(
				'name'        => 'respira_list_comments',
				'label'       => 'List comments',
				'description' => 'Finds comments, newest first.',
				'args'        => Schema::record( $filters + Paging::args() + Paging::date_args() ),
				'result'      => Paging::schema( 'comments', $comment ),
				'capability'  => 'moderate_comments',
				'read'        => array( Comments::class, 'list' ),
			),
			array(
				'name'        => 'respira_get_comment',
				'label'       => 'Read a comment',
				'description' => 'Gives one comment.',
				'args'        => Schema::record( $subject, array( 'id' ) ),
				'read'        => static fn( array $args ): array => Comments::result( Comments::get( $args['id'] ) ),
			),
			array(
				'name'           => 'respira_create_comment',
				'label'          => 'Add a comment',
				'description'    => 'Adds a comment in someone\'s name. It is held unless its status is 1.',
				'args'           => Schema::record( $origin + $fields + compact( 'parent' ), array( 'post_id', 'author', 'author_email', 'content' ) ),
				'capability'     => 'moderate_comments',
				'overwrites'     => false,
				'writes_options' => false,
				'plan'           => array( CommentWrite::class, 'plan_create' ),
			),
			array(
				'name'           => 'respira_update_comment',
				'label'          => 'Update a comment',
				'description'    => 'Edits, approves or holds a comment, or marks it as spam.',
				'args'           => Schema::record( $subject + $edits + Writes::overwrite_arg(), array( 'id' ) ),
				'writes_options' => false,
				'plan'           => array( CommentWrite::class, 'plan_update' ),
			),
		);
		$aliases = array( 'comment_id' => 'id' );
		return Tool::several( array( 'group' => 'Comments', 'capability' => 'edit_posts', 'result' => $comment, 'aliases' => $aliases ), $specs );
	}
}
