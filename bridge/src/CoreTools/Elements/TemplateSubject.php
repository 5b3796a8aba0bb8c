<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements;

use Closure;
use RespiraTui\CoreTools\Elements\Blocks\BlockPage;
use RespiraTui\CoreTools\Themes\SiteTemplate;
use RespiraTui\Sessions\Change;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;

/** A block theme's template or template part. */
final class TemplateSubject implements Subject {
	private SiteTemplate $template;

	public function __construct( array $args ) {
		$this->template = SiteTemplate::get( $args['template'] );
		$this->template->require_version( $args['expected_version'] ?? null );
		$target = $args['edit_target'] ?? 'live';
		if ( 'duplicate' === $target ) {
			throw new Refusal( 'respira_invalid_args', 'A template has no draft copy, so edit_target cannot be "duplicate".' );
		}
		if ( 'ask' === $target && empty( $args['force'] ) && empty( $args['confirm_live_edit'] ) ) {
			throw new Refusal( 'respira_confirmation_required', "{$this->label()} is live, and edit_target is \"ask\".", 409, 'Set edit_target to "live".' );
		}
	}

	public function key(): string {
		return "{$this->template->kind()}:{$this->template->template->slug}";
	}

	public function label(): string {
		return $this->template->label();
	}

	public function page(): Page {
		return new BlockPage( $this->template->content() );
	}

	public function result(): array {
		return array( 'post_id' => $this->template->post->ID ?? 0, 'link' => home_url( '/' ), 'content_version' => $this->template->version() );
	}

	public function plan( Page $edited, Closure $fields ): Plan {
		if ( ! $edited->root()->children && 'template' === $this->template->kind() ) {
			throw new Refusal( 'respira_invalid_args', 'A template with no elements would show visitors an empty page.' );
		}
		$plan = $this->template->plan( $edited->source( $edited->root() ) );
		$save = function () use ( $plan ): array {
			$saved = $plan->apply();
			return array( 'post_id' => $saved['id'], 'content_version' => $saved['content_version'] ) + $this->result();
		};
		return new Plan(
			$save,
			static fn(): array => array_map( static fn( Change $change ): Change => $change->with_fields( $fields() ), $plan->changes() ),
			static fn(): array => array( 'link' => home_url( '/' ) )
		);
	}
}
