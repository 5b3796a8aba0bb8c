<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Replace;

use RespiraTui\Support\PhoneNumber;
use RespiraTui\Support\Reading;
use RespiraTui\Support\Refusal;

/** The text to find, in each spelling that reads the same, and what takes its place. */
final class Phrase {
	private const ESCAPES = array(
		'prose'  => array( '<' => '&lt;', '>' => '&gt;' ),
		'quoted' => array( '<' => '&lt;', '>' => '&gt;', '"' => '&quot;', "'" => '&#039;', ']' => '&#093;' ),
		'bare'   => array( '<' => '&lt;', '>' => '&gt;', '"' => '&quot;', "'" => '&#039;', ']' => '&#093;', ' ' => '&#032;' ),
		'style'  => array( '</' => '<\/' ),
		'script' => array( '<' => '\u003c', '"' => '\u0022', "'" => '\u0027', '\\' => '\u005c', "\n" => '\n' ),
	);
	/** From this length, half of a word narrows a search well enough. */
	private const LONG_WORD = 8;

	/** Whether the search includes tags or attributes, and not only text. */
	public bool $is_markup;
	public string $find;
	public string $replace;
	/** @var string[] Whatever holds the text contains one of these, however it is escaped. One may be empty. */
	public array $anchors;
	/** Whether the anchors, which are then in lowercase, fit in any case. */
	public bool $ignores_case = false;

	private bool $raw;
	/** Whether it is markup, an address or a colour. Such a text means the same wherever it stands. */
	private bool $is_technical;
	private bool $is_loose;
	/** Whether it is also found percent-encoded. */
	private bool $decodes = false;
	/** @var string[] */
	private array $roles = array( Role::PROSE );
	private ?PhoneNumber $new_number = null;
	private ?Color $old_color        = null;
	private ?Color $new_color        = null;
	private string $pattern;
	private string $quick_pattern;

	public function __construct( array $args ) {
		$this->find         = $args['find'];
		$this->replace      = $args['replace'];
		$this->raw          = $args['raw'] ?? false;
		$this->is_markup    = (bool) preg_match( '/<[\w\/!]|\S>|=["\']/', $this->find );
		$this->is_technical = $this->is_markup || Role::is_address( $this->find ) || preg_match( '/^\[\/?[a-z_][\w-]*(\]?$| \w+=)/D', $this->find );
		// A search for punctuation alone means that very character.
		$this->is_loose = ! $this->is_technical && preg_match( '/[\pL\pN]/u', $this->fold( $this->find, false ) );
		foreach ( array( 'include_addresses' => Role::ADDRESS, 'include_code' => Role::CODE ) as $name => $role ) {
			array_push( $this->roles, ...( empty( $args[ $name ] ) ? array() : array( $role ) ) );
		}
		if ( ! empty( $args['phone_number'] ) ) {
			$this->seek_number();
			return;
		}
		// Whoever types %2F means only that spelling.
		$is_bare_address = Role::is_address( $this->find ) && ! PercentEncoding::is_nested( $this->find );
		$this->decodes   = $this->is_loose ? rawurldecode( $this->find ) === $this->find : $is_bare_address;
		$old_color       = Color::parse( $this->find );
		$this->new_color = $old_color ? Color::parse( $this->replace ) : null;
		// Whatever replaces it, its other spellings are sought, to be listed. But #add may be an anchor.
		$this->old_color = $this->new_color || ( 7 === strlen( $this->find ) && empty( $args['only_once'] ) ) ? $old_color : null;
		$this->old_color ? $this->seek_color( $this->old_color ) : $this->seek_text( $args );
	}

	public function may_be_in( string $text ): bool {
		return 0 !== preg_match( $this->quick_pattern, $text );
	}

	/** @return array<array{string, int}> Each match as it is stored, with its offset. Plain values often hold entities too. */
	public function matches( string $text ): array {
		$folded = $this->is_markup ? null : new FoldedText( $text, $this->is_loose, $this->decodes );
		$source = $folded->text ?? $text;
		// phpcs:ignore Generic.PHP.NoSilencedErrors -- PCRE reports a pattern that is too large only as a warning.
		if ( false === @preg_match_all( $this->pattern . ( preg_match( '//u', $source ) ? 'u' : '' ), $source, $found, PREG_OFFSET_CAPTURE ) ) {
			throw new Refusal( 'respira_limit_exceeded', 'That text is too long to search for.' );
		}
		if ( ! $folded ) {
			return $found[0];
		}
		$matches = array();
		foreach ( $found[0] as list( $matched, $offset ) ) {
			$start = $folded->stored_offset( $offset );
			$end   = $folded->stored_offset( $offset + strlen( $matched ) );
			if ( null !== $start && null !== $end && ( ! $this->old_color || $this->old_color->is( $matched ) ) ) {
				$matches[] = array( substr( $text, $start, $end - $start ), $start );
			}
		}
		return $matches;
	}

	/** Why a match in a place with this role stays; empty where it changes. */
	public function reason_to_leave( string $role, string $text, int $offset, string $matched ): string {
		// Among words, #333 is more likely a number than the colour #333333.
		if ( $this->old_color && Role::PROSE === $role && 4 === strlen( $matched ) && 4 !== strlen( $this->find ) ) {
			return Leftovers::SHORT;
		}
		if ( $this->old_color && ! $this->new_color ) {
			$has_opacity = ctype_xdigit( $text[ $offset + strlen( $matched ) ] ?? '' );
			return $has_opacity || strcasecmp( $this->fold( $matched, false ), $this->find ) ? Leftovers::SPELLING : '';
		}
		return $this->changes( $role, $text, $offset, $matched ) ? '' : Leftovers::ROLES[ $role ];
	}

	private function changes( string $role, string $text, int $offset, string $matched ): bool {
		if ( $this->is_technical || in_array( $role, $this->roles, true ) ) {
			return true;
		}
		// A field that holds only a number looks like an id, but no id has a phone number's 0, plus or gaps.
		$is_field = $matched === $text && ! preg_match( '/^[1-9]\d*$/D', $text );
		return $this->new_number && ( $is_field || PhoneNumber::is_dialled( self::before( $text, $offset ) ) );
	}

	/**
	 * The replacement, escaped so that it stays text.
	 *
	 * @param string $place plain, or a key of ESCAPES.
	 */
	public function replacement( string $text, int $offset, string $matched, string $place, string $role ): string {
		$new = $this->replace;
		if ( $this->new_number ) {
			$before = self::before( $text, $offset );
			$new    = $this->new_number->in_place_of( $this->fold( $matched, true ), $before, Role::ADDRESS === $role || PhoneNumber::is_dialled( $before ) );
		}
		if ( $this->new_color ) {
			$new = $this->new_color->in_place_of( $this->fold( $matched, false ), $new );
		}
		if ( $this->decodes && ( $this->is_technical || Role::PROSE !== $role || rawurldecode( $matched ) !== $matched ) ) {
			$after = (string) substr( $text, $offset + strlen( $matched ), 3 );
			$new   = PercentEncoding::like( $new, self::before( $text, $offset ), $matched, $after, $this->is_technical );
		}
		// A plain value that holds the text with entities is treated as HTML.
		if ( 'plain' === $place && substr_count( $matched, ';' ) > substr_count( $this->find, ';' ) ) {
			$place = 'prose';
		}
		if ( 'plain' === $place || $this->raw || $this->is_markup ) {
			return $new;
		}
		$keeps_ampersands = in_array( $place, array( 'script', 'style' ), true ) || ( $matched === $this->find && preg_match( '/&(?!#?\w+;)/', $matched ) );
		return strtr( $keeps_ampersands ? $new : preg_replace( '/&(?!#?\w+;)/', '&amp;', $new ), self::ESCAPES[ $place ] );
	}

	private function seek_text( array $args ): void {
		$find     = $this->fold( $this->find, $this->is_loose );
		$replace  = $this->fold( $this->replace, $this->is_loose );
		$is_color = preg_match( '/^#[\da-f]{3,8}$/iD', $find );
		$whole    = $is_color || ( $this->is_technical && '#' === $find[0] ) || ( $args['whole_words'] ?? false );
		$before   = $whole && preg_match( '/^[\pL\pN]/u', $find ) ? '(?<![\pL\pN\pM])' : '';
		$after    = $whole && preg_match( '/[\pL\pN]$/uD', $find ) ? '(?![\pL\pN\pM])' : '';
		$once     = ( $args['only_once'] ?? false ) && false !== strpos( $replace, $find );
		$done     = $once ? preg_quote( $replace, '/' ) . '(*SKIP)(*FAIL)|' : '';
		// acme.com is no part of acme.com.au or my-acme.com, which are someone else's.
		if ( Role::ends_in_host( $find ) ) {
			$before = preg_match( '/^\w/', $find ) ? '(?:(?<=%2F|%40)|(?<![\w-]))' : '';
			$after  = '(?![.-]?[a-z\d])';
		}

		// Case does not count in a colour or a domain, but it does in a path.
		$caseless = $is_color ? $find : Role::host_of( $find );
		$rest     = (string) substr( $find, strlen( $caseless ) );

		$this->pattern = "/$done$before(?i:" . preg_quote( $caseless, '/' ) . ')' . preg_quote( $rest, '/' ) . "$after/";
		$this->anchor( $this->anchors_of( Reading::anchor( $find ) ), '' !== $caseless );
	}

	private function seek_color( Color $old ): void {
		$this->pattern = '/' . $old->pattern() . '/i';
		$this->anchor( $old->anchors(), true );
	}

	/** @param string[] $anchors */
	private function anchor( array $anchors, bool $ignores_case ): void {
		$this->ignores_case  = $ignores_case;
		$this->anchors       = $ignores_case ? array_map( 'strtolower', $anchors ) : $anchors;
		$this->quick_pattern = '/' . implode( '|', array_map( 'preg_quote', $this->anchors ) ) . '/' . ( $ignores_case ? 'i' : '' );
	}

	private function seek_number(): void {
		$old = new PhoneNumber( $this->find );

		$this->new_number    = new PhoneNumber( $this->replace );
		$this->is_markup     = false;
		$this->is_technical  = false;
		$this->is_loose      = true;
		$this->pattern       = '/' . $old->pattern() . '/';
		$this->anchors       = array( substr( $old->digits, -2 ) );
		$this->quick_pattern = '/' . implode( '(?:&#\w+;|\\\\u\w{4}|%20|<[^<>]*+>|\D){0,20}+', str_split( substr( $old->digits, -5 ) ) ) . '/';
	}

	/** @return string[] A tag may set off a word's first letter, and a long word may be split anywhere or hold soft hyphens. */
	private function anchors_of( string $word ): array {
		if ( ! $this->is_loose || strlen( $word ) < 3 ) {
			return array( $word );
		}
		$halves = str_split( $word, intdiv( strlen( $word ) + 1, 2 ) );
		return strlen( $word ) < self::LONG_WORD ? array( $word, '>' . substr( $word, 1 ) ) : array( ...$halves, '&shy;' );
	}

	private function fold( string $text, bool $loose ): string {
		return $this->is_markup ? $text : ( new FoldedText( $text, $loose, $this->decodes ) )->text;
	}

	private static function before( string $text, int $offset ): string {
		return substr( $text, max( 0, $offset - 12 ), min( 12, $offset ) );
	}
}
