<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements;

use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;

/** Finds the elements that a step's arguments name. It never guesses between two. */
final class Selector {
	public const TYPES = array( 'text', 'type', 'content', 'id', 'admin_label', 'class', 'path' );

	private const NARROWING = array( 'under_heading', 'containing', 'match_content', 'nth' );
	private const LISTED    = 10;
	/** WordPress shows straight quotes and hyphens in these forms, and people copy text from the page. */
	private const TYPOGRAPHY = array( '‘' => "'", '’' => "'", '“' => '"', '”' => '"', '″' => '"', '′' => "'", '–' => '-', '—' => '-', '…' => '...' );

	private string $type;
	private string $value;
	private array $args;

	public function __construct( array $args ) {
		$this->type  = $args['identifier_type'] ?? 'text';
		$this->value = (string) ( $args['identifier_value'] ?? '' );
		$this->args  = $args;
		foreach ( array_intersect_key( $args, array_flip( array( 'identifier_value', ...self::NARROWING ) ) ) as $name => $given ) {
			if ( '' === self::key( (string) $given ) || 0 === $given ) {
				throw new Refusal( 'respira_invalid_args', "\"$name\" is empty, so it selects nothing." );
			}
		}
		if ( '' === $this->value ) {
			throw new Refusal( 'respira_invalid_args', 'To select an element, give "identifier_value".' );
		}
	}

	public static function is_given( array $args ): bool {
		return (bool) array_intersect( array_keys( $args ), array( 'identifier_type', 'identifier_value', ...self::NARROWING ) );
	}

	/** Text as it is compared: case, spacing and the style of quotes do not count. */
	public static function key( string $text ): string {
		$text = Element::single_spaced( (string) preg_replace( '/--+/', '-', strtr( $text, self::TYPOGRAPHY ) ) );
		return function_exists( 'mb_strtolower' ) && preg_match( '/[\x80-\xff]/', $text ) ? mb_strtolower( $text ) : strtolower( $text );
	}

	/** @return string[] What `text` selects the element by: its whole text, that text as the outline cuts it, and its alternative text. */
	public static function text_keys( Element $element ): array {
		$texts = array_unique( array_filter( array( $element->text(), $element->short_text(), $element->facts()['alt'] ), 'strlen' ) );
		return array_unique( array_map( array( self::class, 'key' ), $texts ) );
	}

	/** @return Element[] */
	public function matches( Outline $outline ): array {
		$found = $this->narrowed( $outline, $this->identified( $outline ) );
		$nth   = $this->args['nth'] ?? null;
		return null === $nth ? $found : ( abs( $nth ) > count( $found ) ? array() : array_slice( $found, $nth > 0 ? $nth - 1 : $nth, 1 ) );
	}

	/**
	 * @param string $page Its name, for a message.
	 * @return Element[] One, unless `all` or `optional` is set.
	 */
	public function select( Outline $outline, string $page ): array {
		$found = $this->matches( $outline );
		if ( ! $found && empty( $this->args['optional'] ) ) {
			$near = $this->near_misses( $outline );
			$hint = $near ? 'Nearest: ' . self::listed( $outline, $near ) : self::where_else( $outline );
			throw self::refusal( 'respira_element_not_found', "$page has no element with {$this->in_words()}.", $hint, $outline, $near );
		}
		if ( count( $found ) < 2 || ! empty( $this->args['all'] ) ) {
			return $found;
		}
		if ( 'first' === ( $this->args['on_ambiguous_match'] ?? '' ) ) {
			return array( $found[0] );
		}
		$message = "$page has " . count( $found ) . " elements with {$this->in_words()}: " . self::listed( $outline, $found );
		throw self::refusal( 'respira_ambiguous_match', $message, $this->args['hint'] ?? 'Add under_heading or nth, or set all.', $outline, $found );
	}

	/** Whether `content` found it by another of its texts alone, such as an icon box's description. */
	public function found_by_other_text( Element $element ): bool {
		$has = fn( string $text ): bool => false !== strpos( self::key( $text ), self::key( $this->value ) );
		return 'content' === $this->type && '' !== $element->text() && ! $has( $element->text() ) && $has( $element->facts()['more'] );
	}

	/**
	 * @param Element[] $elements
	 * @return Element[]
	 */
	public static function under( Outline $outline, array $elements, string $heading ): array {
		$key      = self::key( $heading );
		$is_named = static fn( Element $one ): bool => $one->level && in_array( $key, self::text_keys( $one ), true );
		$named    = Element::by_id( array_filter( $outline->elements, $is_named ) );
		$is_under = static fn( Element $one ): array => array_intersect_key( Element::by_id( $outline->headings_of( $one ) ), $named );
		return array_values( array_filter( $elements, $is_under ) );
	}

	/** @return Element[] */
	private function identified( Outline $outline ): array {
		$key = self::key( $this->value );
		if ( 'path' === $this->type ) {
			$element = $outline->at( $this->value );
			return $element && $element->parent ? array( $element ) : array();
		}
		$name  = ltrim( trim( $this->value ), '#.' );
		$tests = array(
			'text'        => static fn( Element $one ): bool => in_array( $key, self::text_keys( $one ), true ),
			'content'     => static fn( Element $one ): bool => self::holds( $one, $key ),
			'type'        => static fn( Element $one ): bool => in_array( $key, array( $one->type, "core/$one->type", "h$one->level" ), true ),
			'id'          => static fn( Element $one ): bool => in_array( $name, $one->facts()['ids'], true ),
			'admin_label' => static fn( Element $one ): bool => self::key( $one->facts()['label'] ) === $key,
			'class'       => static fn( Element $one ): bool => ! array_diff( explode( ' ', $name ), explode( ' ', $one->facts()['class'] ) ),
		);
		return array_values( array_filter( $outline->elements, $tests[ $this->type ] ) );
	}

	/**
	 * @param Element[] $found
	 * @return Element[]
	 */
	private function narrowed( Outline $outline, array $found ): array {
		if ( isset( $this->args['under_heading'] ) ) {
			$found = self::under( $outline, $found, $this->args['under_heading'] );
		}
		if ( isset( $this->args['containing'] ) ) {
			$key   = self::key( $this->args['containing'] );
			$found = self::having( $found, static fn( Element $one ): bool => in_array( $key, self::text_keys( $one ), true ) );
		}
		if ( isset( $this->args['match_content'] ) ) {
			$key   = self::key( $this->args['match_content'] );
			$found = self::having( $found, static fn( Element $one ): bool => self::holds( $one, $key ) );
		}
		return $found;
	}

	/**
	 * @param Element[] $elements
	 * @return Element[] Those that pass the test, or hold an element that does.
	 */
	private static function having( array $elements, callable $test ): array {
		return array_values( array_filter( $elements, static fn( Element $one ): bool => $test( $one ) || self::having( $one->children, $test ) ) );
	}

	private static function holds( Element $element, string $key ): bool {
		$facts = $element->facts();
		return false !== strpos( self::key( "{$element->text()}\0$facts[more]\0$facts[alt]\0$facts[url]\0$facts[src]" ), $key );
	}

	/** @return Element[] */
	private function near_misses( Outline $outline ): array {
		$found = $this->identified( $outline );
		$key   = self::key( $this->value );
		if ( $found || 'path' === $this->type ) {
			return $found;
		}
		$name_of = fn( Element $one ): string => array(
			'type'        => $one->type,
			'id'          => $one->facts()['ids'][0] ?? '',
			'admin_label' => $one->facts()['label'],
			'class'       => $one->facts()['class'],
		)[ $this->type ] ?? $one->text();
		$names   = array_map( $name_of, $outline->elements );
		$nearest = Suggest::nearest( $this->value, array_unique( array_filter( $names ) ) );
		$is_near = static fn( Element $one, int $index ): bool => $names[ $index ] === $nearest || self::holds( $one, $key );
		return array_values( array_filter( $outline->elements, $is_near, ARRAY_FILTER_USE_BOTH ) );
	}

	private static function where_else( Outline $outline ): string {
		$hint = 'respira_get_page_outline lists its elements.';
		foreach ( $outline->elements as $element ) {
			$attributes = 'block' === $element->type ? $element->facts()['attributes'] : null;
			if ( is_int( $attributes->ref ?? null ) ) {
				return "$hint Those of its synced pattern are in post $attributes->ref.";
			}
		}
		return "$hint For a header or a footer, give template in place of post_id.";
	}

	private function in_words(): string {
		$words = array( "the $this->type \"$this->value\"" );
		foreach ( array_intersect_key( $this->args, array_flip( self::NARROWING ) ) as $name => $given ) {
			$words[] = is_int( $given ) ? "$name $given" : "$name \"$given\"";
		}
		return implode( ' and ', $words );
	}

	/** @param Element[] $elements */
	private static function listed( Outline $outline, array $elements ): string {
		$names = array();
		foreach ( array_slice( $elements, 0, self::LISTED ) as $element ) {
			$heading = $outline->nearest_heading( $element );
			$names[] = $element->name() . ( '' === $heading ? '' : " under \"$heading\"" );
		}
		return implode( '; ', $names ) . ( count( $elements ) > self::LISTED ? '; and ' . ( count( $elements ) - self::LISTED ) . ' more.' : '.' );
	}

	/** @param Element[] $candidates */
	private static function refusal( string $code, string $message, string $hint, Outline $outline, array $candidates ): Refusal {
		$data = array( 'candidates' => array_map( array( $outline, 'summary' ), array_slice( $candidates, 0, self::LISTED ) ) );
		return new Refusal( $code, $message, 'respira_ambiguous_match' === $code ? 409 : 404, $hint, $data );
	}
}
