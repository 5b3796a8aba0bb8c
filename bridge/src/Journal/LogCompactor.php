<?php
declare( strict_types=1 );

namespace RespiraTui\Journal;

/**
 * Joins a row of changes to one long option into a single entry. Each scheduled post rewrites all of `cron`, and plugins do the like,
 * so a sheet's log would otherwise grow with the square of its rows, past what a restore can load.
 */
final class LogCompactor {
	/** Between steps, it waits for enough to be worth its queries. */
	public static function now_and_then( Log $log ): void {
		self::fold( $log, 4 * MB_IN_BYTES );
	}

	public static function at_close( Log $log ): void {
		self::fold( $log, 64 * KB_IN_BYTES );
	}

	private static function fold( Log $log, int $bytes ): void {
		foreach ( $log->take_heavy_options( $bytes ) as $object ) {
			if ( $log->try_to_flush() ) {
				self::fold_tail( $log, $object );
			}
		}
	}

	/** Only the newest entries, since the joined one goes at the end of the log. */
	private static function fold_tail( Log $log, string $object ): void {
		$rows      = $log->pending_outline( $object );
		$succeeded = array_flip( $log->succeeded( array_column( $rows, 'run' ) ) );
		$folded    = array();
		$joined    = null;
		$owner     = null;
		foreach ( array_reverse( $rows ) as $row ) {
			// A run that has not succeeded may yet be undone alone, so its entries stay its own.
			$run     = isset( $succeeded[ $row['run'] ] ) ? '' : $row['run'];
			$owner ??= $run;
			$entry   = $run === $owner && count( $rows ) > 1 ? Entry::from_stored( $log->record( (int) $row['seq'] )->data ) : null;
			if ( ! $entry || ( $joined && ! self::leads_to( $entry, $joined ) ) ) {
				break;
			}
			$joined   = $joined ? self::join( $entry, $joined ) : $entry;
			$folded[] = $row;
		}
		if ( count( $folded ) > 1 && ( $joined->before || $joined->after ) ) {
			$log->replace( $folded, $joined, $owner );
		}
	}

	/** Whether nobody else wrote between the two. */
	private static function leads_to( Entry $first, Entry $next ): bool {
		// A value that was lost with its process would hide what the earlier entries know.
		if ( in_array( false, $next->after ?? array(), true ) ) {
			return false;
		}
		if ( $first->place !== $next->place || ! $first->after || ! $next->before ) {
			return $first->place === $next->place && ! $first->after && ! $next->before;
		}
		return array_replace( $first->after, array_intersect_key( $next->before, $first->after ) ) === $first->after;
	}

	private static function join( Entry $first, Entry $next ): Entry {
		$joined                  = clone $first;
		$joined->before          = $first->before ? $first->before + ( $next->before ?? array() ) : null;
		$joined->after           = $next->after ? array_replace( $first->after ?? array(), $next->after ) : null;
		$joined->about           = array_replace( $first->about, $next->about );
		$joined->shown           = $first->shown || $next->shown;
		$joined->is_side_write   = $first->is_side_write && $next->is_side_write;
		$joined->secret_columns += $next->secret_columns;
		$joined->referents      += $next->referents;
		return $joined;
	}
}
