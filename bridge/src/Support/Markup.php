<?php
declare( strict_types=1 );

namespace RespiraTui\Support;

/**
 * Finds the markup in HTML: tags, comments, blocks, scripts, styles and shortcodes.
 *
 * The static methods read a finished text. An instance reads a text that grows, as a template's output does.
 */
final class Markup {
	private const CODE_ELEMENT = '<(script|style)\b';
	private const TAG_START    = '<\/?[a-z]';
	private const QUOTED       = '"[^"]*+"|\'[^\']*+\'';

	/** In a finished text, a tag's quotes come in pairs, and a > between them does not end the tag. */
	private const TAG       = self::TAG_START . '(?:[^>"\']++|' . self::QUOTED . ')*+>';
	private const BLOCK     = '<!--\s+\/?wp:.*?-->';
	private const SHORTCODE = '\[[\w-]+\s[^\][<>=]*+=[^\][<>]*+\]';
	private const PIECE     = '/' . self::BLOCK . '|' . self::CODE_ELEMENT . '[^>]*+>.*?(?=<\/\1)|' . self::TAG . '|' . self::SHORTCODE . '/is';
	private const ACTIVE    = '/' . self::CODE_ELEMENT . '.*?(?:<\/\1|$)|' . self::TAG . '|<[a-z].*/is';

	/** A tag that may stand inside a line of text. */
	public const INLINE_TAG = '<\/?(?:a|abbr|b|bd[io]|cite|code|del|em|font|i|ins|kbd|mark|q|s|small|span|strong|su[bp]|time|u|wbr)'
		. '(?=[\s\/>])(?:[^>"\']++|' . self::QUOTED . ')*+>';

	/** In a growing text, only a quote after = opens a value, so that a stray quote does not leave the tag open for good. */
	private const REST_OF_TAG    = '/\G(?:[^>=]++|=\s*+(?:' . self::QUOTED . '|(?!["\'])))*+>/';
	private const OPEN_ATTRIBUTE = '/^((?:[^=]++|=\s*+(?:' . self::QUOTED . '|[^\s"\']++\s))*+)=\s*+(["\']?)(.*)$/sD';
	private const OPENER         = '/<!--|' . self::CODE_ELEMENT . '|' . self::TAG_START . '|\[[\w-]/i';
	private const CLOSERS        = array( '<!--' => '-->', '<script' => '</script', '<style' => '</style' );

	/** Where the markup that is still open begins, or how far the text has been read. */
	private int $offset = 0;

	/**
	 * Each tag, block comment and shortcode with attributes. A script or a style includes its code.
	 *
	 * @return array<array{string, int}>|null Each piece with its offset. Null where PCRE reaches one of its limits.
	 */
	public static function pieces( string $html ): ?array {
		return false === preg_match_all( self::PIECE, $html, $found, PREG_OFFSET_CAPTURE ) ? null : $found[0];
	}

	/** @return string[] The tags, scripts and styles that a browser acts on, closed or not. */
	public static function active_pieces( string $html ): array {
		return preg_match_all( self::ACTIVE, $html, $found ) ? $found[0] : array();
	}

	public static function is_comment( string $piece ): bool {
		return 0 === strncmp( $piece, '<!--', 4 );
	}

	/** Where the code in a script, a style or a block's opening comment begins. Null for other markup. */
	public static function code_offset( string $piece ): ?int {
		return preg_match( '/^(?:<!--\s*wp:|' . self::CODE_ELEMENT . '[^>]*>)/i', $piece, $opener ) ? strlen( $opener[0] ) : null;
	}

	/** @return array<array{string, string, string, int}> The name, quote and value of each attribute of a tag or a shortcode, and the value's offset. */
	public static function attributes( string $tag ): array {
		preg_match_all( '/([\w:@.-]++)\s*+=\s*+(?|(")([^"]*+)"|(\')([^\']*+)\'|()([^\s>\]]++))/', $tag, $found, PREG_OFFSET_CAPTURE | PREG_SET_ORDER );
		return array_map( static fn( array $one ): array => array( $one[1][0], $one[2][0], ...$one[3] ), $found );
	}

	/** @return array{string, string, string}|null The name, quote and value so far of the attribute that an unfinished tag or shortcode ends in. */
	public static function open_attribute( string $open ): ?array {
		if ( ! preg_match( self::OPEN_ATTRIBUTE, $open, $found ) ) {
			return null;
		}
		$name = preg_match( '/[\w:-]+(?=\s*$)/D', substr( $found[1], -80 ), $word ) ? strtolower( $word[0] ) : '';
		return array( $name, $found[2], $found[3] );
	}

	/** The unfinished piece that the text ends in; empty in prose. Each call's text must begin with the last call's. */
	public function open_piece( string $html ): string {
		while ( preg_match( self::OPENER, $html, $found, PREG_OFFSET_CAPTURE, $this->offset ) ) {
			list( $opener, $start ) = $found[0];

			$end          = self::end_of_piece( $html, strtolower( $opener ), $start );
			$this->offset = $end ?? $start;
			if ( null === $end ) {
				$open = substr( $html, $start );
				// A bracket that is prose so far may still become a shortcode, so the next call reads it again.
				$is_prose = '[' === $open[0] && ! strpos( $open, '=' ) && ! shortcode_exists( strtok( $open, '[ ' ) );
				return $is_prose ? '' : $open;
			}
		}
		// The last bytes may be the start of <!--.
		$this->offset = max( $this->offset, strlen( $html ) - 3 );
		return '';
	}

	/** Null where the text ends first. */
	private static function end_of_piece( string $html, string $opener, int $start ): ?int {
		if ( '[' === $opener[0] ) {
			$end = $start + 1 + strcspn( $html, '[]<', $start + 1 );
			return $end < strlen( $html ) ? $end : null;
		}
		if ( isset( self::CLOSERS[ $opener ] ) ) {
			return stripos( $html, self::CLOSERS[ $opener ], $start ) ?: null;
		}
		return preg_match( self::REST_OF_TAG, $html, $tag, 0, $start ) ? $start + strlen( $tag[0] ) : null;
	}
}
