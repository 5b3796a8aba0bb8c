<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Posts;

use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\ObjectId;
use RespiraTui\Schema\Schema;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use stdClass;
use WP_Post;

/** Where an update goes: to the post itself, which the snapshot protects, or to a draft copy for someone to review. */
final class PostUpdate {
	private const LIVE = array( 'duplicate_created' => false, 'duplicate_id' => 0, 'approval_url' => '' );

	/** @return array<string, stdClass> */
	public static function args(): array {
		$targets = array( 'enum' => array( 'live', 'duplicate', 'ask' ) ) + Schema::ADVANCED;
		return array(
			'edit_target'         => Schema::text( 'live, unless set; duplicate edits a draft copy; ask refuses to touch a published post.', $targets ),
			'expected_version'    => Schema::text( 'Refuse unless this is still its content_version.', Schema::ADVANCED ),
			'force'               => Schema::flag( 'Answers ask with live. It skips no check.', Schema::ADVANCED ),
			'confirm_live_edit'   => Schema::flag( 'The same as force.', Schema::ADVANCED ),
			'skip_security_check' => Schema::flag( 'Respira\'s switch. WordPress\'s own filtering applies regardless.', Schema::ADVANCED ),
		);
	}

	public static function schema( stdClass $post ): stdClass {
		$outcome = array(
			'updated'           => Schema::flag( 'Whether anything has changed.' ),
			'duplicate_created' => Schema::flag( 'Whether the edit went to a draft copy.' ),
		);
		return Schema::record( (array) $post->properties + $outcome + Duplicates::result_fields() );
	}

	public static function plan( string $type, array $args, StepContext $context ): Plan {
		$post = Posts::fresh( $args['id'], $type );
		self::check_version( $post, $args['expected_version'] ?? null );
		if ( $args['skip_security_check'] ?? false ) {
			$context->note( 'skip_security_check changes nothing: what this user may save is up to WordPress.' );
		}
		if ( self::goes_to_copy( $post, $args, $context ) ) {
			return self::on_copy( $post, $args, $context );
		}
		return self::on_post( $post, $args, $context )->adding( self::LIVE );
	}

	public static function check_version( WP_Post $post, ?string $expected ): void {
		$version = Posts::version( $post );
		if ( null !== $expected && $expected !== $version ) {
			$message = Labels::object( (string) ObjectId::of( 'post', $post->ID ) ) . ' has changed since it was read.';
			$hint    = 'Read it again, and make your change on that version.';
			throw new Refusal( 'respira_version_conflict', $message, 409, $hint, array( 'content_version' => $version ) );
		}
	}

	public static function goes_to_copy( WP_Post $post, array $args, StepContext $context ): bool {
		$target    = $args['edit_target'] ?? 'live';
		$confirmed = ! empty( $args['force'] ) || ! empty( $args['confirm_live_edit'] );
		if ( 'ask' === $target && ! $confirmed && ! in_array( $post->post_status, array( 'draft', 'pending' ), true ) ) {
			$message = Labels::object( (string) ObjectId::of( 'post', $post->ID ) ) . ' is live, and edit_target is "ask".';
			throw new Refusal( 'respira_confirmation_required', $message, 409, 'Set edit_target to "live" or to "duplicate".' );
		}
		if ( 'duplicate' === $target && $confirmed ) {
			$context->note( 'edit_target is "duplicate", so the original is left alone in spite of force.' );
		}
		return 'duplicate' === $target && ! Duplicates::is_unpublished_copy( $post );
	}

	private static function on_post( WP_Post $post, array $args, StepContext $context ): Plan {
		$plan = PostWrite::plan( $post->post_type, $post->ID, $args, $context );
		return $plan->adding( array( 'updated' => (bool) $plan->changes() ) );
	}

	/** Later steps edit the same copy, as long as the original has not changed. */
	private static function on_copy( WP_Post $original, array $args, StepContext $context ): Plan {
		if ( ! in_array( $args['status'] ?? 'draft', array( 'draft', 'pending' ), true ) ) {
			$context->note( "The copy stays a draft: the status \"{$args['status']}\" is for whoever reviews it to set." );
			unset( $args['status'] );
		}
		$on_copy = static function ( WP_Post $copy ) use ( $args, $context ): Plan {
			return self::on_post( $copy, $args, $context )->adding( array( 'duplicate_created' => true ) + Duplicates::result_for( $copy->ID ) );
		};
		$staged  = Duplicates::staged_for( $original );
		if ( $staged ) {
			return $on_copy( $staged );
		}
		Duplicates::require_right( $original );
		$edit   = PostWrite::plan( $original->post_type, $original->ID, $args, $context );
		$change = Duplicates::change( $original, $original->post_title )->with_fields( $edit->changes()[0]->fields ?? array() );
		$known  = array( 'duplicate_created' => true, 'status' => $args['status'] ?? 'draft' ) + Duplicates::known( $original );
		$plan   = new Plan(
			static fn(): array => $on_copy( Duplicates::stage( $original, $context ) )->apply(),
			static fn(): array => array( $change ),
			static fn(): array => $known + Writes::pick( $edit->known(), array( 'title', 'content', 'excerpt' ) )
		);

		$plan->provides = $edit->provides;
		return $plan;
	}
}
