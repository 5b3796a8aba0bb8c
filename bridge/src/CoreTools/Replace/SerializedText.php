<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Replace;

use UnexpectedValueException;

/** Edits to the strings of a serialized PHP value, and to their lengths. It is never unserialized, so no __wakeup() runs. */
final class SerializedText {
	private const MAX_DEPTH = 256;

	private string $text;
	private Replacer $replacer;
	private int $at = 0;
	/** @var array<array{int, int, string, string[]}> The offset of its length, its own offset, the string, and its keys. */
	private array $strings = array();

	public function __construct( string $text, Replacer $replacer ) {
		$this->text     = $text;
		$this->replacer = $replacer;
	}

	/** @param string[] $path The keys that lead to the value. */
	public function edits( array $path ): array {
		try {
			$this->value( $path, 0 );
		} catch ( UnexpectedValueException $broken ) {
			return $this->replacer->leave( $this->text, 'its serialized data is broken' );
		}
		$edits = array();
		foreach ( $this->strings as list( $length_at, $start, $string, $keys ) ) {
			$inner = $this->replacer->edits( $string, $keys );
			if ( $inner ) {
				$growth  = strlen( implode( '', array_column( $inner, 2 ) ) ) - array_sum( array_column( $inner, 1 ) );
				$edits[] = array( $length_at, $start - 2 - $length_at, (string) ( strlen( $string ) + $growth ) );
				array_push( $edits, ...Replacer::shift( $inner, $start ) );
			}
		}
		return $edits;
	}

	/**
	 * @param ?string[] $path Null where this is itself a key, which stays as it is.
	 * @return string Its text, if it is a string.
	 */
	private function value( ?array $path, int $depth ): string {
		$begins = $this->at;
		$type   = $this->text[ $begins ] ?? '';
		if ( 's' === $type || 'E' === $type ) {
			$string = $this->bytes( '/\G[sE]:(\d+):"/', '";' );
			if ( 's' === $type && null !== $path && $this->replacer->phrase->may_be_in( $string ) ) {
				$this->strings[] = array( $begins + 2, $this->at - 2 - strlen( $string ), $string, $path );
			}
			return $string;
		}
		if ( 'C' === $type ) {
			$this->bytes( '/\GC:(\d+):"/', '"' );
			$this->replacer->leave( $this->bytes( '/\G:(\d+):\{/', '}' ), 'an object stores it in a custom format' );
		} elseif ( 'O' === $type ) {
			$this->bytes( '/\GO:(\d+):"/', '"' );
			$this->entries( (int) $this->take( '/\G:(\d+):\{/' ), (array) $path, $depth );
		} elseif ( 'a' === $type ) {
			$this->entries( (int) $this->take( '/\Ga:(\d+):\{/' ), (array) $path, $depth );
		} else {
			$this->take( '/\G(N|[bidrR]:[\w.+-]+);/' );
		}
		return '';
	}

	private function entries( int $count, array $path, int $depth ): void {
		if ( $depth > self::MAX_DEPTH ) {
			throw new UnexpectedValueException();
		}
		while ( $count-- ) {
			$this->value( array( ...$path, $this->value( null, $depth + 1 ) ), $depth + 1 );
		}
		$this->take( '/\G(\})/' );
	}

	/** Reads a header with a length, and then that many bytes. */
	private function bytes( string $header, string $ending ): string {
		$length = (int) $this->take( $header );
		if ( $length > strlen( $this->text ) || substr( $this->text, $this->at + $length, strlen( $ending ) ) !== $ending ) {
			throw new UnexpectedValueException();
		}
		$bytes     = substr( $this->text, $this->at, $length );
		$this->at += $length + strlen( $ending );
		return $bytes;
	}

	private function take( string $pattern ): string {
		if ( ! preg_match( $pattern, $this->text, $found, 0, $this->at ) ) {
			throw new UnexpectedValueException();
		}
		$this->at += strlen( $found[0] );
		return $found[1];
	}
}
