<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Replace;

use RespiraTui\Support\Html;
use RespiraTui\Support\Json;
use RespiraTui\Support\Markup;

/** Edits to the text, attribute values and block attributes of HTML. The names of tags, attributes and blocks stay. */
final class HtmlText {
	private string $html;
	private Replacer $replacer;
	private Phrase $phrase;

	public function __construct( string $html, Replacer $replacer ) {
		$this->html     = $html;
		$this->replacer = $replacer;
		$this->phrase   = $replacer->phrase;
	}

	/** Whether a change adds or alters markup that WordPress strips for a user without unfiltered_html. */
	public static function gains_unfiltered( string $old, string $new ): bool {
		foreach ( array_diff( Markup::active_pieces( $new ), Markup::active_pieces( $old ) ) as $piece ) {
			if ( Html::normalize( wp_kses_post( $piece ) ) !== Html::normalize( $piece ) ) {
				return true;
			}
		}
		return false;
	}

	public function edits(): array {
		$pieces = Markup::pieces( $this->html );
		if ( null === $pieces ) {
			return $this->replacer->leave( $this->html, 'its HTML is too complex to parse' );
		}
		return $this->phrase->is_markup ? $this->markup_edits( $pieces ) : $this->text_edits( $pieces );
	}

	/** A search for markup may span anything, but inside a block's attributes it is still JSON. */
	private function markup_edits( array $pieces ): array {
		$edits = array();
		$spans = array();
		foreach ( $this->phrase->matches( $this->html ) as list( $matched, $offset ) ) {
			$edits[] = $this->replacer->edit( $this->html, $offset, $matched, $this->phrase->replace );
			$spans[] = array( $offset, $offset + strlen( $matched ) );
		}
		foreach ( $pieces as list( $piece, $start ) ) {
			$overlaps = static fn( array $span ): bool => $span[0] < $start + strlen( $piece ) && $span[1] > $start;
			if ( Markup::is_comment( $piece ) && $this->phrase->may_be_in( $piece ) && ! array_filter( $spans, $overlaps ) ) {
				array_push( $edits, ...$this->in_block( $piece, $start ) );
			}
		}
		sort( $edits );
		return $edits;
	}

	private function text_edits( array $pieces ): array {
		$edits = array();
		$line  = array();
		$at    = 0;
		foreach ( array( ...$pieces, array( '', strlen( $this->html ) ) ) as list( $piece, $start ) ) {
			$line[] = substr( $this->html, $at, $start - $at );
			if ( $this->phrase->may_be_in( end( $line ) ) ) {
				array_push( $edits, ...$this->replacer->in_text( $this->html, $at, $start - $at, 'prose', Role::PROSE ) );
			}
			array_push( $edits, ...$this->in_markup( $piece, $start ) );
			$at = $start + strlen( $piece );
			if ( preg_match( '/^<br\b/i', $piece ) ) {
				$line[] = ' ';
			} elseif ( ! preg_match( '/^' . Markup::INLINE_TAG . '/i', $piece ) ) {
				$this->note_split_match( $line );
				$line = array();
			}
		}
		return $edits;
	}

	/**
	 * Nothing tells which words of a replacement should be bold or linked, so such a match is left.
	 *
	 * @param string[] $line The texts between the tags of one line.
	 */
	private function note_split_match( array $line ): void {
		$joined = implode( '', $line );
		$end    = 0;
		$next   = 0;
		foreach ( count( $line ) > 1 && $this->phrase->may_be_in( $joined ) ? $this->phrase->matches( $joined ) : array() as list( $matched, $offset ) ) {
			while ( $end <= $offset ) {
				$end += strlen( $line[ $next++ ] );
			}
			if ( $end < $offset + strlen( $matched ) ) {
				$this->replacer->skip( Leftovers::SPLIT );
			}
		}
	}

	private function in_markup( string $piece, int $start ): array {
		if ( '' === $piece || ! $this->phrase->may_be_in( $piece ) ) {
			return array();
		}
		if ( Markup::is_comment( $piece ) ) {
			return $this->in_block( $piece, $start );
		}
		if ( '[' === $piece[0] && false !== strpos( $this->phrase->find, '[' ) ) {
			return $this->replacer->in_text( $this->html, $start, strlen( $piece ), 'plain', Role::CODE );
		}
		$code  = Markup::code_offset( $piece ) ?? strlen( $piece );
		$edits = array();
		foreach ( Markup::attributes( substr( $piece, 0, $code ) ) as list( $name, $quote, $value, $offset ) ) {
			if ( $this->phrase->may_be_in( $value ) ) {
				$role = '[' === $piece[0] ? Role::of_value( array( $name ), $value ) : Role::of_attribute( $piece, $name, $value );
				$role = Role::SETTING === $role ? Role::CODE : $role;
				array_push( $edits, ...$this->replacer->in_text( $this->html, $start + $offset, strlen( $value ), $quote ? 'quoted' : 'bare', $role ) );
			}
		}
		$place = 0 === stripos( $piece, '<style' ) ? 'style' : 'script';
		return array_merge( $edits, $this->in_code( (string) substr( $piece, $code ), $start + $code, $place ) );
	}

	private function in_block( string $comment, int $start ): array {
		if ( ! preg_match( '/\{.*".*\}/s', $comment, $found, PREG_OFFSET_CAPTURE ) ) {
			return array();
		}
		list( $json, $offset ) = $found[0];
		if ( ! JsonText::is_one( $json ) ) {
			return $this->replacer->leave( $json, 'a block\'s attributes are broken' );
		}
		// The block editor's escapes. WordPress's own function mistakes a final backslash for the start of \".
		$escapes = array( '\\\\' => '\u005c', '--' => '\u002d\u002d', '<' => '\u003c', '>' => '\u003e', '&' => '\u0026', '\"' => '\u0022' );
		$encode  = static fn( string $text ): string => strtr( substr( Json::readable( $text ), 1, -1 ), $escapes );
		return Replacer::shift( JsonText::edits( $json, $this->replacer, $encode, array( '' ), true ), $start + $offset );
	}

	private function in_code( string $code, int $start, string $place ): array {
		if ( ! JsonText::is_one( $code ) ) {
			return '' === $code ? array() : $this->replacer->in_text( $this->html, $start, strlen( $code ), $place, Role::CODE );
		}
		$like   = JsonText::encoder_like( $code );
		$encode = static fn( string $text ): string => str_replace( '<', '\u003c', $like( $text ) );
		return Replacer::shift( JsonText::edits( $code, $this->replacer, $encode, array( '' ), true ), $start );
	}
}
