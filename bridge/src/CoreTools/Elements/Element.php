<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements;

use Closure;
use RespiraTui\Support\Html;

/** One part of a page in any format: a block, a widget or a container. */
final class Element {
	private const SHOWN_LETTERS = 100;
	private const NO_FACTS      = array(
		'html'     => '',
		// Its other texts, which only a search looks in.
		'more'     => '',
		'url'      => '',
		'media_id' => 0,
		'src'      => '',
		'alt'      => '',
		'ids'      => array(),
		'label'    => '',
		'class'    => '',
	);

	/** Such as heading, or my-plugin/card. Empty for the page itself. */
	public string $type;
	/** The format's own record of it. */
	public object $node;
	/** 1 to 6 for a heading, else 0. */
	public int $level = 0;
	public ?self $parent = null;
	public int $index    = 0;
	/** @var self[] */
	public array $children = array();

	private Closure $read;
	private ?array $facts = null;
	private ?string $text = null;

	/** @param Closure(object): array $read Gives a node's facts(). It is called on first use, since most edits need few elements' facts. */
	public function __construct( string $type, object $node, Closure $read ) {
		$this->type = $type;
		$this->node = $node;
		$this->read = $read;
	}

	public function add( self $child ): void {
		$child->parent    = $this;
		$child->index     = count( $this->children );
		$this->children[] = $child;
	}

	/** The keys of NO_FACTS, and `attributes`. */
	public function facts(): array {
		return $this->facts ??= ( $this->read )( $this->node ) + self::NO_FACTS + array( 'attributes' => (object) array() );
	}

	/** Its own words, without those of the elements inside it. */
	public function text(): string {
		return $this->text ??= self::words( $this->facts()['html'] );
	}

	public static function words( string $html ): string {
		$spaced = preg_replace( '~<(?=br\b|/(?:p|h\d|li|t[dh]|div)>)~i', ' <', $html );
		return self::single_spaced( Html::to_text( $spaced ) );
	}

	public static function single_spaced( string $text ): string {
		// Matching every single space too would be most of the time that a long page takes.
		return trim( (string) preg_replace( '/  +/', ' ', str_replace( array( "\t", "\r", "\n", "\u{a0}" ), ' ', $text ) ) );
	}

	public function short_text(): string {
		return self::shorten( $this->text() );
	}

	public static function shorten( string $text ): string {
		return mb_strlen( $text ) > self::SHOWN_LETTERS ? rtrim( mb_substr( $text, 0, self::SHOWN_LETTERS ) ) . '…' : $text;
	}

	/** Its position in each container, from 0, such as 2.0.1. */
	public function path(): string {
		return $this->parent ? ltrim( "{$this->parent->path()}.$this->index", '.' ) : '';
	}

	/** @return self[] From its parent outwards, without the page itself. */
	public function ancestors(): array {
		return $this->parent && $this->parent->parent ? array( $this->parent, ...$this->parent->ancestors() ) : array();
	}

	/** @return self[] Everything inside it, in the page's order. */
	public function descendants(): array {
		$lists = array();
		foreach ( $this->children as $child ) {
			array_push( $lists, array( $child ), $child->descendants() );
		}
		return array_merge( ...$lists );
	}

	/** For messages. */
	public function name(): string {
		if ( ! $this->parent ) {
			return 'the page';
		}
		$words = $this->short_text() ?: $this->facts()['label'] ?: self::shorten( $this->facts()['alt'] );
		return "the $this->type" . ( '' === $words ? '' : " \"$words\"" ) . " at {$this->path()}";
	}

	/**
	 * @param self[] $elements
	 * @return array<int, self> By object id, to look many up quickly.
	 */
	public static function by_id( array $elements ): array {
		return array_combine( array_map( 'spl_object_id', $elements ), $elements );
	}

	/**
	 * @param self[] $elements
	 * @return self[] Those that are not inside another of them.
	 */
	public static function outermost( array $elements ): array {
		$given     = self::by_id( $elements );
		$is_inside = static fn( self $one ): bool => (bool) array_intersect_key( self::by_id( $one->ancestors() ), $given );
		return array_values( array_filter( $elements, static fn( self $one ): bool => ! $is_inside( $one ) ) );
	}
}
