<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use RespiraTui\Sessions\Change;
use RespiraTui\Tools\Catalogue;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;

/** The files that this site lacks. Each comes in as an ordinary upload, so it gets this site's sizes and checks. */
final class MediaCopies {
	/** @var array<int, Change> By reference. */
	public array $changes = array();

	private Resolver $resolver;
	private StepContext $context;
	/** @var array<int, string> The files that were sent ahead, by reference. */
	private array $sent;
	/** @var array<string, true> */
	private array $reserved_slugs = array();

	public function __construct( Resolver $resolver, array $sent, StepContext $context ) {
		$this->resolver = $resolver;
		$this->sent     = $sent;
		$this->context  = $context;
	}

	public function expect( int $position ): void {
		$reference = $this->resolver->references[ $position ];
		$file      = $reference['file'] ?? null;
		if ( ! $file ) {
			throw Export::refusal( "The file of {$reference['label']} is not in the source's uploads folder, so it cannot be carried." );
		}
		if ( ! isset( $this->sent[ $position ] ) && ! $this->context->is_preview() ) {
			throw Export::refusal( "The file {$file['name']} was not sent along." );
		}
		$tool = Catalogue::get( 'respira_upload_media' );
		$args = array( 'file' => $this->sent[ $position ] ?? "upload:unsent/{$file['size']}/", 'filename' => $file['name'] ) + $reference['texts'];
		$plan = $tool->plan( $tool->accept( (object) $args ), $this->context );

		$this->changes[ $position ] = $plan->changes()[0];
		$this->resolver->expect( $position, fn(): int => $this->upload( $plan ) );
	}

	/** No upload gets this slug, which a post is about to take. */
	public function reserve_slug( string $slug ): void {
		$this->reserved_slugs[ $slug ] = true;
	}

	private function upload( Plan $plan ): int {
		$free = fn( $slug, $id, $status, $type, $parent )
			=> 'attachment' === $type && isset( $this->reserved_slugs[ $slug ] ) ? wp_unique_post_slug( "$slug-2", $id, $status, $type, $parent ) : $slug;
		add_filter( 'wp_unique_post_slug', $free, 10, 5 );
		try {
			return $plan->apply()['id'];
		} finally {
			remove_filter( 'wp_unique_post_slug', $free );
		}
	}
}
