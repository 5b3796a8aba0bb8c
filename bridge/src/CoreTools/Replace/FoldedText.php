<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Replace;

use RespiraTui\Support\Accents;
use RespiraTui\Support\Reading;

/** A text with one spelling for whatever reads the same, and the way back from a place in it to the stored bytes. */
final class FoldedText {
	private const ENTITY = '&#?\w+;';
	private const SPACE  = '(?:[ \t\r\n]|&nbsp;|&#0*160;|\xc2\xa0)';

	public string $text = '';
	/** @var array<array{int, int, int}> For each folded part: its start and end here, and its end in the stored text. */
	private array $parts = array();
	private int $next    = 0;

	/**
	 * @param bool $loose   Whether quotes, dashes and spaces of all kinds are alike. Otherwise only escapes and accents are read.
	 * @param bool $decodes Whether percent-encoding is read too.
	 */
	public function __construct( string $stored, bool $loose, bool $decodes ) {
		preg_match_all( self::pattern( $loose, $decodes ), $stored, $found, PREG_OFFSET_CAPTURE );
		$at = 0;
		foreach ( $found[0] as list( $part, $offset ) ) {
			$this->text   .= substr( $stored, $at, $offset - $at );
			$start         = strlen( $this->text );
			$this->text   .= self::fold( $part, $loose );
			$at            = $offset + strlen( $part );
			$this->parts[] = array( $start, strlen( $this->text ), $at );
		}
		$this->text .= substr( $stored, $at );
	}

	/** Null inside one character. Ask for places in order. */
	public function stored_offset( int $offset ): ?int {
		while ( isset( $this->parts[ $this->next ] ) && $this->parts[ $this->next ][1] <= $offset ) {
			++$this->next;
		}
		list( , $end, $stored_end ) = $this->parts[ $this->next - 1 ] ?? array( 0, 0, 0 );
		return ( $this->parts[ $this->next ][0] ?? $offset ) < $offset ? null : $stored_end + $offset - $end;
	}

	private static function pattern( bool $loose, bool $decodes ): string {
		static $alike;
		$alike ??= implode( '|', array_map( 'preg_quote', array_merge( ...array_values( Reading::ALIKE ) ) ) );
		$encoded = $decodes ? PercentEncoding::CHARACTER . '|' : '';
		return "/$encoded" . Accents::APART . '|' . ( $loose ? self::SPACE . '{2,}+|' . $alike : '\\\\\/' ) . '|' . self::ENTITY . '/';
	}

	private static function fold( string $part, bool $loose ): string {
		$text = '%' === $part[0] ? rawurldecode( $part ) : html_entity_decode( $part, ENT_QUOTES | ENT_HTML5, 'UTF-8' );
		if ( ! $loose ) {
			return '\/' === $text ? '/' : Accents::joined( $text );
		}
		// An empty line ends a paragraph.
		return substr_count( $text, "\n" ) > 1 ? "\n" : Reading::plain( $text );
	}
}
