<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Journal\Journal;
use RespiraTui\Support\RequestState;

/** Writes that no restore may take back, such as signing a user out. They wait until every step has succeeded, so a failed run makes none. */
final class FinalWrites {
	/** @var array<string, callable> By what the run's effects will say. */
	private array $waiting = array();

	public static function add( string $description, callable $write ): void {
		RequestState::of( self::class )->waiting[ $description ] = $write;
	}

	/**
	 * Needs the journal to be on.
	 *
	 * @return mixed What the steps return.
	 */
	public static function after( callable $steps ) {
		try {
			$result = $steps();
			foreach ( RequestState::of( self::class )->waiting as $description => $write ) {
				Journal::active()->irreversibly( $description, $write );
			}
			return $result;
		} finally {
			RequestState::drop( self::class );
		}
	}
}
