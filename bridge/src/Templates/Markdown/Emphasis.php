<?php
declare( strict_types=1 );

namespace RespiraTui\Templates\Markdown;

/** A run of *, _ or ~, which becomes tags where it pairs with another and stays text where it does not. */
final class Emphasis {
	private string $mark;
	private int $length;
	private int $unused;
	private bool $opens;
	private bool $closes;
	private string $end_tags   = '';
	private string $start_tags = '';

	/** The characters on either side are empty at the ends of the text. */
	public function __construct( string $run, string $before, string $after ) {
		$this->mark   = $run[0];
		$this->length = strlen( $run );
		$this->unused = $this->length;

		$left  = self::weight( $before );
		$right = self::weight( $after );
		// An underscore inside a word is part of it, and a lone tilde means "about".
		$is_text      = ( '_' === $this->mark && 4 === $left + $right ) || ( '~' === $this->mark && 2 !== $this->length );
		$this->opens  = ! $is_text && $right && $right >= $left;
		$this->closes = ! $is_text && $left && $left >= $right;
	}

	/** @param self[] $runs In the order of the text. */
	public static function pair( array $runs ): void {
		$open = array();
		// For each kind of run, how many of the open ones it is known not to close. Without this, the time would grow with the square.
		$floors = array();
		foreach ( $runs as $run ) {
			$kind = $run->mark . (int) $run->opens . $run->length % 3;
			for ( $at = count( $open ) - 1; $run->closes && $run->unused && $at >= ( $floors[ $kind ] ?? 0 ); $at-- ) {
				if ( $run->can_close( $open[ $at ] ) ) {
					$run->close( $open[ $at ] );
					for ( $at += $open[ $at ]->unused ? 1 : 0; count( $open ) > $at; ) {
						array_pop( $open );
					}
					$floors = array_map( static fn( int $floor ): int => min( $floor, $at ), $floors );
				}
			}
			if ( $run->closes && $run->unused ) {
				$floors[ $kind ] = count( $open );
			}
			if ( $run->opens && $run->unused ) {
				array_push( $open, $run );
			}
		}
	}

	public function __toString(): string {
		return $this->end_tags . str_repeat( $this->mark, $this->unused ) . $this->start_tags;
	}

	/** 0 for a space, 1 for punctuation and 2 for part of a word. */
	private static function weight( string $character ): int {
		return preg_match( '/^[\s\p{Z}]?$/uD', $character ) ? 0 : 2 - (int) preg_match( '/[\p{P}\p{S}]/u', $character );
	}

	/** CommonMark's rule of three keeps *a**b**c* from closing early. */
	private function can_close( self $opener ): bool {
		$is_two_sided = $this->opens || $opener->closes;
		return $this->mark === $opener->mark && ! ( $is_two_sided && 0 === ( $this->length + $opener->length ) % 3 && $this->length % 3 );
	}

	private function close( self $opener ): void {
		$used = min( 2, $this->unused, $opener->unused );
		$tag  = '~' === $this->mark ? 's' : array( 1 => 'em', 2 => 'strong' )[ $used ];

		$this->unused      -= $used;
		$opener->unused    -= $used;
		$this->end_tags    .= "</$tag>";
		$opener->start_tags = "<$tag>$opener->start_tags";
	}
}
