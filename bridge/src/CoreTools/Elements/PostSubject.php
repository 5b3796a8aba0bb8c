<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements;

use Closure;
use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Elements\Blocks\BlockPage;
use RespiraTui\CoreTools\OwnedFields;
use RespiraTui\CoreTools\Posts\Duplicates;
use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\CoreTools\Posts\PostUpdate;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\ObjectId;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Sessions\Change;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use WP_Post;

/** A post's page. With `edit_target`, it is that of a draft copy, which the first change makes. */
final class PostSubject implements Subject {
	private WP_Post $post;
	private StepContext $context;
	private bool $needs_copy = false;
	private bool $is_copy    = false;

	public function __construct( array $args, StepContext $context ) {
		wp_cache_delete( $args['post_id'], 'posts' );
		$this->post    = Posts::get_any( $args['post_id'] );
		$this->context = $context;
		PostUpdate::check_version( $this->post, $args['expected_version'] ?? null );
		if ( PostUpdate::goes_to_copy( $this->post, $args, $context ) ) {
			$staged           = Duplicates::staged_for( $this->post );
			$this->post       = $staged ?? $this->post;
			$this->is_copy    = (bool) $staged;
			$this->needs_copy = ! $staged;
		}
	}

	public function key(): string {
		return $this->object() . ( $this->needs_copy ? ' copy' : '' );
	}

	public function label(): string {
		return Labels::object( (string) $this->object() );
	}

	public function page(): Page {
		Baseline::post( $this->post );
		Reads::post( $this->post, array( 'post_content' ) );
		foreach ( Integrations::active() as $integration ) {
			$page = $integration instanceof PageFormat ? $integration->page_of( $this->post ) : null;
			if ( $page ) {
				return $page;
			}
		}
		return new BlockPage( $this->post->post_content );
	}

	public function result(): array {
		$copy = $this->is_copy ? array( 'duplicate_created' => true ) + Duplicates::result_for( $this->post->ID ) : array();
		return array( 'post_id' => $this->post->ID, 'link' => get_permalink( $this->post ), 'content_version' => Posts::version( $this->post ) ) + $copy;
	}

	public function plan( Page $edited, Closure $fields ): Plan {
		if ( 'trash' === $this->post->post_status ) {
			throw new Refusal( 'respira_post_not_found', "{$this->label()} is in the trash.", 404 );
		}
		if ( (int) get_option( 'page_for_posts' ) === $this->post->ID && 'page' === get_option( 'show_on_front' ) ) {
			$this->context->note( "{$this->label()} is the site's page for posts, so visitors see the list of posts and not its content." );
		}
		if ( $edited instanceof BlockPage ) {
			$content = $edited->source( $edited->root() );
			$whole   = fn(): Change => Changes::updated( $this->object(), array( 'content' => array( 'old', 'new' ) ) );
			OwnedFields::check( 'post', $this->post->post_type, $this->post->ID, compact( 'content' ), $whole );
		}
		if ( $this->needs_copy ) {
			Duplicates::require_right( $this->post );
		}
		$change = $this->needs_copy ? Duplicates::change( $this->post, $this->post->post_title ) : Changes::updated( $this->object(), array() );
		$known  = $this->needs_copy ? array( 'duplicate_created' => true ) : array_diff_key( $this->result(), array( 'content_version' => 0 ) );
		$shown  = static fn(): array => array( $change->with_fields( $fields() ) );
		return new Plan( fn(): array => $this->save( $edited ), $shown, static fn(): array => $known );
	}

	private function save( Page $edited ): array {
		if ( $this->needs_copy ) {
			$this->post    = Duplicates::stage( $this->post, $this->context );
			$this->is_copy = true;
		}
		// A post that was imported has no revision yet, and people could not go back to it in the editor.
		if ( wp_revisions_enabled( $this->post ) && ! wp_get_post_revisions( $this->post->ID, array( 'fields' => 'ids', 'posts_per_page' => 1 ) ) ) {
			wp_save_post_revision( $this->post->ID );
		}
		$edited->save( $this->post );
		$this->post = get_post( $this->post->ID );
		return $this->result();
	}

	private function object(): ObjectId {
		return ObjectId::of( 'post', $this->post->ID );
	}
}
