<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** A thing on the site, in people's terms: post:12, term:5, option:blogname. As text it is what the log, diffs and `--only` use. */
final class ObjectId {
	private const LONGEST_NAME = 140;

	/** post, term, comment, user, option, file, or row for a plugin's row that belongs to none of those. */
	public string $kind;
	/** In ASCII, and short enough for the log's key. */
	private string $encoded;

	private function __construct( string $kind, string $encoded ) {
		$this->kind    = $kind;
		$this->encoded = $encoded;
	}

	/** @param int|string ...$names */
	public static function of( string $kind, ...$names ): self {
		$encoded = implode( ':', array_map( static fn( $name ): string => rawurlencode( (string) $name ), $names ) );
		return new self( $kind, strlen( $encoded ) > self::LONGEST_NAME ? substr( $encoded, 0, 100 ) . md5( $encoded ) : $encoded );
	}

	public static function parse( string $text ): self {
		return new self( ...array_pad( explode( ':', $text, 2 ), 2, '' ) );
	}

	/**
	 * @param array<string|self> $objects
	 * @return int[] The ids of those of one kind.
	 */
	public static function numbers( string $kind, array $objects ): array {
		return array_values( array_unique( array_map( 'intval', preg_filter( "/^$kind:/", '', array_map( 'strval', $objects ) ) ) ) );
	}

	public function number(): int {
		return (int) $this->encoded;
	}

	public function name(): string {
		return rawurldecode( $this->encoded );
	}

	public function __toString(): string {
		return "$this->kind:$this->encoded";
	}
}
