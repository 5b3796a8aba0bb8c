<?php
declare( strict_types=1 );

namespace RespiraTui\Runs\Guard;

use RespiraTui\Journal\Entry;
use RespiraTui\Model\ObjectId;
use RespiraTui\Sessions\OpenEditors;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;

/**
 * Keeps one write away from posts that are open in the editor, or takes them over. The posts that its plan names are checked before any
 * hook fires. Any others that it turns out to change are checked afterwards, and the refusal undoes the run.
 */
final class EditorGuard {
	private Tool $tool;
	private bool $overwrites;
	private StepContext $context;
	/** @var array<int, bool> Whether each post that the write has met is still to be checked. */
	private array $posts = array();

	public function __construct( Tool $tool, bool $overwrites, StepContext $context ) {
		$this->tool       = $tool;
		$this->overwrites = $overwrites;
		$this->context    = $context;
	}

	/** @param string[] $objects Those that the plan would change. */
	public function check_preview( Plan $plan, array $objects ): void {
		$this->enforce( OpenEditors::among_loaded( self::post_ids( $plan->edited ?? $objects ) ) );
	}

	public function check_plan( Plan $plan ): void {
		$changed = static fn(): array => array_column( $plan->changes(), 'object' );
		$known   = $plan->edited ?? ( $this->tool->destructive ? $changed() : null );
		$ids     = self::post_ids( $known ?? $plan->targets );
		$open    = OpenEditors::among_loaded( $ids );
		// Working out the changes takes time, and it is rare that a post is open.
		$this->enforce( null === $known && $open->post_ids() ? $open->only( self::post_ids( $changed() ) ) : $open );
		$this->posts = array_fill_keys( array_diff( $ids, $open->post_ids() ), false );
	}

	/** @param Entry[] $entries */
	public function follow( array $entries ): void {
		// A deletion takes a term or an image off other posts, and no editor can put back what is gone.
		foreach ( $this->tool->destructive ? array() : $entries as $entry ) {
			$id = 0 === strncmp( $entry->object, 'post:', 5 ) ? (int) substr( $entry->object, 5 ) : 0;
			if ( $id && ! isset( $this->posts[ $id ] ) && OpenEditors::could_overwrite( $entry ) ) {
				// Nobody has a new post open.
				$this->posts[ $id ] = $entry->before || ! isset( $entry->key['ID'] );
			}
		}
	}

	public function check_written(): void {
		$this->enforce( OpenEditors::among_loaded( array_keys( array_filter( $this->posts ) ) ) );
	}

	private function enforce( OpenEditors $open ): void {
		if ( $open->post_ids() && ! $this->overwrites ) {
			throw $open->refusal( isset( $this->tool->args->properties->overwrite_newer ) );
		}
		array_map( array( $this->context, 'note' ), $open->notes() );
		if ( ! $this->context->is_preview() ) {
			$open->take_over();
		}
	}

	/**
	 * @param string[] $objects
	 * @return int[]
	 */
	private static function post_ids( array $objects ): array {
		return array_values( array_unique( array_filter( ObjectId::numbers( 'post', $objects ) ) ) );
	}
}
