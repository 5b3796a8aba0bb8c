<?php
declare( strict_types=1 );

namespace RespiraTui\Support;

/** Converts between text and HTML. */
final class Html {
	// Brackets get a leading zero, because do_shortcode turns &#91; back into a bracket.
	public const PROSE = array( '&' => '&amp;', '<' => '&lt;', '>' => '&gt;', '[' => '&#091;', ']' => '&#093;' );

	public static function escape( string $text ): string {
		return strtr( $text, self::PROSE );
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
