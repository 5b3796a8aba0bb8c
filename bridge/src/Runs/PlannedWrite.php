<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Support\Json;
use RespiraTui\Support\Unknown;

/** One write step as a preview saw it. */
final class PlannedWrite {
	public array $args;
	/** False where the step depends on an earlier write, so that the preview could not name its objects. */
	public bool $is_resolved;

	public function __construct( array $args, bool $is_resolved ) {
		$this->args        = $args;
		$this->is_resolved = $is_resolved;
	}

	/** Whether a run's arguments are these, with any value where the preview had none. */
	public function matches( array $args ): bool {
		return self::fits( $this->args, $args );
	}

	/** Whether an argument that the preview left open has turned out to be this id. */
	public function left_open( int $id, array $args ): bool {
		$open = array_intersect_key( $args, array_filter( $this->args, array( self::class, 'is_open' ) ) );
		return $id && in_array( $id, array_map( 'intval', array_filter( $open, 'is_numeric' ) ), true );
	}

	/** @param mixed $value */
	public static function is_open( $value ): bool {
		return false !== strpos( Json::readable( $value ), Unknown::TEXT );
	}

	/**
	 * @param mixed $shown
	 * @param mixed $actual
	 */
	private static function fits( $shown, $actual ): bool {
		if ( $shown instanceof Unknown || Unknown::TEXT === $shown ) {
			return true;
		}
		if ( is_string( $shown ) && is_string( $actual ) ) {
			return self::fits_text( explode( Unknown::TEXT, $shown ), $actual );
		}
		if ( ! Json::is_container( $shown ) || ! Json::is_container( $actual ) ) {
			return Json::same( $shown, $actual );
		}
		$actual = (array) $actual;
		foreach ( (array) $shown as $key => $entry ) {
			if ( ! self::fits( $entry, $actual[ $key ] ?? null ) ) {
				return false;
			}
		}
		return ! array_diff_key( $actual, (array) $shown );
	}

	/** @param string[] $pieces The known text before, between and after the open places. */
	private static function fits_text( array $pieces, string $text ): bool {
		$first = array_shift( $pieces );
		$last  = array_pop( $pieces );
		if ( null === $last || 0 !== strncmp( $text, $first, strlen( $first ) ) ) {
			return null === $last && $first === $text;
		}
		$position = strlen( $first );
		foreach ( array_filter( $pieces, 'strlen' ) as $piece ) {
			$found = strpos( $text, $piece, $position );
			if ( false === $found ) {
				return false;
			}
			$position = $found + strlen( $piece );
		}
		$end = strlen( $text ) - strlen( $last );
		return $end >= $position && (string) substr( $text, $end ) === $last;
	}
}
