<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Replace;

/** The objects that hold the text in a place that stays as it is, and why. */
final class Leftovers {
	public const LISTED   = 200;
	public const SPLIT    = 'a tag splits it, so it needs an edit by hand';
	public const SHORT    = 'it is among words, where a short colour may be a number';
	public const SPELLING = 'it is the same colour in another spelling, which changes only to a colour such as #1a2b3c';
	public const ROLES    = array(
		Role::ADDRESS => 'it is in an address, which include_addresses would change',
		Role::CODE    => 'it is in a class, a style or other code, which include_code would change',
		Role::SETTING => 'it is in a switch or an id',
	);

	/** @var array<string, string[]> By object. */
	private array $reasons = array();

	/** @param string[] $reasons */
	public function add( string $object, array $reasons ): void {
		if ( $reasons ) {
			$this->reasons[ $object ] = array_unique( array_merge( $this->reasons[ $object ] ?? array(), $reasons ) );
		}
	}

	public function count(): int {
		return count( $this->reasons );
	}

	/** @return array<string, string> By object. A word such as "center" is in every page's classes, so prose that was missed comes first. */
	public function listed(): array {
		$ranks = array( array(), array(), array() );
		foreach ( $this->reasons as $object => $reasons ) {
			$rank = array_diff( $reasons, self::ROLES ) ? 0 : ( in_array( self::ROLES[ Role::ADDRESS ], $reasons, true ) ? 1 : 2 );

			$ranks[ $rank ][ $object ] = implode( '; ', $reasons );
		}
		return array_slice( array_merge( ...$ranks ), 0, self::LISTED );
	}
}
