<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Restore;

use RespiraTui\PageCaches;
use RespiraTui\Sessions\Log;
use RespiraTui\Sessions\Visibility;

/** Writes pages back, and leaves counts and caches right. */
final class Rewind {
	private ?Log $log;
	/** @var ?callable */
	private $listener;
	private Counts $counts;
	private Visibility $visibility;

	/** @param ?Log $log Where the edits are recorded ahead of the write, so that they can be undone in turn. */
	public function __construct( ?Log $log, ?callable $listener = null ) {
		$this->log        = $log;
		$this->listener   = $listener;
		$this->counts     = new Counts();
		$this->visibility = new Visibility();
	}

	public function write( Page $page ): void {
		$entries = array();
		foreach ( $page->edits as $place => $edit ) {
			$entries[ $place ] = $edit->entry();
		}
		if ( $this->log ) {
			$this->log->add_entries( $entries );
			$this->log->flush();
		}
		$this->visibility->note( $entries );
		if ( $this->listener ) {
			( $this->listener )( $entries );
		}
		// An earlier attempt may have written a row and died before this care, so rows that are already back get it too.
		foreach ( $page->trails as $place => $trail ) {
			$entries[ $place ] ??= $trail->first;
		}
		try {
			Writer::apply( $page->edits );
		} finally {
			$this->counts->note( $entries );
			// Counting can wait only where a log would tell a recovery what to count.
			if ( ! $this->log ) {
				$this->recount();
			}
			Aftercare::clean_caches( $entries );
		}
		Aftercare::refresh_derived( $entries );
	}

	/** @param string[] $transients Those that the session set or dropped, and which may since have been built from its changes. */
	public function finish( array $transients ): void {
		$this->recount();
		foreach ( array_unique( $transients ) as $name ) {
			delete_transient( $name );
		}
		if ( $this->visibility->is_public() ) {
			PageCaches::purge_site();
		}
	}

	private function recount(): void {
		$this->visibility->count_terms( array( $this->counts, 'redo' ) );
	}
}
