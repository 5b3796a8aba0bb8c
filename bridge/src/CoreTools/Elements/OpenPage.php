<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements;

use RespiraTui\Support\Refusal;
use RespiraTui\Support\RequestState;
use RespiraTui\Tools\StepContext;

/** The page that a step names. In a preview, it is as the earlier steps would leave it. */
final class OpenPage {
	public Subject $subject;
	public Page $page;
	public Outline $outline;

	private StepContext $context;

	public function __construct( array $args, StepContext $context ) {
		if ( isset( $args['post_id'] ) === isset( $args['template'] ) ) {
			throw new Refusal( 'respira_invalid_args', 'Give either "post_id" or "template".' );
		}
		$this->context = $context;
		$this->subject = isset( $args['post_id'] ) ? new PostSubject( $args, $context ) : new TemplateSubject( $args );
		$this->page    = RequestState::of( PreviewedPages::class )->get( $context, $this->subject->key() ) ?? $this->subject->page();
		$this->outline = new Outline( $this->page );
	}

	/** @return Element[] */
	public function select( array $args ): array {
		return ( new Selector( $args ) )->select( $this->outline, $this->subject->label() );
	}

	public function result(): array {
		return $this->subject->result() + array( 'format' => $this->page->format() );
	}

	public function remember( Page $edited ): void {
		if ( $this->context->is_preview() ) {
			RequestState::of( PreviewedPages::class )->set( $this->context, $this->subject->key(), $edited );
		}
	}
}
