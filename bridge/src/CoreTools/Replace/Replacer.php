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
	/** @var array<string, string> Why matches in the last value were left. */
	public array $skip_reasons = array();

	/** The role of all of the value, where its place settles that. */
	private ?string $role = null;
	/** @var string[] The keys whose values are skipped, in a page builder's data. */
	private array $structural_keys = array();
	private bool $has_tags         = false;
	private bool $may_write_html;
	/** @var array<array{string, string}> */
	private array $passages = array();

	public function __construct( Phrase $phrase ) {
		$this->phrase         = $phrase;
		$this->may_write_html = current_user_can( 'unfiltered_html' );
	}

	public function rewrite( string $text, Cell $cell ): string {
		$this->count           = 0;
		$this->skip_reasons    = array();
		$this->role            = $cell->role;
		$this->has_tags        = $cell->has_tags;
		$this->passages        = array();
		$this->structural_keys = Integrations::data()->builders[ $cell->name ]->structural_keys ?? array();

		$pairs = in_array( $cell->name, Integrations::data()->string_translations, true ) ? StringTranslations::rewrite( $text, $this ) : null;
		return $pairs ?? self::apply( $text, $this->edits( $text, array( $cell->name ), $cell->is_html ) );
	}

	/** One text inside the value, which is known to be for visitors. */
	public function rewrite_words( string $text, bool $is_html ): string {
		return self::apply( $text, $this->edits( $text, array( 'text' ), $is_html ) );
	}

	/** @return array{string, string} The last value's changed passages, before and after. */
	public function passages(): array {
		// Whoever approves a preview must see that there are more, and a proposal must go stale when their number moves.
		$more  = $this->count - count( $this->passages );
		$shown = $more > 0 ? array( ...$this->passages, array_fill( 0, 2, "… and $more more" ) ) : $this->passages;
		return array( implode( "\n", array_column( $shown, 0 ) ), implode( "\n", array_column( $shown, 1 ) ) );
	}

	/**
	 * @param string[] $path      The keys that lead to the text, outermost first.
	 * @param bool     $in_markup Whether it is part of a block's attributes, which must change along with the block's classes.
	 */
	public function edits( string $text, array $path, bool $is_html = false, bool $in_markup = false ): array {
		$name = (string) end( $path );
		if ( ! $this->phrase->may_be_in( $text ) || in_array( $name, $this->structural_keys, true ) ) {
			return array();
		}
		if ( Secrets::is_secret_name( $name ) ) {
			return $this->leave( $text, 'it may be a password or a key' );
		}
		if ( is_serialized( $text ) ) {
			return ( new SerializedText( $text, $this ) )->edits( $path );
		}
		if ( JsonText::is_one( $text ) ) {
			return JsonText::edits( $text, $this, JsonText::encoder_like( $text ), $path, $in_markup );
		}
		$role = $this->role ?? ( $is_html ? Role::PROSE : Role::of_value( $path, $text ) );
		// A field for free text may still hold a class or an address.
		$role = Role::PROSE === $this->role ? Role::of_value( $path, $text, true ) : $role;
		$role = $in_markup && Role::SETTING === $role ? Role::CODE : $role;

		$is_html = $is_html || in_array( $name, Integrations::data()->html_keys, true );
		if ( Role::PROSE === $role && ( $is_html || preg_match( '/<!-- wp:|<\/?[a-z][\w-]*[\s\/>]|\[[\w-]+\s[^\][]*=/i', $text ) ) ) {
			$edits = ( new HtmlText( $text, $this ) )->edits();
		} else {
			$edits = $this->in_text( $text, 0, strlen( $text ), Role::CODE === $this->role ? 'style' : 'plain', $role );
		}
		if ( $edits && ! $this->may_write_html && HtmlText::gains_unfiltered( $text, self::apply( $text, $edits ) ) ) {
			throw Refusal::forbidden( 'make a replacement that changes or adds scripts, frames or other unfiltered HTML' );
		}
		return $edits;
	}

	/** The edits to a stretch of a text that has one role, apart from any addresses and shortcodes in it. */
	public function in_text( string $whole, int $start, int $length, string $place, string $role ): array {
		$text    = substr( $whole, $start, $length );
		$matches = $this->phrase->may_be_in( $text ) ? $this->phrase->matches( $text ) : array();
		$pieces  = $matches ? Role::inside( $text, $this->has_tags ) : array();
		$next    = 0;
		$edits   = array();
		foreach ( $matches as list( $matched, $offset ) ) {
			while ( isset( $pieces[ $next ] ) && $pieces[ $next ][1] <= $offset ) {
				++$next;
			}
			$own = self::cut_role( $pieces, $next, $offset, $offset + strlen( $matched ) ) ?? $role;
			$own = Role::CODE === $own && Role::SETTING === $role ? $role : $own;
			$why = $this->phrase->reason_to_leave( $own, $text, $offset, $matched );
			if ( $why ) {
				$this->skip( $why );
				continue;
			}
			$in_tag = $this->has_tags && preg_match( '/\[[^\]]*+$/D', substr( $whole, 0, $start + $offset ) );
			$new    = $this->phrase->replacement( $text, $offset, $matched, $in_tag ? 'quoted' : $place, $own );
			if ( $new !== $matched ) {
				$edits[] = $this->edit( $whole, $start + $offset, $matched, $new );
			}
		}
		return $edits;
	}

	/** One replacement, which is counted and kept for the preview. */
	public function edit( string $text, int $offset, string $matched, string $new ): array {
		$edit = array( $offset, strlen( $matched ), $new );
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
			$this->skip( $reason );
		}
		return array();
	}

	public function skip( string $reason ): void {
		$this->skip_reasons[ $reason ] = $reason;
	}

	public static function shift( array $edits, int $by ): array {
		return array_map( static fn( array $edit ): array => array( $edit[0] + $by, $edit[1], $edit[2] ), $edits );
	}

	/**
	 * The role of the piece that a match begins or ends in. One that it holds whole was meant.
	 *
	 * @param array[] $pieces From Role::inside().
	 */
	private static function cut_role( array $pieces, int $first, int $start, int $end ): ?string {
		for ( $index = $first; isset( $pieces[ $index ] ) && $pieces[ $index ][0] < $end; $index++ ) {
			if ( $pieces[ $index ][0] < $start || $pieces[ $index ][1] > $end ) {
				return $pieces[ $index ][2];
			}
		}
		return null;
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
