<?php
declare( strict_types=1 );

namespace RespiraTui\Support;

/** Converts between text and HTML. */
final class Html {
	// Brackets get a leading zero, because do_shortcode turns &#91; back into a bracket.
	public const PROSE = array( '&' => '&amp;', '<' => '&lt;', '>' => '&gt;', '[' => '&#091;', ']' => '&#093;' );

	public static function escape( string $text ): string {
		$html = self::escape_shortcodes( strtr( $text, array( '&' => '&amp;', '<' => '&lt;', '>' => '&gt;' ) ) );
		// At the end, whatever follows could finish a shortcode's name.
		return preg_replace( '~\[(?=/?[\w-]*+$)~D', self::PROSE['['], $html );
	}

	/**
	 * Other brackets stay, so that a search finds [Beta]. Some plugins register their shortcodes only for page views, so what is written
	 * like one counts too: a closing tag, a name with attributes, or a lowercase name with _ in it.
	 */
	public static function escape_shortcodes( string $text ): string {
		$escape = static function ( array $found ): string {
			$word         = preg_replace( '/[^\w-].*/s', '', $found[2] );
			$is_shortcode = '' !== $found[1] || isset( $found[3] ) || shortcode_exists( $found[2] ) || shortcode_exists( $word )
				|| preg_match( '/^[a-z][a-z\d]*_[a-z\d_]*$/D', $found[2] );
			return $is_shortcode ? self::PROSE['['] . substr( $found[0], 1 ) : $found[0];
		};
		return false === strpos( $text, '[' ) ? $text : preg_replace_callback( '~\[(/?)([^<>&/[\]\x00-\x20=]++)(\s++[\w-]++=)?~', $escape, $text );
	}

	/** For a title or caption that a person has typed: its tags stay, and any other < shows as typed, as in "Size <M>", "a<b" or "<3". */
	public static function escape_stray_tags( string $html ): string {
		$escape = static function ( array $found ) use ( $html ): string {
			$name     = strtolower( $found[1] ?? '' );
			$is_known = '' !== $name && isset( wp_kses_allowed_html( 'post' )[ $name ] ) && preg_match( '~=|^[\s/]*$~D', $found[2] );
			return $is_known || ( '' !== $name && false !== stripos( $html, "</$name>" ) ) ? '<' : '&lt;';
		};
		return preg_replace_callback( '~<(?=/?([a-z][a-z\d-]*+)([^<>]*+)>)|<(?!!--.*?-->)~is', $escape, $html );
	}

	/** For a term's name, which WordPress stores escaped, and strips of what looks like a tag. */
	public static function escape_name( string $text ): string {
		return htmlspecialchars( $text, ENT_NOQUOTES );
	}

	public static function to_text( string $html ): string {
		return html_entity_decode( false === strpos( $html, '<' ) ? $html : wp_strip_all_tags( $html ), ENT_QUOTES | ENT_HTML5, 'UTF-8' );
	}

	/** Drops the quotes, spaces and entities that kses rewrites, so that a comparison shows only what kses removes. */
	public static function normalize( string $html ): string {
		return preg_replace( '/[\s"\'\/;]+/', '', html_entity_decode( $html, ENT_QUOTES | ENT_HTML5 ) );
	}
}
