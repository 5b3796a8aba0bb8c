<?php
declare( strict_types=1 );

namespace RespiraTui\Runs\Guard;

use RespiraTui\Support\RequestState;

/** Where tools find the guard of the run in progress. All of it is null outside a live run. */
final class GuardState {
	public ?WriteGuard $guard = null;
	/** Of the current step. */
	public ?Baseline $baseline = null;
	/** Where the current step's reads go; null where no later step can use its result. */
	public ?Reads $reads = null;

	public static function get(): self {
		return RequestState::of( self::class );
	}
}
