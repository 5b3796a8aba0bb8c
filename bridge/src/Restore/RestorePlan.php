<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Restore\Checks\Checks;
use RespiraTui\Sessions\Labels;

/** The look at every chunk that comes before the first is written, and what is done about the conflicts found then or later. */
final class RestorePlan {
	public const STOP  = 'stop';
	public const SKIP  = 'skip';
	public const FORCE = 'force';

	private const MOST_LATER_BYTES = 8 * MB_IN_BYTES;
	/** On a busy site each look finds a new conflict. Those that remain are found as each chunk is written. */
	private const MOST_LOOKS = 4;

	/** @var array<string, Conflict> */
	public array $conflicts = array();
	public array $effects = array();
	/** @var array<string, true> The objects to restore that people would call changed. */
	public array $shown = array();
	/** @var string[][] The objects on each chunk. */
	public array $chunks;
	/** @var array<int, string> The type of each post that would be deleted. */
	public array $posts_to_delete = array();
	/** @var array<string, string> The objects that not even force brings back whole, each with the table that is gone. */
	public array $unwritable = array();
	public SkippedFields $skipped_fields;

	private Selection $selection;
	private string $on_conflict;
	private bool $resumed;
	private bool $is_for_a_person;
	private bool $checks_rights;
	private bool $has_given_up = false;
	/** The only chunk, until it is written or outdated. */
	private ?RestoreChunk $fresh_chunk = null;
	private int $later_bytes  = 0;

	/** @param bool $is_for_a_person Whether each edit must be one that the current user may make, and they are shown the later work. */
	public function __construct( Selection $selection, string $on_conflict, bool $resumed, bool $is_for_a_person ) {
		$this->selection       = $selection;
		$this->on_conflict     = $on_conflict;
		$this->resumed         = $resumed;
		$this->is_for_a_person = $is_for_a_person;
		$this->checks_rights   = $is_for_a_person;
		$this->skipped_fields  = new SkippedFields();
		$this->look();
		$this->checks_rights = false;
	}

	public function is_blocked(): bool {
		return self::SKIP !== $this->on_conflict && ( $this->has_given_up || ( $this->conflicts && self::STOP === $this->on_conflict ) );
	}

	/** @param bool $by_others Whether people were at work just now, so that every chunk is looked at again before the first is written. */
	public function outdate( bool $by_others ): void {
		$this->fresh_chunk = null;
		if ( $by_others ) {
			$this->selection->usage->forget();
			$this->look();
		}
	}

	/**
	 * Worked out from the rows as they are now. Objects that are skipped only now are marked as overtaken.
	 *
	 * @param string[] $objects
	 */
	public function chunk_to_write( array $objects ): RestoreChunk {
		$this->selection->usage->catch_up();
		$chunk             = $this->fresh_chunk ?? Checks::run( $this->selection, $this->selection->remaining( $objects ), $this->resumed );
		$this->fresh_chunk = null;
		$this->take_conflicts( $chunk );
		if ( $this->skip_conflicts() ) {
			$chunk->overtaken = $this->selection->with_other_parts( array_column( $chunk->conflicts, 'object' ) );
		}
		return $chunk;
	}

	/** For an object that never holds still for long enough to be written. */
	public function give_up( string $object ): void {
		$this->has_given_up = true;
		$conflict           = new Conflict( $object, Labels::object( $object ), '', 'It keeps being changed.' );

		$this->conflicts[ $conflict->key() ] = $conflict;
		$this->skip_conflicts();
	}

	/** @return array[] */
	public function conflicts_as_arrays(): array {
		return array_values( array_map( static fn( Conflict $conflict ): array => $conflict->to_array(), $this->conflicts ) );
	}

	/** @return int[] The posts that are still to be deleted. */
	public function ids_to_delete(): array {
		return array_filter( array_keys( $this->posts_to_delete ), fn( int $id ): bool => ! $this->selection->is_skipped( "post:$id" ) );
	}

	/** Skipping an object can put others in conflict, such as a new term that it still uses, so it looks until none is new. */
	private function look(): void {
		$looks = 0;
		do {
			$this->shown           = array();
			$this->effects         = array();
			$this->posts_to_delete = array();
			$this->chunks          = $this->selection->chunks();
			foreach ( $this->chunks as $objects ) {
				$this->fresh_chunk = null;
				$this->fresh_chunk = Checks::run( $this->selection, $objects, $this->resumed );
				$this->take_in( $this->fresh_chunk );
			}
			$is_settled = ! $this->skip_conflicts();
		} while ( ! $is_settled && ++$looks < self::MOST_LOOKS );
		$this->fresh_chunk = $is_settled && 1 === count( $this->chunks ) ? $this->fresh_chunk : null;
	}

	/** Whether any more objects stay. */
	private function skip_conflicts(): bool {
		if ( self::SKIP !== $this->on_conflict ) {
			return false;
		}
		$objects     = $this->selection->with_other_parts( array_column( $this->conflicts, 'object' ) );
		$this->shown = array_diff_key( $this->shown, array_flip( $objects ) );
		return $this->selection->skip( $objects );
	}

	private function take_in( RestoreChunk $chunk ): void {
		$this->take_conflicts( $chunk );
		$this->effects = array_merge( $this->effects, $chunk->effects );
		foreach ( $chunk->histories as $history ) {
			if ( $history->first->shown && $this->selection->covers( $history->first->object ) ) {
				$this->shown[ $history->first->object ] = true;
			}
		}
		foreach ( $chunk->edits_of( 'posts' ) as $edit ) {
			if ( $edit->deletes() && 'revision' !== $edit->current['post_type'] ) {
				$this->posts_to_delete[ (int) $edit->key['ID'] ] = $edit->current['post_type'];
			}
		}
		if ( $this->checks_rights ) {
			RestoreRights::require_for( $chunk->edits );
		}
	}

	private function take_conflicts( RestoreChunk $chunk ): void {
		foreach ( array_diff_key( $chunk->conflicts, $this->conflicts ) as $key => $conflict ) {
			$this->later_bytes += strlen( $conflict->later['before'] ?? '' ) + strlen( $conflict->later['after'] ?? '' );
			// A failed run's conflicts are stored with it, where others may read them.
			if ( ! $this->is_for_a_person || $this->later_bytes > self::MOST_LATER_BYTES ) {
				$conflict->later = null;
			}
			$this->conflicts[ $key ] = $conflict;
		}
		$this->unwritable += $chunk->unwritable;
		if ( $this->is_for_a_person && self::SKIP === $this->on_conflict ) {
			$this->skipped_fields->take_in( $chunk );
		}
	}
}
