<?php
declare( strict_types=1 );

namespace RespiraTui\Templates;

use RespiraTui\Support\Html;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;

/** Places text in HTML so that it shows as typed, wherever it lands: prose, an attribute, a shortcode, a block's JSON or a script. */
final class HtmlPlacement {
	private const QUOTED   = Html::PROSE + array( '"' => '&quot;', "'" => '&#039;', '\\' => '&#092;' );
	private const UNQUOTED = self::QUOTED + array( ' ' => '&#032;', "\t" => '&#009;', "\n" => '&#010;', "\r" => '&#013;', "\f" => '&#012;', '=' => '&#061;' );
	private const URL_NAME = '/(^|[:_-]|(?-i:(?<=[a-z])(?=[A-Z])))(href|src|srcset|url|link|action|formaction|poster|cite|data|background)$/i';

	private const CLOSERS     = array( '<!--' => '-->', '<script' => '</script', '<style' => '</style' );
	/** A > inside a quoted attribute does not end the tag. */
	private const REST_OF_TAG = '/\G(?:[^>=]++|=\s*+(?:"[^"]*+"|\'[^\']*+\'|(?!["\'])))*+>/';

	/** Where the markup that is still open begins, or how far the text has been read. */
	private int $at = 0;

	/** What to append to $before. Calls on one instance must see one growing text. */
	public function place( Value $value, string $before, string $after ): string {
		if ( $value->raw || $value->is_unknown() ) {
			return $value->text();
		}
		$open = $this->open_markup( $before );
		if ( '' === $open ) {
			return $value->is_html() ? $value->text() : self::in_prose( $value->text(), $before );
		}
		if ( '[' === $open[0] ) {
			return self::in_attribute( $value->plain_text(), $open, $after );
		}
		if ( preg_match( '/^<!--\s*wp:|^<script\b[^>]*>/i', $open, $opener ) ) {
			return self::in_code( $value, substr( $open, strlen( $opener[0] ) ), $after );
		}
		if ( 0 === strncmp( $open, '<!--', 4 ) ) {
			return strtr( $value->plain_text(), Html::PROSE + array( '-' => '&#045;', ':' => '&#058;' ) );
		}
		if ( preg_match( '/^<style\b[^>]*>/i', $open ) ) {
			return self::in_css( $value->plain_text(), $open );
		}
		return self::in_attribute( $value->plain_text(), $open, $after );
	}

	/** The comment, tag, script, style or shortcode that the text ends inside; empty in prose. */
	private function open_markup( string $html ): string {
		while ( preg_match( '/<!--|<(?:script|style)\b|<\/?[a-z]|\[[\w-]/i', $html, $found, PREG_OFFSET_CAPTURE, $this->at ) ) {
			list( $opener, $start ) = $found[0];

			$end      = self::end_of_markup( $html, strtolower( $opener ), $start );
			$this->at = $end ?? $start;
			if ( null === $end ) {
				$open = substr( $html, $start );
				// A bracket that is prose so far may yet turn out to open a shortcode, so it is read again next time.
				$is_prose = '[' === $open[0] && ! strpos( $open, '=' ) && ! shortcode_exists( strtok( $open, '[ ' ) );
				return $is_prose ? '' : $open;
			}
		}
		$this->at = max( $this->at, strlen( $html ) - 3 );
		return '';
	}

	/** Null where the text ends first. */
	private static function end_of_markup( string $html, string $opener, int $start ): ?int {
		if ( '[' === $opener[0] ) {
			$end = $start + 1 + strcspn( $html, '[]<', $start + 1 );
			return $end < strlen( $html ) ? $end : null;
		}
		if ( isset( self::CLOSERS[ $opener ] ) ) {
			return stripos( $html, self::CLOSERS[ $opener ], $start ) ?: null;
		}
		return preg_match( self::REST_OF_TAG, $html, $tag, 0, $start ) ? $start + strlen( $tag[0] ) : null;
	}

	private static function in_prose( string $text, string $before ): string {
		// Right after an opening bracket or an ampersand, a word would become a tag, a shortcode or an entity.
		if ( preg_match( '/(<[\/!]?|&#?\w*|\[\/?[\w-]*)$/D', substr( $before, -40 ) ) && preg_match( '/^[\w\/!?#;-]/', $text ) ) {
			return sprintf( '&#%03d;', ord( $text[0] ) ) . Html::escape( substr( $text, 1 ) );
		}
		return Html::escape( $text );
	}

	private static function in_attribute( string $text, string $open, string $after ): string {
		$closed = '(?:[^=]++|=\s*+(?:"[^"]*+"|\'[^\']*+\'|[^\s"\']++\s))*+';
		if ( ! preg_match( "/^($closed)=\\s*+([\"']?)(.*)$/sD", $open, $found ) ) {
			if ( '[' === $open[0] || preg_match( '/^\d*$/D', $text ) ) {
				return strtr( $text, self::UNQUOTED );
			}
			throw new Refusal( 'respira_unsafe_html', 'A template stands where a tag or an attribute is named.', 400, 'Put it inside quotes, or add | raw.' );
		}
		list( , $head, $quote, $so_far ) = $found;

		$name = preg_match( '/[\w:-]+(?=\s*$)/D', substr( $head, -80 ), $word ) ? strtolower( $word[0] ) : '';
		self::refuse_unsafe_url( $name, Html::to_text( $so_far ), $text, $after );
		if ( 'style' === $name ) {
			$text = self::in_css( $text, $so_far );
		} elseif ( 'srcdoc' === $name ) {
			$text = strtr( $text, self::UNQUOTED );
		} elseif ( '<' === $open[0] && 0 === strncmp( $name, 'on', 2 ) ) {
			$text = self::in_code( new Value( $text ), Html::to_text( $so_far ), '' );
		}
		// An empty value without quotes would swallow the next attribute.
		if ( '' === $quote . $so_far . $text && preg_match( '/^\s/', $after ) ) {
			return '""';
		}
		return strtr( $text, $quote ? self::QUOTED : self::UNQUOTED );
	}

	/** In JSON or JavaScript: a string's contents inside quotes, a whole value outside them. */
	private static function in_code( Value $value, string $code, string $after ): string {
		$closed = '(?:[^"\'`]++|"(?:[^"\\\\]++|\\\\.)*+"|\'(?:[^\'\\\\]++|\\\\.)*+\'|`[^`]*+`)*+';
		$flags  = JSON_HEX_TAG | JSON_HEX_AMP | JSON_HEX_QUOT | JSON_HEX_APOS;
		$inert  = static fn( string $json ): string => strtr(
			$json,
			array( '\\\\' => '\u005c', '--' => '\u002d\u002d', '[' => '\u005b', ']' => '\u005d', '`' => '\u0060', '${' => '\u0024{' )
		);
		if ( ! preg_match( "/^($closed)[\"'`](.*)$/sD", $code, $found ) ) {
			$json = Json::readable( $value->is_html() ? $value->plain_text() : $value->data, $flags );
			return preg_replace_callback( '/"[^"]*+"/', static fn( array $string ): string => $inert( $string[0] ), $json );
		}
		$name = preg_match( '/(\w+)"\s*:\s*$/D', substr( $found[1], -80 ), $key ) ? $key[1] : '';
		self::refuse_unsafe_url( $name, $found[2], $value->plain_text(), $after );
		return $inert( substr( Json::readable( $value->plain_text(), $flags ), 1, -1 ) );
	}

	private static function in_css( string $text, string $before ): string {
		$special = preg_match( '/url\([^)]*$/iD', $before ) ? '/[;{}<>"\'\\\\[\]()\s]/' : '/[;{}<>"\'\\\\[\]]/';
		return preg_replace_callback( $special, static fn( array $found ): string => sprintf( '\\%x ', ord( $found[0] ) ), $text );
	}

	private static function refuse_unsafe_url( string $name, string $before, string $text, string $after ): void {
		if ( '' === $text || ! preg_match( self::URL_NAME, $name ) ) {
			return;
		}
		// Browsers ignore spaces and control codes in a scheme.
		$url = preg_replace( '/[\x00-\x20]/', '', $before . $text . substr( $after, 0, strcspn( $after, '"\' >' ) ) );
		if ( preg_match( '/^([a-z][a-z0-9+.-]*):/i', $url, $scheme ) && ! in_array( strtolower( $scheme[1] ), wp_allowed_protocols(), true ) ) {
			throw new Refusal( 'respira_unsafe_url', "A template would put an unsafe \"$scheme[1]:\" address into $name." );
		}
	}
}
