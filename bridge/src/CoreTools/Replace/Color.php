<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Replace;

/** An opaque colour in the spellings of CSS: #cc3300, #c30, rgb(204, 51, 0) and hsl(15, 100%, 40%), each with any opacity. */
final class Color {
	private const NUMBER = '\d*\.?\d+';
	private const GAP    = '(?: *, *| +)';
	private const HSL    = '\bhsla?\( *' . self::NUMBER . '(?:deg)?' . self::GAP . self::NUMBER . '%?' . self::GAP . self::NUMBER . '%?(?= *[,\/)])';

	/** @var int[] Red, green and blue. */
	private array $channels;

	/** @param int[] $channels */
	private function __construct( array $channels ) {
		$this->channels = $channels;
	}

	public static function parse( string $text ): ?self {
		if ( preg_match( '/^#((?:[\da-f]{3}){1,2})$/iD', $text, $found ) ) {
			return new self( array_map( 'hexdec', str_split( 3 === strlen( $found[1] ) ? preg_replace( '/./', '$0$0', $found[1] ) : $found[1], 2 ) ) );
		}
		if ( preg_match( '/^rgb\( *\d+' . self::GAP . '\d+' . self::GAP . '\d+ *\)$/iD', $text ) && max( self::numbers( $text ) ) <= 255 ) {
			return new self( array_map( 'intval', self::numbers( $text ) ) );
		}
		return preg_match( '/^' . self::HSL . ' *\)$/iD', $text ) ? new self( self::from_hsl( ...self::numbers( $text ) ) ) : null;
	}

	/** A match ends before the opacity, which so stays. Before a brace, a short one is an element's id. Every hsl() fits: ask is(). */
	public function pattern(): string {
		$short = $this->short() ? '|#' . $this->short() . '(?![\w-]|\s*\{)' : '';
		return "#{$this->hex()}(?=(?:[\da-f]{2})?(?![\pL\pN]))$short|\brgba?\( *" . implode( self::GAP, $this->channels ) . '(?= *[,\/)])|' . self::HSL;
	}

	/** Whether a match is this colour. Colour pickers round an hsl() to whole numbers, which can move a channel by a step or two. */
	public function is( string $matched ): bool {
		if ( 0 !== stripos( $matched, 'hsl' ) ) {
			return true;
		}
		return self::from_hsl( ...self::numbers( $matched ) ) === $this->channels || self::numbers( $matched ) === $this->hsl( 0 );
	}

	/** @return string[] In lowercase. */
	public function anchors(): array {
		return array( $this->hex(), 'rgb', 'hsl', ...( $this->short() ? array( '#' . $this->short(), '%23' . $this->short() ) : array() ) );
	}

	/** This colour in the place of a match of another. */
	public function in_place_of( string $old, string $typed ): string {
		if ( '#' === $old[0] ) {
			// An opacity may follow six digits.
			return '#' !== $typed[0] || strlen( $typed ) < strlen( $old ) ? "#{$this->hex()}" : $typed;
		}
		$numbers = 0 === stripos( $old, 'hsl' ) ? $this->exact_hsl() : $this->channels;
		return preg_replace_callback(
			'/' . self::NUMBER . '/',
			static function () use ( &$numbers ): string {
				// Not a cast, which in PHP 7 takes the locale's decimal comma.
				return rtrim( rtrim( sprintf( '%.2F', array_shift( $numbers ) ), '0' ), '.' );
			},
			$old
		);
	}

	private function hex(): string {
		return vsprintf( '%02x%02x%02x', $this->channels );
	}

	private function short(): string {
		return preg_match( '/^(.)\1(.)\2(.)\3$/D', $this->hex(), $found ) ? $found[1] . $found[2] . $found[3] : '';
	}

	/** @return float[] With the fewest decimals that give this very colour. */
	private function exact_hsl(): array {
		$decimals = 0;
		while ( $decimals < 2 && self::from_hsl( ...$this->hsl( $decimals ) ) !== $this->channels ) {
			++$decimals;
		}
		return $this->hsl( $decimals );
	}

	/** @return float[] Degrees, and two percentages. */
	private function hsl( int $decimals ): array {
		list( $red, $green, $blue ) = $this->channels;

		$most  = max( $this->channels );
		$range = $most - min( $this->channels );
		$light = ( $most + min( $this->channels ) ) / 510;
		// From the strongest channel, in sixths of the circle.
		$sixths = $most === $red ? 6 * $range + $green - $blue : ( $most === $green ? 2 * $range + $blue - $red : 4 * $range + $red - $green );
		$values = $range ? array( fmod( 60 * $sixths / $range, 360 ), $range / 2.55 / ( 1 - abs( 2 * $light - 1 ) ) ) : array( 0, 0 );
		return array_map( static fn( float $value ): float => round( $value, $decimals ), array( ...$values, 100 * $light ) );
	}

	/** @return int[] */
	private static function from_hsl( float $hue, float $saturation, float $light ): array {
		$light   = min( $light, 100 ) / 100;
		$spread  = min( $saturation, 100 ) / 100 * min( $light, 1 - $light );
		$channel = static function ( int $offset ) use ( $hue, $light, $spread ): int {
			$hour = fmod( $offset + $hue / 30, 12 );
			return (int) round( 255 * ( $light - $spread * max( -1, min( $hour - 3, 9 - $hour, 1 ) ) ) );
		};
		return array_map( $channel, array( 0, 8, 4 ) );
	}

	/** @return float[] */
	private static function numbers( string $text ): array {
		preg_match_all( '/' . self::NUMBER . '/', $text, $found );
		return array_map( 'floatval', $found[0] );
	}
}
