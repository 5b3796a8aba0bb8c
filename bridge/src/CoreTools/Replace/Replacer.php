<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Replace;

use RespiraTui\Model\Integrations;
use RespiraTui\Schema\Secrets;
use RespiraTui\Support\Refusal;

/**
 * Replaces a phrase in a stored value of any depth: HTML in JSON in serialized PHP, and so on. Each layer gives
 * edits, [offset, length, new text], in its own bytes, and nothing is decoded and encoded whole.
 */
final class Replacer {
	private const CONTEXT_BYTES = 60;
	private const SHORT_BYTES   = 1000;
	private const MAX_PASSAGES  = 20;

	public Phrase $phrase;
	/** How many places the last value changed in. */
	public int $count = 0;
	/** Why a match in the last value was left, if one was. */
	public string $skip_reason = '';

	/** @var string[] The keys whose values are skipped, in a page builder's data. */
	private array $structural_keys = array();
	private bool $may_write_html;
	/** @var array<array{string, string}> */
	private array $passages = array();

	public function __construct( Phrase $phrase ) {
		$this->phrase         = $phrase;
		$this->may_write_html = current_user_can( 'unfiltered_html' );
	}

	public function rewrite( string $text, Cell $cell ): string {
		$this->count           = 0;
		$this->skip_reason     = '';
		$this->passages        = array();
		$this->structural_keys = Integrations::data()->builders[ $cell->name ]->structural_keys ?? array();
		return self::apply( $text, $this->edits( $text, $cell->name, $cell->is_html ) );
	}

	/** @return array{string, string} The last value's changed passages, before and after. */
	public function passages(): array {
		return array( implode( "\n", array_column( $this->passages, 0 ) ), implode( "\n", array_column( $this->passages, 1 ) ) );
	}

	/** @param string $name The key that holds the text. */
	public function edits( string $text, string $name, bool $is_html = false ): array {
		if ( ! $this->phrase->may_be_in( $text ) || in_array( $name, $this->structural_keys, true ) ) {
			return array();
		}
		if ( Secrets::is_secret_name( $name ) ) {
			return $this->leave( $text, 'it may be a password or a key' );
		}
		if ( ! $is_html && is_serialized( $text ) ) {
			return ( new SerializedText( $text, $this ) )->edits();
		}
		if ( JsonText::is_one( $text ) ) {
			return JsonText::edits( $text, $this, JsonText::encoder_like( $text ) );
		}
		$is_html = $is_html || preg_match( '/<!-- wp:|<\/?[a-z][\w-]*[\s\/>]/i', $text );
		$edits   = $is_html ? ( new HtmlText( $text, $this ) )->edits() : $this->plain_edits( $text );
		if ( $edits && ! $this->may_write_html && HtmlText::gains_unfiltered( $text, self::apply( $text, $edits ) ) ) {
			throw Refusal::forbidden( 'make a replacement that changes or adds scripts, frames or other unfiltered HTML' );
		}
		return $edits;
	}

	/** One replacement, which is counted and kept for the preview. */
	public function edit( string $text, int $offset, string $matched, string $place ): array {
		$edit = array( $offset, strlen( $matched ), $this->phrase->replacement( $matched, $place ) );
		++$this->count;
		if ( count( $this->passages ) < self::MAX_PASSAGES ) {
			$context = strlen( $text ) <= self::SHORT_BYTES && 1 === count( $this->phrase->matches( $text ) ) ? self::SHORT_BYTES : self::CONTEXT_BYTES;
			$start   = max( 0, $offset - $context );
			$end     = $offset + $edit[1];
			$head    = ( $start ? '…' : '' ) . ltrim( substr( $text, $start, $offset - $start ), "\x80..\xbf" );
			$tail    = substr( $text, $end, $context );
			// Neither cut may fall inside a character.
			$tail = $end + $context < strlen( $text ) ? rtrim( $tail, "\x80..\xff" ) . '…' : $tail;

			$this->passages[] = array( $head . $matched . $tail, $head . $edit[2] . $tail );
		}
		return $edit;
	}

	/** Makes no edits, and records the reason if the text has a match. */
	public function leave( string $text, string $reason ): array {
		if ( $this->phrase->matches( $text ) ) {
			$this->skip_reason = $reason;
		}
		return array();
	}

	public static function shift( array $edits, int $by ): array {
		return array_map( static fn( array $edit ): array => array( $edit[0] + $by, $edit[1], $edit[2] ), $edits );
	}

	private function plain_edits( string $text ): array {
		return array_map( fn( array $match ): array => $this->edit( $text, $match[1], $match[0], 'plain' ), $this->phrase->matches( $text ) );
	}

	/** @param array[] $edits In order. */
	private static function apply( string $text, array $edits ): string {
		$new = '';
		$at  = 0;
		foreach ( $edits as list( $offset, $length, $replacement ) ) {
			$new .= substr( $text, $at, $offset - $at ) . $replacement;
			$at   = $offset + $length;
		}
		return $new . substr( $text, $at );
	}
}
