<?php
declare( strict_types=1 );

namespace RespiraTui\Templates;

use RespiraTui\Schema\Schema;
use RespiraTui\Support\Html;
use RespiraTui\Support\Limits;
use RespiraTui\Support\Markup;
use RespiraTui\Support\Refusal;

/** What the filters for text do with HTML: they change its words and keep its markup, or refuse. */
final class MarkupFilters {
	/** A bare address may be an embed, so it is not among the words. */
	private const BETWEEN_WORDS = '~<!--.*?(?:-->|$)|https?://[^\s<]++|\[/?([\w-]++)[^][<]*+\]~sD';
	private const ADDRESS       = '~^(?:(?:https?:)?//|/\w|mailto:|tel:)\S*$~D';

	public static function has_markup( Value $value ): bool {
		$text = $value->text();
		return ( $value->is_html() || $value->raw ) && ( preg_match( '~<[a-z/!]~i', $text ) || Html::escape_shortcodes( $text ) !== $text );
	}

	/** For a filter that cuts text, which would leave tags and blocks open. */
	public static function refuse_to_cut( string $filter, Value $value ): void {
		if ( $value->is_html() && self::has_markup( $value ) ) {
			$hint = "To drop it, write | text | $filter. To change words and keep it, use | replace: \"old\", \"new\".";
			throw new Refusal( 'invalid_filter', "The filter \"$filter\" would drop this value's markup.", 400, $hint, compact( 'filter' ) );
		}
	}

	/** @param callable(string): string $change Gets each run of words as a reader sees it. */
	public static function on_words( Value $value, callable $change ): Value {
		$html   = $value->text();
		$pieces = Markup::pieces( $html );
		if ( null === $pieces ) {
			throw new Refusal( 'invalid_filter', 'This markup is too intricate for a filter to read.' );
		}
		$changed = '';
		$at      = 0;
		foreach ( array_merge( $pieces, array( array( '', strlen( $html ) ) ) ) as list( $piece, $offset ) ) {
			$changed .= self::between_tags( substr( $html, $at, $offset - $at ), $change ) . $piece;
			$at       = $offset + strlen( $piece );
			Limits::enforce( 'text_bytes', strlen( $changed ), 'The text that a template makes' );
		}
		return new Value( $changed, Schema::text( '', Schema::HTML ) );
	}

	/** In HTML, words are replaced in what a reader sees, and an address wherever it stands. After | raw, anything is. */
	public static function replace( Value $value, Value $find, Value $replacement ): Value {
		$old = $value->raw ? $find->text() : $find->plain_text();
		$new = $value->raw ? $replacement->text() : $replacement->plain_text();
		if ( '' === $old ) {
			throw new Refusal( 'invalid_filter', 'The filter "replace" has nothing to find.', 400, 'Write | replace: "old", "new"' );
		}
		$swap = static function ( string $text, array $pairs ): string {
			foreach ( $pairs as $from => $to ) {
				Limits::enforce( 'text_bytes', substr_count( $text, (string) $from ) * strlen( $to ), 'The text that a template makes' );
			}
			return strtr( $text, $pairs );
		};
		if ( $value->raw || ! $value->is_html() ) {
			$replaced      = new Value( $swap( $value->text(), array( $old => $new ) ), Schema::text() );
			$replaced->raw = $value->raw;
			return $replaced;
		}
		if ( preg_match( '~<[a-z/!]~i', $old ) || preg_match( '~<[a-z/!]~i', $replacement->text() ) ) {
			throw new Refusal( 'invalid_filter', 'In HTML, the filter "replace" changes words, not tags.', 400, 'To change tags, write | raw | replace.' );
		}
		if ( ! preg_match( self::ADDRESS, $old ) ) {
			self::refuse_split( $value, $old );
			return self::on_words( $value, static fn( string $words ): string => $swap( $words, array( $old => $new ) ) );
		}
		if ( preg_match( '/^([^\/?#]*)(:|&#|&\w+;)/', $new, $scheme ) && ! in_array( strtolower( $scheme[1] ), wp_allowed_protocols(), true ) ) {
			throw new Refusal( 'respira_unsafe_url', 'The filter "replace" would put something unsafe in the place of an address.' );
		}
		$new   = preg_replace_callback( '/[\s"\'<>\\\\[\]]/', static fn( array $found ): string => rawurlencode( $found[0] ), $new );
		$pairs = array();
		// As a block's settings and an attribute spell it.
		foreach ( array( array( '/' => '\/' ), array( '&' => '\u0026', '--' => '\u002d\u002d' ), array( '&' => '&amp;' ), array() ) as $spelling ) {
			$pairs[ strtr( $old, $spelling ) ] = strtr( $new, $spelling );
		}
		return new Value( $swap( $value->text(), $pairs ), Schema::text( '', Schema::HTML ) );
	}

	/** Words that a tag splits cannot be replaced with their markup kept, and must not be left out unsaid. */
	private static function refuse_split( Value $value, string $words ): void {
		$count = static function ( string $html ) use ( $words ): int {
			$found = 0;
			$tally = static function ( string $text ) use ( $words, &$found ): string {
				$found += substr_count( $text, $words );
				return $text;
			};
			self::on_words( new Value( $html, Schema::text() ), $tally );
			return $found;
		};
		if ( $count( (string) preg_replace( '/' . Markup::INLINE_TAG . '/i', '', $value->text() ) ) > $count( $value->text() ) ) {
			$hint = 'Replace the words on each side of the tag, or the source with | raw | replace.';
			throw new Refusal( 'invalid_filter', 'The filter "replace" cannot change words that a tag splits, as in <b>Big</b> sale.', 400, $hint );
		}
	}

	private static function between_tags( string $html, callable $change ): string {
		preg_match_all( self::BETWEEN_WORDS, $html, $found, PREG_SET_ORDER | PREG_OFFSET_CAPTURE );
		$changed = '';
		$at      = 0;
		foreach ( $found as $match ) {
			list( $kept, $offset ) = $match[0];
			if ( ! isset( $match[1] ) || Html::escape_shortcodes( $kept ) !== $kept ) {
				$changed .= self::words( substr( $html, $at, $offset - $at ), $change ) . $kept;
				$at       = $offset + strlen( $kept );
			}
		}
		return $changed . self::words( substr( $html, $at ), $change );
	}

	private static function words( string $html, callable $change ): string {
		$old = html_entity_decode( $html, ENT_QUOTES | ENT_HTML5, 'UTF-8' );
		$new = $change( $old );
		return $new === $old ? $html : str_replace( "\u{a0}", '&nbsp;', Html::escape( $new ) );
	}
}
