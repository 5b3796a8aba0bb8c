<?php
declare( strict_types=1 );

namespace RespiraTui\Support;

/** Everything that is remembered for one request. A WP-CLI process serves many, and each starts with nothing. */
final class RequestState {
	private static ?self $current = null;

	/** @var array<string, object> */
	private array $parts = array();
	private bool $is_serving = false;

	/**
	 * This request's instance of a class, made when it is first asked for.
	 *
	 * @template T of object
	 * @param class-string<T> $class Its constructor takes no arguments.
	 * @return T
	 */
	public static function of( string $class ): object {
		self::$current ??= new self();
		return self::$current->parts[ $class ] ??= new $class();
	}

	/** The next of() makes it anew. */
	public static function drop( string $class ): void {
		if ( self::$current ) {
			unset( self::$current->parts[ $class ] );
		}
	}

	/**
	 * Runs one request. A request that is made from inside another shares its state.
	 *
	 * @return mixed What $serve returns.
	 */
	public static function serve( callable $serve ) {
		if ( self::$current && self::$current->is_serving ) {
			return $serve();
		}
		$state             = new self();
		$state->is_serving = true;
		self::$current     = $state;
		try {
			return $serve();
		} finally {
			$state->is_serving = false;
		}
	}
}
