<?php
declare( strict_types=1 );

namespace RespiraTui\Journal;

use RespiraTui\Support\Refusal;
use RespiraTui\Support\RequestState;

/**
 * Keeps memory flat while many long values are compared. Each is set aside in a temporary stream, and a short token stands in for it.
 * Equal values have equal tokens.
 */
final class LongValues {
	private const LONG_BYTES = 2048;
	private const TOKEN      = "\0long value ";

	/** @var resource|null */
	private $stream;
	/** @var array<string, array{int, int}> Each token's offset and length. */
	private array $spans = array();

	/** Options stay whole, since they are merged key by key. */
	public static function shorten( ?array $row ): ?array {
		foreach ( $row ?? array() as $column => $value ) {
			if ( is_string( $value ) && strlen( $value ) > self::LONG_BYTES && 'option_value' !== $column ) {
				$row[ $column ] = self::store()->set_aside( $value );
			}
		}
		return $row;
	}

	public static function expand( ?array $row ): ?array {
		return $row && self::store()->spans ? array_map( array( self::class, 'value' ), $row ) : $row;
	}

	/**
	 * @param mixed $value
	 * @return mixed The value itself, unless it is a token.
	 */
	public static function value( $value ) {
		$span = self::span( $value );
		return $span ? stream_get_contents( self::store()->stream, $span[1], $span[0] ) : $value;
	}

	/** How long a row is when it is expanded. */
	public static function bytes( array $row ): int {
		return array_sum( array_map( static fn( $value ): int => self::span( $value )[1] ?? strlen( (string) $value ), $row ) );
	}

	/** The tokens given so far mean nothing afterwards. */
	public static function forget(): void {
		RequestState::drop( self::class );
	}

	private static function store(): self {
		return RequestState::of( self::class );
	}

	/** @param mixed $value */
	private static function span( $value ): ?array {
		return is_string( $value ) && 0 === strncmp( $value, self::TOKEN, strlen( self::TOKEN ) ) ? ( self::store()->spans[ $value ] ?? null ) : null;
	}

	private function set_aside( string $value ): string {
		$token = self::TOKEN . sha1( $value );
		if ( isset( $this->spans[ $token ] ) ) {
			return $token;
		}
		$this->stream ??= fopen( 'php://temp/maxmemory:' . 8 * MB_IN_BYTES, 'r+' );
		fseek( $this->stream, 0, SEEK_END );
		$offset = ftell( $this->stream );
		if ( strlen( $value ) !== fwrite( $this->stream, $value ) ) {
			throw new Refusal( 'respira_write_failed', 'The server could not write to its temporary folder.', 500, 'Its disk may be full.' );
		}
		$this->spans[ $token ] = array( $offset, strlen( $value ) );
		return $token;
	}
}
