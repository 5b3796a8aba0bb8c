<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Replace;

use RespiraTui\Support\Refusal;

/** The text to find, in each way that HTML spells it, and what takes its place. */
final class Phrase {
	private const IN_HTML = array(
		'&' => '&amp;|&#0*38;|&',
		'<' => '<|&lt;',
		'>' => '>|&gt;',
		'"' => '"|&quot;',
		"'" => "'|&#0*39;|&apos;",
		' ' => " |&nbsp;|\u{a0}",
	);
	private const ESCAPES = array(
		'prose'  => array( '<' => '&lt;', '>' => '&gt;' ),
		'quoted' => array( '<' => '&lt;', '>' => '&gt;', '"' => '&quot;', "'" => '&#039;' ),
		'script' => array( '<' => '\u003c', '"' => '\u0022', "'" => '\u0027', '\\' => '\u005c', "\n" => '\n' ),
	);

	/** Whether the search includes tags or attributes, and not only text. */
	public bool $is_markup;
	public string $find;
	/** Its longest run of letters and digits, which no escaping changes. It may be empty. */
	public string $anchor;

	private string $replace;
	private bool $raw;
	private string $pattern;

	public function __construct( array $args ) {
		$this->find      = $args['find'];
		$this->replace   = $args['replace'];
		$this->raw       = $args['raw'] ?? false;
		$this->is_markup = (bool) preg_match( '/<[\w\/!]|\S>|=["\']/', $this->find );

		$words = preg_split( '/[^A-Za-z0-9]+/', $this->find );
		usort( $words, static fn( string $one, string $other ): int => strlen( $other ) <=> strlen( $one ) );
		$this->anchor = $words[0];

		$whole  = $args['whole_words'] ?? false;
		$before = $whole && preg_match( '/^[\pL\pN]/u', $this->find ) ? '(?<![\pL\pN])' : '';
		$after  = $whole && preg_match( '/[\pL\pN]$/uD', $this->find ) ? '(?![\pL\pN])' : '';
		$once   = ( $args['only_once'] ?? false ) && false !== strpos( $this->replace, $this->find );
		$done   = $once ? $this->spellings_pattern( $this->replace ) . '(*SKIP)(*FAIL)|' : '';

		$this->pattern = "/$done$before" . $this->spellings_pattern( $this->find ) . "$after/";
	}

	public function may_be_in( string $text ): bool {
		return '' === $this->anchor || false !== strpos( $text, $this->anchor );
	}

	/** @return array<array{string, int}> Each match with its offset. Plain values often hold entities too. */
	public function matches( string $text ): array {
		// phpcs:ignore Generic.PHP.NoSilencedErrors -- PCRE reports a pattern that is too large only as a warning.
		if ( false === @preg_match_all( $this->pattern . ( preg_match( '//u', $text ) ? 'u' : '' ), $text, $found, PREG_OFFSET_CAPTURE ) ) {
			throw new Refusal( 'respira_limit_exceeded', 'That text is too long to search for.' );
		}
		return $found[0];
	}

	/**
	 * The replacement, escaped so that it stays text.
	 *
	 * @param string $place plain, prose, quoted or script.
	 */
	public function replacement( string $matched, string $place ): string {
		// A plain value that holds the text with entities is treated as HTML.
		if ( 'plain' === $place && substr_count( $matched, ';' ) > substr_count( $this->find, ';' ) ) {
			$place = 'prose';
		}
		if ( 'plain' === $place || $this->raw || $this->is_markup ) {
			return $this->replace;
		}
		$keeps_ampersands = 'script' === $place || ( $matched === $this->find && preg_match( '/&(?!#?\w+;)/', $matched ) );
		$text             = $keeps_ampersands ? $this->replace : preg_replace( '/&(?!#?\w+;)/', '&amp;', $this->replace );
		return strtr( $text, self::ESCAPES[ $place ] );
	}

	/** A pattern for each spelling of a text. */
	private function spellings_pattern( string $text ): string {
		$spell = static fn( string $byte ): string => isset( self::IN_HTML[ $byte ] ) ? '(?:' . self::IN_HTML[ $byte ] . ')' : preg_quote( $byte, '/' );
		return $this->is_markup ? preg_quote( $text, '/' ) : implode( '', array_map( $spell, str_split( $text ) ) );
	}
}
