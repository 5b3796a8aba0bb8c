<?php
declare( strict_types=1 );

namespace RespiraTui\Support\Blocks;

/** Replacements in a text, given by the old text's offsets and made in one pass. Every other byte stays. */
final class Splices {
	/** @var array<array{int, int, int, string}> */
	private array $splices = array();
	/** @var array<int, int> */
	private array $starts = array();

	/** @return int A handle for start_of(). Where two ranges overlap, the bytes are dropped once. */
	public function replace( int $from, int $to, string $with ): int {
		$handle          = count( $this->splices );
		$this->splices[] = array( $from, $to, $handle, $with );
		return $handle;
	}

	public function apply( string $text ): string {
		sort( $this->splices );
		$result = '';
		$at     = 0;
		foreach ( $this->splices as list( $from, $to, $handle, $with ) ) {
			$result                 .= substr( $text, $at, max( 0, $from - $at ) );
			$this->starts[ $handle ] = strlen( $result );
			$result                 .= $with;
			$at                      = max( $at, $to );
		}
		return $result . substr( $text, $at );
	}

	/** Where a replacement begins in what apply() gave. */
	public function start_of( int $handle ): int {
		return $this->starts[ $handle ];
	}
}
