<?php
declare( strict_types=1 );

namespace RespiraTui\Templates;

use RespiraTui\Support\Html;
use RespiraTui\Support\Json;
use RespiraTui\Support\Markup;
use RespiraTui\Support\Refusal;

/** Places text in HTML so that it shows as typed, in any position: prose, an attribute, a shortcode, a block's JSON or a script. */
final class HtmlPlacement {
	private const QUOTED   = Html::PROSE + array( '"' => '&quot;', "'" => '&#039;', '\\' => '&#092;' );
	private const UNQUOTED = self::QUOTED + array( ' ' => '&#032;', "\t" => '&#009;', "\n" => '&#010;', "\r" => '&#013;', "\f" => '&#012;', '=' => '&#061;' );
	private const URL_NAME = '/(^|[:_-]|(?-i:(?<=[a-z])(?=[A-Z])))(href|src|srcset|url|link|action|formaction|poster|cite|data|background)$/i';

	private Markup $markup;

	public function __construct() {
		$this->markup = new Markup();
	}

	/** The escaped text to append to $before. Each call's $before must begin with the last call's. */
	public function place( Value $value, string $before, string $after ): string {
		if ( $value->raw || $value->is_unknown() ) {
			return $value->text();
		}
		$open = $this->markup->open_piece( $before );
		if ( '' === $open ) {
			return $value->is_html() ? $value->text() : self::in_prose( $value->text(), $before, $after );
		}
		$code = Markup::code_offset( $open );
		if ( null !== $code ) {
			$is_css = 0 === strncasecmp( $open, '<style', 6 );
			return $is_css ? self::in_css( $value->plain_text(), $open ) : self::in_code( $value, substr( $open, $code ), $after );
		}
		if ( Markup::is_comment( $open ) ) {
			return strtr( $value->plain_text(), Html::PROSE + array( '-' => '&#045;', ':' => '&#058;' ) );
		}
		return self::in_attribute( $value->plain_text(), $open, $after );
	}

	private static function in_prose( string $text, string $before, string $after ): string {
		$before = substr( $before, -40 );
		// Right after an opening bracket or an ampersand, a word would become a tag, a shortcode or an entity.
		$joins = preg_match( '/(<[\/!]?|&#?\w*)$/D', $before )
			|| ( preg_match( '/\[\/?[\w-]*$/D', $before, $open ) && self::starts_shortcode( $open[0] . $text . substr( $after, 0, 40 ) ) );
		$html  = Html::escape( $text );
		return $joins && preg_match( '/^[\w\/!?#;-]/', $text ) ? sprintf( '&#%03d;', ord( $text[0] ) ) . substr( $html, 1 ) : $html;
	}

	private static function starts_shortcode( string $text ): bool {
		return '[' !== Html::escape_shortcodes( $text )[0];
	}

	private static function in_attribute( string $text, string $open, string $after ): string {
		$attribute = Markup::open_attribute( $open );
		if ( ! $attribute ) {
			if ( '[' === $open[0] || preg_match( '/^\d*$/D', $text ) ) {
				return strtr( $text, self::UNQUOTED );
			}
			throw new Refusal( 'respira_unsafe_html', 'A template cannot be the name of a tag or an attribute.', 400, 'Put it inside quotes, or add | raw.' );
		}
		list( $name, $quote, $so_far ) = $attribute;

		self::refuse_unsafe_url( $name, Html::to_text( $so_far ), $text, $after );
		if ( 'style' === $name ) {
			$text = self::in_css( $text, $so_far );
		} elseif ( 'srcdoc' === $name ) {
			$text = strtr( $text, self::UNQUOTED );
		} elseif ( '<' === $open[0] && 0 === strncmp( $name, 'on', 2 ) ) {
			$text = self::in_code( new Value( $text ), Html::to_text( $so_far ), '' );
		}
		// An empty value without quotes would take the next attribute as its value.
		if ( '' === $quote . $so_far . $text && preg_match( '/^\s/', $after ) ) {
			return '""';
		}
		return strtr( $text, $quote ? self::QUOTED : self::UNQUOTED );
	}

	/** In JSON or JavaScript: a string's contents inside quotes, a whole value outside them. */
	private static function in_code( Value $value, string $code, string $after ): string {
		$closed = '(?:[^"\'`]++|"(?:[^"\\\\]++|\\\\.)*+"|\'(?:[^\'\\\\]++|\\\\.)*+\'|`[^`]*+`)*+';
		$flags  = JSON_HEX_TAG | JSON_HEX_AMP | JSON_HEX_QUOT | JSON_HEX_APOS;
		$escape = static fn( string $json ): string => strtr(
			$json,
			array( '\\\\' => '\u005c', '--' => '\u002d\u002d', '[' => '\u005b', ']' => '\u005d', '`' => '\u0060', '${' => '\u0024{' )
		);
		if ( ! preg_match( "/^($closed)[\"'`](.*)$/sD", $code, $found ) ) {
			$json = Json::readable( $value->is_html() ? $value->plain_text() : $value->data, $flags );
			return preg_replace_callback( '/"[^"]*+"/', static fn( array $string ): string => $escape( $string[0] ), $json );
		}
		$name = preg_match( '/(\w+)"\s*:\s*$/D', substr( $found[1], -80 ), $key ) ? $key[1] : '';
		self::refuse_unsafe_url( $name, $found[2], $value->plain_text(), $after );
		return $escape( substr( Json::readable( $value->plain_text(), $flags ), 1, -1 ) );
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
