<?php
declare( strict_types=1 );

namespace RespiraTui\Journal\Writes;

use RespiraTui\Support\RequestState;

/** Plugins give every new post the same defaults. The parts that the last two posts of a type both got are expected of the next. */
final class UsualParts {
	/** @var array<string, string[]> The last post's, by type. */
	private array $last = array();
	/** @var array<string, string[]> */
	private array $usual = array();

	/** @return string[] */
	public static function of( string $type ): array {
		return RequestState::of( self::class )->usual[ $type ] ?? array();
	}

	/** @param string[] $names */
	public static function note( string $type, array $names ): void {
		$parts                 = RequestState::of( self::class );
		$parts->usual[ $type ] = array_values( array_intersect( $names, $parts->last[ $type ] ?? array() ) );
		$parts->last[ $type ]  = $names;
	}
}
