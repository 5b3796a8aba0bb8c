<?php
declare( strict_types=1 );

namespace RespiraTui\Support;

/** Reads the comments that delimit blocks. WordPress's parser passes over their faults, and shows a broken page. */
final class BlockSyntax {
	private const DELIMITER = '~^<!--\s+(/)?wp:((?:[a-z][a-z0-9_-]*/)?[a-z][a-z0-9_-]*)\s+(?:(\{.*\})\s+)?(/)?$~sD';

	/** @var array<array{string, int}> Each fault in words, with its offset. */
	public array $faults = array();
	/** @var array<string, true> The blocks' full names. */
	public array $names = array();

	/** @var array<array{string, int}> */
	private array $open = array();
	/** @var array<string, int> How many of each name are open. */
	private array $depths = array();

	public function __construct( string $html ) {
		preg_match_all( '~<!--\s*(/?)\s*wp:([\w/-]*\w)?~i', $html, $found, PREG_SET_ORDER | PREG_OFFSET_CAPTURE );
		foreach ( $found as $index => $start ) {
			$offset = $start[0][1];
			$this->read( substr( $html, $offset, ( $found[ $index + 1 ][0][1] ?? strlen( $html ) ) - $offset ), $start[2][0] ?? '', $offset );
		}
		$this->close_down_to( null );
	}

	public static function refusal( string $html, string $fault, int $offset ): Refusal {
		$line = substr_count( $html, "\n", 0, $offset ) + 1;
		$hint = 'A block is <!-- wp:name -->…<!-- /wp:name -->, or <!-- wp:name /--> alone.';
		return new Refusal( 'respira_invalid_blocks', "The block markup is broken at line $line: $fault.", 400, $hint );
	}

	/** @param string $piece From one delimiter's start to the next one's. */
	private function read( string $piece, string $name, int $offset ): void {
		$comment = strstr( $piece, '-->', true );
		// A string in the settings may hold --> itself.
		if ( false !== $comment && strpos( $comment, '{' ) && preg_match( '~\}\s+/?(?=-->)~', $piece, $end, PREG_OFFSET_CAPTURE ) ) {
			$comment = substr( $piece, 0, $end[0][1] ) . $end[0][0];
		}
		if ( false === $comment || ! preg_match( self::DELIMITER, $comment, $parts ) ) {
			$this->faults[] = array( "the comment of the block \"$name\" is not written as <!-- wp:name {\"key\":\"value\"} -->", $offset );
			return;
		}
		$full = strpos( $name, '/' ) ? $name : "core/$name";
		if ( ! empty( $parts[3] ) && null === json_decode( $parts[3], true ) ) {
			$this->faults[] = array( "the settings of the block \"$name\" are not valid JSON", $offset );
		}
		if ( ! $parts[1] ) {
			$this->names[ $full ] = true;
			if ( empty( $parts[4] ) ) {
				$this->open[]          = array( $full, $offset );
				$this->depths[ $full ] = ( $this->depths[ $full ] ?? 0 ) + 1;
			}
		} elseif ( empty( $this->depths[ $full ] ) ) {
			$this->faults[] = array( "the block \"$name\" is closed, but was not opened", $offset );
		} else {
			$this->close_down_to( $full );
		}
	}

	private function close_down_to( ?string $closed ): void {
		while ( $this->open ) {
			list( $name, $offset ) = array_pop( $this->open );
			--$this->depths[ $name ];
			if ( $name === $closed ) {
				return;
			}
			$this->faults[] = array( 'the block "' . preg_replace( '~^core/~', '', $name ) . '" is never closed', $offset );
		}
	}
}
