<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Comments;

use RespiraTui\CoreTools\Paging;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use stdClass;
use WP_Comment;

/** Finds comments, and gives them as results. */
final class Comments {
	public const STATUSES = array( 1 => 'approved', 0 => 'hold' );

	public static function get( int $id ): WP_Comment {
		$comment = $id > 0 ? get_comment( $id ) : null;
		if ( ! $comment ) {
			throw new Refusal( 'respira_comment_not_found', "There is no comment with the id $id.", 404 );
		}
		Refusal::unless_allowed( "edit comment $id", 'edit_comment', $id );
		return $comment;
	}

	public static function list( array $args ): array {
		$paging = new Paging( $args );
		$status = $args['status'] ?? 'all';
		$query  = array(
			'status'     => array( 'approved' => 'approve', 'pending' => 'hold' )[ $status ] ?? $status,
			'post_id'    => $args['post_id'] ?? 0,
			'search'     => $args['search'] ?? '',
			'date_query' => Paging::date_query( $args, 'comment_date' ),
		);
		$total  = (int) get_comments( $query + array( 'count' => true ) );
		$paging->check_total( $total );
		$page     = array( 'number' => $paging->size, 'offset' => $paging->offset, 'orderby' => array( 'comment_date_gmt', 'comment_ID' ) );
		$comments = get_comments( $query + $page + array( 'update_comment_post_cache' => true, 'update_comment_meta_cache' => false ) );
		$editable = array_filter( $comments, static fn( WP_Comment $comment ): bool => current_user_can( 'edit_comment', $comment->comment_ID ) );
		return $paging->result( 'comments', array_map( array( self::class, 'result' ), $editable ), $total );
	}

	public static function schema(): stdClass {
		return Schema::record(
			array(
				'id'           => Schema::integer( 'Its id.' ),
				'post_id'      => Schema::integer( 'The post that it is on.' ),
				'author'       => Schema::text( 'Its author\'s name.' ),
				'author_email' => Schema::text( 'Its author\'s email address.' ),
				// Not marked as HTML: a visitor wrote it, so in a post it must stay text.
				'content'      => Schema::text( 'What it says, as stored.', Schema::COMMENT ),
				'status'       => Schema::text( 'approved, hold, spam or trash.' ),
				'parent'       => Schema::integer( 'The comment that it answers, or 0.' ),
				'date'         => Schema::text( 'Its date, in the site\'s time.', array( 'format' => 'date-time' ) ),
				'link'         => Schema::text( 'Its address.' ),
			)
		);
	}

	public static function result( WP_Comment $comment ): array {
		Reads::comment( (int) $comment->comment_ID );
		return array(
			'id'           => (int) $comment->comment_ID,
			'post_id'      => (int) $comment->comment_post_ID,
			'author'       => Html::to_text( $comment->comment_author ),
			'author_email' => $comment->comment_author_email,
			'content'      => $comment->comment_content,
			'status'       => self::STATUSES[ $comment->comment_approved ] ?? $comment->comment_approved,
			'parent'       => (int) $comment->comment_parent,
			'date'         => strtr( $comment->comment_date, ' ', 'T' ),
			'link'         => get_comment_link( $comment ),
		);
	}
}
