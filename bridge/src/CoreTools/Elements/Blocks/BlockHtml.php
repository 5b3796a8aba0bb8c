<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements\Blocks;

use RespiraTui\Support\Html;
use RespiraTui\Support\Markup;

/**
 * Edits tags in one block's own HTML, and leaves its other bytes. WordPress 6.1 has no tag processor.
 *
 * A selector is a list with commas of tag names and .classes, or * for the outermost tag. It means the first match.
 */
final class BlockHtml {
	/** Stands for each inner block. */
	public const CHILD = "\0";

	private const ATTRIBUTE = '/\s+([^\s=\/>]+)(?:\s*=\s*(?|"([^"]*)"|\'([^\']*)\'|([^\s>]*)))?/';

	public string $html;

	private ?array $tags = null;

	public function __construct( string $html ) {
		$this->html = $html;
	}

	public function has( string $selector ): bool {
		return null !== $this->find( $selector );
	}

	public function name( string $selector ): string {
		return $this->tags()[ $this->find( $selector ) ?? -1 ]['name'] ?? '';
	}

	public function get( string $selector, string $name ): ?string {
		$index = $this->find( $selector );
		return null === $index ? null : self::value( $this->tags[ $index ]['text'], $name );
	}

	/** Null removes the attribute. */
	public function set( string $selector, string $name, ?string $value ): void {
		$index = $this->find( $selector );
		if ( null !== $index ) {
			$this->set_at( $index, $name, $value );
		}
	}

	/** Puts the new value wherever an attribute has the old one. */
	public function swap( string $name, string $old, string $new ): void {
		foreach ( $this->tags() as $index => $tag ) {
			if ( self::value( $tag['text'], $name ) === $old ) {
				$this->set_at( $index, $name, $new );
			}
		}
	}

	/**
	 * @param string[] $remove
	 * @param string[] $add    They take the place of the first that is removed.
	 */
	public function change_classes( string $selector, array $remove, array $add ): void {
		$old  = self::split( (string) $this->get( $selector, 'class' ) );
		$gone = array_intersect( $old, array_diff( $remove, $add ) );
		$new  = array_values( array_diff( $old, $gone ) );
		array_splice( $new, array_key_first( $gone ) ?? count( $new ), 0, array_diff( $add, $new ) );
		if ( $new !== $old ) {
			$this->set( $selector, 'class', implode( ' ', $new ) ?: null );
		}
	}

	/** Null removes the property. */
	public function set_style( string $selector, string $property, ?string $value ): void {
		$rules = array_filter( explode( ';', (string) $this->get( $selector, 'style' ) ), 'trim' );
		$index = array_key_first( preg_grep( '/^\s*' . preg_quote( $property, '/' ) . '\s*:/', $rules ) );
		if ( null !== ( $index ?? $value ) ) {
			$rules[ $index ?? 'new' ] = null === $value ? '' : "$property:$value";
			$this->set( $selector, 'style', implode( ';', array_filter( $rules ) ) ?: null );
		}
	}

	/** @return array{int, int, int, int}|null Where the element begins, where its content begins and ends, and where it ends. */
	public function range( string $selector ): ?array {
		$index = $this->find( $selector );
		if ( null === $index ) {
			return null;
		}
		$open  = $this->tags[ $index ];
		$depth = 0;
		foreach ( 'img' === $open['name'] ? array() : array_slice( $this->tags, $index ) as $tag ) {
			$depth += array( $open['name'] => 1, "/$open[name]" => -1 )[ $tag['name'] ] ?? 0;
			if ( ! $depth ) {
				return array( $open['start'], $open['end'], $tag['start'], $tag['end'] );
			}
		}
		return 'img' === $open['name'] ? array( $open['start'], $open['end'], $open['end'], $open['end'] ) : null;
	}

	/** The element's content, up to its first inner block. */
	public function inner( string $selector ): ?string {
		$range = $this->range( $selector );
		return $range ? substr( $this->html, $range[1], strcspn( $this->html, self::CHILD, $range[1], $range[2] - $range[1] ) ) : null;
	}

	public function set_inner( string $selector, string $html ): void {
		$from = $this->range( $selector )[1];
		$this->splice( $from, $from + strlen( $this->inner( $selector ) ), $html );
	}

	public function rename( string $selector, string $name ): void {
		$old                          = $this->name( $selector );
		list( $start, , $from, $end ) = $this->range( $selector );
		$this->splice( $from, $end, "</$name>" );
		$this->splice( $start, $start + 1 + strlen( $old ), "<$name" );
	}

	public function wrap( string $selector, string $name ): void {
		list( $start, , , $end ) = $this->range( $selector );
		$this->splice( $end, $end, "</$name>" );
		$this->splice( $start, $start, "<$name>" );
	}

	public function unwrap( string $selector ): void {
		list( $start, $from, $to, $end ) = $this->range( $selector );
		$this->splice( $start, $end, substr( $this->html, $from, $to - $from ) );
	}

	public function splice( int $from, int $to, string $html ): void {
		$this->html = substr_replace( $this->html, $html, $from, $to - $from );
		$this->tags = null;
	}

	/** @return string[] */
	public static function split( string $classes ): array {
		return preg_split( '/\s+/', $classes, -1, PREG_SPLIT_NO_EMPTY );
	}

	private function set_at( int $index, string $name, ?string $value ): void {
		$tag   = $this->tags()[ $index ];
		$found = self::attribute( $tag['text'], $name );
		$from  = $tag['start'] + ( $found[0][1] ?? strlen( preg_replace( '~\s*(?:(?<=["\'\s])/)?>$~D', '', $tag['text'] ) ) );
		$new   = null === $value ? '' : " $name=\"" . strtr( $value, Html::PROSE + array( '"' => '&quot;' ) ) . '"';
		if ( self::value( $tag['text'], $name ) !== $value ) {
			$this->splice( $from, $from + strlen( $found[0][0] ?? '' ), $new );
		}
	}

	private function find( string $selector ): ?int {
		$wanted = explode( ',', $selector );
		foreach ( $this->tags() as $index => $tag ) {
			$names = array( '*', $tag['name'] );
			if ( false !== strpos( $selector, '.' ) ) {
				$names = array_merge( $names, preg_filter( '/^/', '.', self::split( (string) self::value( $tag['text'], 'class' ) ) ) );
			}
			if ( '/' !== $tag['name'][0] && array_intersect( $wanted, $names ) ) {
				return $index;
			}
		}
		return null;
	}

	/** @return array<array{name: string, text: string, start: int, end: int}> A closing tag's name begins with a slash. */
	private function tags(): array {
		if ( null === $this->tags ) {
			$this->tags = array();
			foreach ( Markup::pieces( $this->html ) ?? array() as list( $text, $start ) ) {
				if ( preg_match( '~^<(/?[a-z][\w-]*)~i', $text, $found ) ) {
					$this->tags[] = array( 'name' => strtolower( $found[1] ), 'text' => $text, 'start' => $start, 'end' => $start + strlen( $text ) );
				}
			}
		}
		return $this->tags;
	}

	private static function attribute( string $tag, string $name ): ?array {
		if ( false !== stripos( $tag, $name ) && preg_match_all( self::ATTRIBUTE, $tag, $all, PREG_SET_ORDER | PREG_OFFSET_CAPTURE ) ) {
			foreach ( $all as $found ) {
				if ( strtolower( $found[1][0] ) === $name ) {
					return $found;
				}
			}
		}
		return null;
	}

	private static function value( string $tag, string $name ): ?string {
		$found = self::attribute( $tag, $name );
		return $found ? html_entity_decode( $found[2][0] ?? '', ENT_QUOTES | ENT_HTML5, 'UTF-8' ) : null;
	}
}
