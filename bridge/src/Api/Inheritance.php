<?php
declare( strict_types=1 );

namespace RespiraTui\Api;

use RespiraTui\Journal\Writes\IndirectWrites;
use RespiraTui\Model\Table;

/** What a forked child hands to its parent, so that the next child need not find it out again. */
final class Inheritance {
	/** As long as a process that is not forked keeps them after a run. */
	private const SCHEMA_SECONDS = 5;

	/** @var string[] Only what an autoloader gave is safe to load again in the same way. */
	private static array $autoloaded = array();
	private static float $described_at = 0.0;

	/** Call in a new child. */
	public static function collect(): void {
		spl_autoload_register( static fn( string $class ): string => self::$autoloaded[] = $class, true, true );
	}

	/** Call before each request. Someone may have altered a table. */
	public static function drop_if_old(): void {
		if ( microtime( true ) - self::$described_at > self::SCHEMA_SECONDS ) {
			self::$described_at = microtime( true );
			Table::forget();
			IndirectWrites::forget();
		}
	}

	public static function pack(): string {
		$classes = array_intersect( self::$autoloaded, get_declared_classes() );
		return serialize( array( $classes, ActingUser::$administrator, self::$described_at, Table::remembered(), IndirectWrites::remembered() ) );
	}

	public static function take( string $packed ): void {
		// One that was too long for the socket has been cut.
		$parts = @unserialize( $packed );
		if ( $parts ) {
			list( $classes, ActingUser::$administrator, self::$described_at, $tables, $indirect_writes ) = $parts;
			Table::remember( $tables );
			IndirectWrites::remember( $indirect_writes );
			// A plugin's file may read options as it loads.
			$classes && $GLOBALS['wpdb']->db_connect( false ) && array_map( 'class_exists', $classes );
		}
	}
}
