<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Journal\Entry;
use RespiraTui\Journal\Files\Files;
use RespiraTui\Journal\Log;
use RespiraTui\Model\PageCaches;
use RespiraTui\Model\PluginCaches;
use RespiraTui\Model\SavedCaches;
use RespiraTui\Sessions\RowHistory;
use RespiraTui\Sessions\Visibility;

/** Writes a plan's chunks back while people go on working, and leaves counts and caches right. */
final class PlanWriter {
	/** An object that is changed again each time it has been checked is given up after this many tries. */
	private const MOST_TRIES = 20;

	public bool $has_written = false;

	private RestorePlan $plan;
	private ?Log $log;
	/** @var ?callable */
	private $listener;
	private Counts $counts;
	private Visibility $visibility;
	private ?Log $hidden_in = null;
	private float $deadline = INF;
	/** @var array<string, int> */
	private array $tries = array();

	/** @param ?Log $log Where the edits are recorded ahead of the write, so that they can be undone in turn. */
	public function __construct( RestorePlan $plan, ?Log $log, ?callable $listener = null ) {
		$this->plan       = $plan;
		$this->log        = $log;
		$this->listener   = $listener;
		$this->counts     = new Counts();
		$this->visibility = new Visibility();
	}

	/** Lets the saves and comments that are under way land, and be seen, before their posts are deleted. */
	public function hide_posts_to_delete( Log $log ): void {
		if ( $this->plan->posts_to_delete ) {
			$this->hidden_in = $log;
			HiddenPosts::hide( $this->plan->posts_to_delete, $log );
			$this->plan->outdate( OtherRequests::wait() );
			HiddenPosts::reveal( array_diff_key( HiddenPosts::types(), array_flip( $this->plan->ids_to_delete() ) ) );
		}
	}

	/** One that was killed has left the site's caches holding what it took back. */
	public function note_earlier_attempts(): void {
		foreach ( array_chunk( $this->log->object_names(), 200 ) as $objects ) {
			$this->note_stale( $this->log->entries( $objects ) );
		}
	}

	/**
	 * False where the time ran out, or a new conflict stopped it.
	 *
	 * @param callable(string[]): void $on_finished Hears of the objects that are back.
	 */
	public function write( callable $on_finished, float $deadline = INF ): bool {
		$this->deadline = $deadline;
		$queue          = $this->plan->chunks;
		while ( $queue && ! $this->is_late() ) {
			$chunk = $this->plan->chunk_to_write( array_shift( $queue ) );
			if ( $this->plan->is_blocked() ) {
				return false;
			}
			$writer   = $this->write_rows( $chunk );
			$replaced = $this->write_files( $chunk, $writer->left );
			if ( null === $replaced ) {
				return false;
			}
			$overtaken = array_merge( $writer->overtaken, $replaced );
			$on_finished( array_values( array_diff( $chunk->finished_objects(), $writer->left, $replaced ) ) );
			$this->count_tries( $overtaken );
			// By themselves they are checked and written in a moment, and the others then know which of them stay.
			array_unshift( $queue, ...array_filter( array( $overtaken, array_diff( $writer->left, $overtaken ) ) ) );
		}
		return ! $queue;
	}

	/** @param string[] $transients Those and the other caches that the session set or dropped, and which may since have been built from its changes. */
	public function finish( array $transients ): void {
		if ( $this->hidden_in ) {
			HiddenPosts::reveal_all( $this->hidden_in );
		}
		$this->recount();
		foreach ( array_unique( $transients ) as $name ) {
			CacheInvalidator::guarded( array( SavedCaches::class, 'drop' ), $name );
		}
		if ( $this->visibility->is_public() ) {
			// A failed run leaves this to the end of its request, which may undo many.
			if ( $this->log ) {
				CacheInvalidator::guarded( array( PluginCaches::class, 'drop_outdated' ) );
			}
			CacheInvalidator::guarded( array( PageCaches::class, 'purge_site' ) );
		}
	}

	/** Each request writes something, however long its checks took. */
	private function is_late(): bool {
		return $this->has_written && microtime( true ) > $this->deadline;
	}

	private function write_rows( RestoreChunk $chunk ): ChunkWriter {
		$writer = new ChunkWriter( $chunk, $this->log );
		try {
			$writer->write();
		} finally {
			$this->note( $writer->entries );
			// An earlier attempt may have written a row and died before this care, so rows that are already back get it too.
			$entries = $writer->entries + array_map( static fn( RowHistory $history ): Entry => $history->first, $chunk->histories );
			$this->counts->note( $entries );
			// Counting can wait only where a log would tell a recovery what to count.
			if ( ! $this->log ) {
				$this->recount();
			}
			CacheInvalidator::clean_caches( $entries );
		}
		CacheInvalidator::guarded( array( CacheInvalidator::class, 'refresh_derived' ), $entries );
		return $writer;
	}

	/**
	 * Files follow their rows, so that an attachment which stays after all keeps them.
	 *
	 * @param string[] $left The objects whose rows were not written.
	 * @return string[]|null The objects with a file that has just been replaced. Null where the time ran out.
	 */
	private function write_files( RestoreChunk $chunk, array $left ): ?array {
		$replaced = array();
		foreach ( $chunk->edits as $edit ) {
			if ( $edit->table || in_array( $edit->object, $left, true ) ) {
				continue;
			}
			if ( $this->is_late() ) {
				return null;
			}
			if ( ! $this->write_file( $edit ) ) {
				$replaced[ $edit->object ] = $edit->object;
			}
		}
		return array_values( $replaced );
	}

	private function write_file( Edit $edit ): bool {
		$path   = $edit->key['path'];
		$before = $this->log ? Files::keep( $path, $this->log ) : Files::read( $path );
		if ( ( $before['hash'] ?? null ) !== ( $edit->current['hash'] ?? null ) ) {
			return false;
		}
		$entry = Entry::of_file( $path, $edit->object, $before, $edit->target ? array( 'hash' => $edit->target['hash'] ) : null );
		if ( $this->log ) {
			$this->log->add_entries( array( $entry ) );
			$this->log->flush();
		}
		$this->note( array( $entry ) );
		Files::write( $path, $edit->target );
		$edit->verify( Files::read( $path ) );
		return true;
	}

	/** @param Entry[] $entries */
	private function note( array $entries ): void {
		$this->has_written = $this->has_written || $entries;
		$this->note_stale( $entries );
		if ( $this->listener ) {
			( $this->listener )( $entries );
		}
	}

	/** @param Entry[] $entries */
	private function note_stale( array $entries ): void {
		$this->visibility->note( $entries );
		if ( $this->visibility->is_public() ) {
			CacheInvalidator::note_outdated( $entries );
		}
	}

	/** @param string[] $objects */
	private function count_tries( array $objects ): void {
		foreach ( $objects as $object ) {
			$this->tries[ $object ] = ( $this->tries[ $object ] ?? 0 ) + 1;
			if ( $this->tries[ $object ] >= self::MOST_TRIES ) {
				$this->plan->give_up( $object );
			}
		}
	}

	private function recount(): void {
		$this->visibility->count_terms( array( $this->counts, 'redo' ) );
	}
}
