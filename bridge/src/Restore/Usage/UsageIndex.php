<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Usage;

use RespiraTui\Model\Table;
use RespiraTui\Restore\Selection;
use RespiraTui\Sessions\Labels;

/** Where the site uses the things that a session created. One pass over the site's text serves many chunks of a restore. */
final class UsageIndex {
	/** The time between two passes, in passes, which keeps them to a fifth of a restore's time. */
	private const PAUSE_FACTOR = 4;

	private ?Targets $targets = null;
	private ReferenceAge $age;
	private bool $is_fresh = false;
	/** When the last pass is too old to go by. */
	private float $stale_at = INF;
	/** The newest post at the last look. */
	private int $highest = 0;
	private bool $is_behind = false;
	/** @var array<string, array{user: string, is_later: bool}> For each object, one use that no restore takes away. */
	private array $lasting = array();
	/** @var array<string, string> For each object, the session's own objects that use it, between spaces. They count only if they stay. */
	private array $own = array();
	/** @var array<string, array{string, string}> For each object, the one that gets its address back, and one that links to it. */
	private array $heirs = array();

	/** The site may have changed, so the next check looks again. */
	public function forget(): void {
		$this->is_fresh = false;
	}

	/** Before each chunk is written. A long restore reads the whole site again now and then, and new posts and revisions each time. */
	public function catch_up(): void {
		$this->is_fresh  = $this->is_fresh && microtime( true ) < $this->stale_at;
		$this->is_behind = true;
	}

	/** Null where nothing would use the object after the restore. */
	public function describe_use( Selection $selection, string $object ): ?string {
		if ( ! $this->is_fresh ) {
			$this->scan( $selection );
		} elseif ( $this->is_behind && $this->highest ) {
			$this->scan_new_posts( $selection );
		}
		$this->is_behind = false;
		$use             = $this->lasting[ $object ] ?? null;
		foreach ( isset( $this->own[ $object ] ) ? explode( ' ', trim( $this->own[ $object ] ) ) : array() as $user ) {
			if ( ! $selection->covers( $user ) ) {
				$use = array( 'user' => $user, 'is_later' => true );
				break;
			}
		}
		if ( ! $use && isset( $this->heirs[ $object ] ) && ! $selection->covers( $this->heirs[ $object ][0] ) ) {
			$use = array( 'user' => $this->heirs[ $object ][1], 'is_later' => false );
		}
		if ( ! $use ) {
			return null;
		}
		$user = Labels::object( $use['user'] );
		return $use['is_later'] ? "It has been used since, in $user." : "It is linked from $user, perhaps since the run.";
	}

	private function scan( Selection $selection ): void {
		$this->targets ??= new Targets( $selection );
		$this->lasting   = array();
		$this->own       = array();
		$this->heirs     = array();
		$this->is_fresh  = true;
		if ( ! $this->targets->oldest ) {
			return;
		}
		$this->age = new ReferenceAge( $this->targets );
		// A sheet of failing rows must not read the site once for each.
		if ( $this->age->has_just_begun() && ! $this->targets->has_embedded() ) {
			return;
		}
		$started       = microtime( true );
		$this->highest = Table::core( 'posts' )->highest();
		$this->read( $selection, Sources::all( $this->targets, $this->age ) );
		$this->stale_at = microtime( true ) + max( 1, self::PAUSE_FACTOR * ( microtime( true ) - $started ) );
	}

	private function scan_new_posts( Selection $selection ): void {
		$seen          = $this->highest;
		$this->highest = Table::core( 'posts' )->highest();
		$this->read( $selection, $this->highest > $seen ? Sources::posts_above( $seen ) : array() );
	}

	/** @param iterable<Source> $sources */
	private function read( Selection $selection, iterable $sources ): void {
		foreach ( $sources as $source ) {
			foreach ( $source->references( $this->targets ) as $references ) {
				$this->take_in( $selection, $references );
			}
		}
	}

	/** @param Reference[] $references */
	private function take_in( Selection $selection, array $references ): void {
		$edited    = array_filter( array_column( $references, 'user' ), array( $this->targets, 'was_edited' ) );
		$histories = $edited ? $selection->histories( array_values( array_unique( $edited ) ) ) : array();
		foreach ( $references as $reference ) {
			if ( $reference->user === $reference->target || ( $this->lasting[ $reference->target ]['is_later'] ?? false ) ) {
				continue;
			}
			$heir = Reference::ADDRESS === $reference->form ? $this->targets->moves->heir( $reference->target ) : null;
			if ( $heir ) {
				// The link goes on working, unless the page that gets the address back is skipped.
				$this->heirs[ $reference->target ] = array( $heir, $reference->user );
				continue;
			}
			$verdict = $this->targets->was_created( $reference->user ) ? ReferenceAge::OWN : $this->age->of( $reference, $histories );
			if ( ReferenceAge::OWN === $verdict ) {
				$this->own[ $reference->target ] ??= '';
				$this->own[ $reference->target ]  .= " $reference->user";
			} elseif ( ReferenceAge::OLDER !== $verdict ) {
				$this->lasting[ $reference->target ] = array( 'user' => $reference->user, 'is_later' => ReferenceAge::LATER === $verdict );
			}
		}
	}
}
