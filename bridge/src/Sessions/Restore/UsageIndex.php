<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Restore;

use RespiraTui\Sessions\Labels;
use RespiraTui\Sessions\Restore\Usage\Age;
use RespiraTui\Sessions\Restore\Usage\Reference;
use RespiraTui\Sessions\Restore\Usage\Sources;
use RespiraTui\Sessions\Restore\Usage\Targets;

/** Where the site uses the things that a session created. One pass over the site's text serves every page of a restore. */
final class UsageIndex {
	private ?Targets $targets = null;
	private Age $age;
	private bool $is_fresh = false;
	/** @var array<string, array{user: string, is_later: bool}> For each object, one use that no restore takes away. */
	private array $lasting = array();
	/** @var array<string, string> For each object, the session's own objects that use it, between spaces. They count only if they stay. */
	private array $own = array();

	/** The site may have changed, so the next check looks again. */
	public function forget(): void {
		$this->is_fresh = false;
	}

	/** Null where nothing would use the object after the restore. */
	public function describe_use( Selection $selection, string $object ): ?string {
		if ( ! $this->is_fresh ) {
			$this->scan( $selection );
		}
		$use = $this->lasting[ $object ] ?? null;
		foreach ( isset( $this->own[ $object ] ) ? explode( ' ', trim( $this->own[ $object ] ) ) : array() as $user ) {
			if ( ! $selection->covers( $user ) ) {
				$use = array( 'user' => $user, 'is_later' => true );
				break;
			}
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
		$this->is_fresh  = true;
		if ( ! $this->targets->oldest ) {
			return;
		}
		$this->age = new Age( $this->targets );
		// A sheet of failing rows must not read the site once for each.
		if ( $this->age->has_just_begun() && ! $this->targets->has_embedded() ) {
			return;
		}
		foreach ( Sources::all( $this->targets, $this->age ) as $source ) {
			foreach ( $source->references( $this->targets ) as $references ) {
				$this->take_in( $selection, $references );
			}
		}
	}

	/** @param Reference[] $references */
	private function take_in( Selection $selection, array $references ): void {
		$edited = array_filter( array_column( $references, 'user' ), array( $this->targets, 'was_edited' ) );
		$trails = $edited ? $selection->trails( array_values( array_unique( $edited ) ) ) : array();
		foreach ( $references as $reference ) {
			if ( $reference->user === $reference->target || ( $this->lasting[ $reference->target ]['is_later'] ?? false ) ) {
				continue;
			}
			$verdict = $this->targets->was_created( $reference->user ) ? Age::OWN : $this->age->of( $reference, $trails );
			if ( Age::OWN === $verdict ) {
				$this->own[ $reference->target ] ??= '';
				$this->own[ $reference->target ]  .= " $reference->user";
			} elseif ( Age::OLDER !== $verdict ) {
				$this->lasting[ $reference->target ] = array( 'user' => $reference->user, 'is_later' => Age::LATER === $verdict );
			}
		}
	}
}
