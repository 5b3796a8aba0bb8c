<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Comments;

use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\ObjectId;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;

/** Adds or updates one comment, as a moderator does: with no flood check, and no mail. */
final class CommentWrite {
	public static function plan_create( array $args, StepContext $context ): Plan {
		$post   = Posts::get_any( $args['post_id'] );
		$parent = $args['parent'] ?? 0;
		if ( $parent && (int) Comments::get( $parent )->comment_post_ID !== $post->ID ) {
			throw new Refusal( 'respira_invalid_args', "The comment $parent is on another post." );
		}
		$status  = $args['status'] ?? 0;
		$given   = array( 'status' => Comments::STATUSES[ $status ] ) + $args;
		$fields  = Plan::pairs( array(), $given, array( 'post_id' => 'post', 'author_email' => 'email' ) );
		$columns = array(
			'comment_post_ID'      => $post->ID,
			'comment_author'       => Html::escape_name( $args['author'] ),
			'comment_author_email' => $args['author_email'],
			'comment_author_url'   => '',
			'comment_author_IP'    => '',
			'comment_agent'        => '',
			'comment_content'      => $args['content'],
			'comment_parent'       => $parent,
			'comment_approved'     => $status,
		);
		$write   = static function () use ( $columns, $args, $context ): array {
			$id = wp_insert_comment( wp_filter_comment( wp_slash( $columns ) ) );
			if ( ! $id ) {
				throw new Refusal( 'respira_write_failed', 'WordPress did not save the comment.', 400, Writes::CHARSET_HINT );
			}
			return self::saved( $id, $args, $context );
		};
		return Plan::of_one( Changes::created( 'comment', "New comment on post $post->ID", $fields ), $write, array(), $given );
	}

	public static function plan_update( array $args, StepContext $context ): Plan {
		$id = $args['id'];
		Baseline::comment( $id );
		$comment = Comments::get( $id );
		$old     = Comments::result( $comment );
		$args    = Writes::without_unchanged( $args, $old, array( 'content', 'status' ) );
		$given   = Writes::pick( $args, array( 'content' ) );
		if ( '' === ( $args['content'] ?? null ) ) {
			throw new Refusal( 'respira_invalid_args', '"content" must not be empty.' );
		}
		if ( isset( $args['status'] ) ) {
			$args['status']  = self::approval( $args['status'] );
			$given['status'] = Comments::STATUSES[ $args['status'] ] ?? $args['status'];
		}
		$change  = Changes::updated( ObjectId::of( 'comment', $id ), Plan::pairs( $old, $given ), "Comment $id on post {$old['post_id']}" );
		$names   = array( 'content' => 'comment_content', 'status' => 'comment_approved' );
		$columns = Writes::renamed( array_intersect_key( $args, array_diff_assoc( $given, $old ) ), $names );
		$write   = static function () use ( $id, $comment, $columns, $args, $context ): array {
			if ( isset( $columns['comment_approved'] ) ) {
				self::move_spam( $id, $comment->comment_approved, $columns['comment_approved'] );
			}
			// WordPress would otherwise filter the fields that the step did not change.
			$texts     = Writes::pick( $comment->to_array(), array( 'comment_content', 'comment_author', 'comment_author_email', 'comment_author_url' ) );
			$untouched = array_diff_key( $texts, $columns );
			$keep      = static fn( array $data, array $saved ): array => (int) $saved['comment_ID'] === $id ? $untouched + $data : $data;
			$data      = wp_slash( array_map( 'strval', $columns ) ) + array( 'comment_ID' => $id );
			Writes::with_filter( 'wp_update_comment_data', $keep, static fn() => wp_update_comment( $data, true ) );
			return self::saved( $id, $args, $context );
		};
		return Plan::of_one( $change, $write, $old, $given + $old );
	}

	/**
	 * @param int|string $status
	 * @return string As WordPress stores it.
	 */
	private static function approval( $status ): string {
		if ( 'trash' === $status ) {
			throw new Refusal( 'respira_invalid_args', 'A step cannot move a comment to the trash.', 400, 'Call respira_delete_comment directly.' );
		}
		return (string) ( array_flip( Comments::STATUSES )[ $status ] ?? $status );
	}

	/** WordPress's own functions keep the old status for wp-admin's "Not spam", and tell spam filters. */
	private static function move_spam( int $id, string $old, string $new ): void {
		if ( 'spam' === $new && ! wp_spam_comment( $id ) ) {
			throw new Refusal( 'respira_write_failed', "WordPress or a plugin would not mark comment $id as spam." );
		}
		if ( 'spam' === $old ) {
			Writes::with_filter( 'notify_post_author', '__return_false', static fn() => wp_unspam_comment( $id ) );
		}
	}

	private static function saved( int $id, array $args, StepContext $context ): array {
		$result = Comments::result( get_comment( $id ) );
		Writes::note_differences( $context, Writes::pick( $args, array( 'content', 'author' ) ), $result );
		return $result;
	}
}
