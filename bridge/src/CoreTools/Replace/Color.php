<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Replace;

/** An opaque colour in the spellings of CSS: #cc3300, #c30 and rgb(204, 51, 0), each with any opacity. */
final class Color {
	/** Six lowercase digits. */
	private string $hex;

	public static function parse( string $text ): ?self {
		if ( ! preg_match( '/^#((?:[\da-f]{3}){1,2})$/iD', $text, $found ) ) {
			return null;
		}
		$color      = new self();
		$color->hex = strtolower( 3 === strlen( $found[1] ) ? preg_replace( '/./', '$0$0', $found[1] ) : $found[1] );
		return $color;
	}

	/** A match ends before the opacity, which so stays. Before a brace, a short one is an element's id. */
	public function pattern(): string {
		$short = $this->short() ? '|#' . $this->short() . '(?![\w-]|\s*\{)' : '';
		return "#$this->hex(?=(?:[\da-f]{2})?(?![\pL\pN]))$short|\brgba?\( *" . implode( '(?: *, *| +)', $this->channels() ) . '(?= *[,\/)])';
	}

	/** @return string[] In lowercase. */
	public function anchors(): array {
		return array( $this->hex, 'rgb', ...( $this->short() ? array( '#' . $this->short(), '%23' . $this->short() ) : array() ) );
	}

	/** This colour in the place of a match of another. */
	public function in_place_of( string $old, string $typed ): string {
		if ( '#' === $old[0] ) {
			// An opacity may follow six digits.
			return strlen( $typed ) < strlen( $old ) ? "#$this->hex" : $typed;
		}
		$channels = $this->channels();
		return preg_replace_callback(
			'/\d+/',
			static function () use ( &$channels ): string {
				return (string) array_shift( $channels );
			},
			$old
		);
	}

	private function short(): string {
		return preg_match( '/^(.)\1(.)\2(.)\3$/D', $this->hex, $found ) ? $found[1] . $found[2] . $found[3] : '';
	}

	/** @return int[] */
	private function channels(): array {
		return array_map( 'hexdec', str_split( $this->hex, 2 ) );
	}
}
