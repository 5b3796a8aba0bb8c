<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Replace;

use RespiraTui\Support\Html;
use RespiraTui\Support\Json;
use RespiraTui\Support\Markup;

/** Edits to the text, attribute values and block attributes of HTML. The names of tags, attributes and blocks stay. */
final class HtmlText {
	/** A match may not begin or end inside an entity, or inside a class by which the editor knows its own blocks. */
	private const UNSPLITTABLE = '/&#?\w+;|\bwp-(?:block|element|image)-[\w-]+/';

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
			$edits[] = $this->replacer->edit( $this->html, $offset, $matched, 'plain' );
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
		$at    = 0;
		foreach ( $pieces as list( $piece, $start ) ) {
			array_push( $edits, ...$this->in_text( substr( $this->html, $at, $start - $at ), $at, 'prose' ), ...$this->in_markup( $piece, $start ) );
			$at = $start + strlen( $piece );
		}
		return array_merge( $edits, $this->in_text( substr( $this->html, $at ), $at, 'prose' ) );
	}

	private function in_markup( string $piece, int $start ): array {
		if ( ! $this->phrase->may_be_in( $piece ) ) {
			return array();
		}
		if ( Markup::is_comment( $piece ) ) {
			return $this->in_block( $piece, $start );
		}
		if ( '[' === $piece[0] && false !== strpos( $this->phrase->find, '[' ) ) {
			return $this->in_text( $piece, $start, 'plain' );
		}
		$code  = Markup::code_offset( $piece ) ?? strlen( $piece );
		$edits = array();
		foreach ( Markup::attribute_values( substr( $piece, 0, $code ) ) as list( $value, $offset ) ) {
			array_push( $edits, ...$this->in_text( $value, $start + $offset, 'quoted' ) );
		}
		return array_merge( $edits, $this->in_code( substr( $piece, $code ), $start + $code ) );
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
		return Replacer::shift( JsonText::edits( $json, $this->replacer, $encode ), $start + $offset );
	}

	private function in_code( string $code, int $start ): array {
		if ( ! JsonText::is_one( $code ) ) {
			return $this->in_text( $code, $start, 'script' );
		}
		$like   = JsonText::encoder_like( $code );
		$encode = static fn( string $text ): string => str_replace( '<', '\u003c', $like( $text ) );
		return Replacer::shift( JsonText::edits( $code, $this->replacer, $encode ), $start );
	}

	private function in_text( string $text, int $start, string $place ): array {
		$matches = $this->phrase->may_be_in( $text ) ? $this->phrase->matches( $text ) : array();
		if ( ! $matches ) {
			return array();
		}
		preg_match_all( self::UNSPLITTABLE, $text, $units, PREG_OFFSET_CAPTURE );
		$inside = array();
		foreach ( $units[0] as list( $unit, $offset ) ) {
			$inside += array_fill( $offset + 1, strlen( $unit ) - 1, true );
		}
		$edits = array();
		foreach ( $matches as list( $matched, $offset ) ) {
			if ( ! isset( $inside[ $offset ] ) && ! isset( $inside[ $offset + strlen( $matched ) ] ) ) {
				$edits[] = $this->replacer->edit( $this->html, $start + $offset, $matched, $place );
			}
		}
		return $edits;
	}
}
