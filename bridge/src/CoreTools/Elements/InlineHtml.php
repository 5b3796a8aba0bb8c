<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements;

use RespiraTui\CoreTools\Elements\Blocks\BlockHtml;
use RespiraTui\Support\Html;
use RespiraTui\Support\Markup;
use RespiraTui\Support\Refusal;

/** The text of one element: words, with formatting and links. */
final class InlineHtml {
	private const PAIRED = 'a|abbr|b|bdo|cite|code|del|em|i|ins|kbd|mark|q|s|small|span|strong|sub|sup|time|u';
	private const SINGLE = 'br|img|wbr';

	/** Escapes what is not markup. Refuses markup that would break the element around it. */
	public static function clean( string $html, bool $keeps_lines = false ): string {
		$html  = str_replace( array( "\r\n", "\r" ), "\n", $html );
		$html  = $keeps_lines ? $html : preg_replace( '~^<p>((?:(?!</?p>).)*+)</p>$~sD', '$1', trim( $html ) ) ?? $html;
		$clean = '';
		$at    = 0;
		$open  = array();
		foreach ( Markup::pieces( $html ) ?? array() as list( $piece, $offset ) ) {
			if ( '<' === $piece[0] ) {
				self::follow( $piece, $open );
			}
			$clean .= self::prose( substr( $html, $at, $offset - $at ), $keeps_lines ) . $piece;
			$at     = $offset + strlen( $piece );
		}
		if ( $open ) {
			throw self::refusal( 'The text never closes its <' . end( $open ) . '>.' );
		}
		return $clean . self::prose( substr( $html, $at ), $keeps_lines );
	}

	public static function is_inline( string $html ): bool {
		return ! preg_match( '~<(?!(?:' . self::PAIRED . '|' . self::SINGLE . ')[\s/>])[a-z][a-z0-9-]*[\s/>]|<!--~i', $html );
	}

	/** Plain words keep the formatting or the link that was around all of the old ones. */
	public static function in_place_of( string $old, string $new ): string {
		$wrapped = '~^\s*((?:<(?:' . self::PAIRED . ')\b[^<>]*>)+)(?:[^<]|<br ?/?>)++((?:</\w+>)+)\s*$~iD';
		$is_bare = '' !== $new && ! preg_match( '/<(?!br>)/', $new );
		return $is_bare && preg_match( $wrapped, $old, $around ) ? $around[1] . $new . $around[2] : $new;
	}

	/** Each link of the old text that the new one lacks goes back around the same words, where those stand there once, outside any link. */
	public static function with_links_of( string $old, string $new ): string {
		preg_match_all( '~(<a\s[^<>]*>)(.*?)</a>~is', $old, $links, PREG_SET_ORDER );
		$given = self::links( $new );
		foreach ( count( $given ) < count( $links ) ? $links : array() as list( , $tag, $inner ) ) {
			$words = Element::words( $inner );
			// A footnote's number could be any number, and a link around all of the text stays around all of it.
			if ( ! preg_match( '/\pL/u', $words ) || Element::words( $old ) === $words || array_intersect( self::links( $tag ), $given ) ) {
				continue;
			}
			$spellings = preg_quote( $words, '~' ) . '|' . preg_quote( Html::escape( $words ), '~' );
			$pattern   = "~(?:<a\\s.*?</a>|</?[a-z][^<>]*>)(*SKIP)(*FAIL)|(?<![\\pL\\pN&])(?:$spellings)(?![\\pL\\pN])~isu";
			$linked    = preg_replace_callback( $pattern, static fn( array $found ): string => "$tag$found[0]</a>", $new, -1, $count );
			$new       = 1 === $count ? $linked : $new;
		}
		return $new;
	}

	/** The text with its one link changed or removed. Where it has none, all of it becomes the link. */
	public static function linked( Element $element, string $html, string $url ): string {
		if ( count( self::links( $html ) ) > 1 ) {
			throw Updates::unsupported( $element, 'url', 'it has several links', 'Give its whole text, with the links as HTML.' );
		}
		$text = new BlockHtml( self::links( $html ) ? $html : "<a>$html</a>" );
		if ( '' === $url && $text->range( 'a' ) ) {
			$text->unwrap( 'a' );
			return $text->html;
		}
		// The editor notes which post a link leads to.
		foreach ( array( 'href' => $url, 'data-type' => null, 'data-id' => null ) as $name => $value ) {
			$text->set( 'a', $name, $value );
		}
		return $text->html;
	}

	/** @return string[] */
	public static function links( string $html ): array {
		preg_match_all( '/<a\s[^>]*?(?<![\w-])href\s*=\s*(?|"([^"]*)"|\'([^\']*)\')/i', $html, $found );
		return array_map( array( Html::class, 'to_text' ), $found[1] );
	}

	/** @param string[] $open */
	private static function follow( string $tag, array &$open ): void {
		$is_known = preg_match( '~^<(/?)(?:(' . self::PAIRED . ')|' . self::SINGLE . ')(?:[\s/][^<]*)?>$~iD', $tag, $found );
		if ( ! $is_known ) {
			$name = Markup::is_comment( $tag ) ? 'a block' : '<' . strtok( $tag, "</> \t\n" ) . '>';
			throw self::refusal( "An element's text can hold formatting and links, but not $name." );
		}
		$name = strtolower( $found[2] ?? '' );
		if ( '' !== $name && '' === $found[1] ) {
			$open[] = $name;
		} elseif ( '' !== $found[1] && array_pop( $open ) !== $name ) {
			throw self::refusal( "The text has $tag where no such tag is open." );
		}
	}

	private static function prose( string $text, bool $keeps_lines ): string {
		$text = str_replace( '<', '&lt;', preg_replace( '/&(?!#?\w+;)/', '&amp;', $text ) );
		return $keeps_lines ? $text : str_replace( "\n", '<br>', $text );
	}

	private static function refusal( string $message ): Refusal {
		return new Refusal( 'respira_invalid_text', $message, 400, 'To show a < as text, write &lt;. To add elements, use respira_insert_element.' );
	}
}
