<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements\Blocks;

use RespiraTui\CoreTools\Elements\Element;
use RespiraTui\CoreTools\Elements\InlineHtml;
use RespiraTui\Support\Blocks\Block;
use RespiraTui\Support\Blocks\BlockTree;
use RespiraTui\Support\Blocks\Splices;
use RespiraTui\Support\Json;
use stdClass;
use WP_Block_Type;
use WP_Block_Type_Registry;

/** One block's attributes and own HTML, to read or to change. It knows where each type keeps its text, link and picture. */
final class OpenBlock {
	public const HEADINGS = 'h1,h2,h3,h4,h5,h6';

	/** The attribute that holds a block's text, and the tag that it is stored in; null for the comment. */
	private const TEXTS = array(
		'paragraph'          => array( 'content', 'p' ),
		'heading'            => array( 'content', self::HEADINGS ),
		'list-item'          => array( 'content', 'li' ),
		'button'             => array( 'text', 'a,button' ),
		'code'               => array( 'content', 'code' ),
		'preformatted'       => array( 'content', 'pre' ),
		'verse'              => array( 'content', 'pre' ),
		'pullquote'          => array( 'value', 'p' ),
		'details'            => array( 'summary', 'summary' ),
		'accordion-heading'  => array( 'title', '.wp-block-accordion-heading__toggle-title' ),
		'image'              => array( 'caption', 'figcaption' ),
		'video'              => array( 'caption', 'figcaption' ),
		'audio'              => array( 'caption', 'figcaption' ),
		'embed'              => array( 'caption', 'figcaption' ),
		'navigation-link'    => array( 'label', null ),
		'navigation-submenu' => array( 'label', null ),
		'home-link'          => array( 'label', null ),
		'social-link'        => array( 'label', null ),
		'read-more'          => array( 'content', null ),
	);
	/** The attribute that holds the id of a block's media, and the tag that shows it. */
	public const MEDIA = array(
		'image'      => array( 'id', 'img' ),
		'cover'      => array( 'id', '.wp-block-cover__image-background,video' ),
		'media-text' => array( 'mediaId', 'img,video' ),
		'video'      => array( 'id', 'video' ),
		'audio'      => array( 'id', 'audio' ),
		'file'       => array( 'id', 'a' ),
	);
	public const LINK_IN_COMMENT = array( 'navigation-link', 'navigation-submenu', 'social-link' );

	public string $type;
	public stdClass $attributes;
	public BlockHtml $html;
	public Block $block;

	private BlockTree $tree;

	public function __construct( BlockTree $tree, Block $block ) {
		$this->tree       = $tree;
		$this->block      = $block;
		$this->type       = $block->short_name();
		$this->attributes = $this->stored_attributes() ?? new stdClass();
		$this->html       = new BlockHtml( $tree->own_html( $block, BlockHtml::CHILD ) );
	}

	public function facts(): array {
		$text   = $this->text();
		$links  = InlineHtml::links( $this->html->html );
		$media  = self::MEDIA[ $this->type ] ?? null;
		$anchor = $this->string( 'anchor' ) ?: $this->html->get( '*', 'id' );
		$url    = 1 === count( $links ) || 'file' === $this->type ? $links[0] ?? '' : '';
		$label  = $this->attributes->metadata->name ?? '';
		return array(
			'html'       => $text ?? str_replace( BlockHtml::CHILD, '', trim( $this->html->html ) ),
			'more'       => 'pullquote' === $this->type ? Element::words( (string) $this->html->inner( 'cite' ) ) : '',
			'url'        => in_array( $this->type, self::LINK_IN_COMMENT, true ) ? $this->string( 'url' ) : $url,
			'media_id'   => $media ? (int) $this->string( $media[0] ) : 0,
			'src'        => $media ? $this->html->get( $media[1], 'src' ) ?? $this->string( 'url' ) : '',
			'alt'        => $media ? $this->html->get( $media[1], 'alt' ) ?? $this->string( 'alt' ) : '',
			'ids'        => $anchor ? array( $anchor ) : array(),
			'label'      => is_string( $label ) ? $label : '',
			'class'      => implode( ' ', array_unique( BlockHtml::split( "{$this->html->get( '*', 'class' )} {$this->string( 'className' )}" ) ) ),
			'attributes' => $this->attributes,
		);
	}

	/** @return array{string, ?string}|null As in TEXTS. A plugin's block has one where it declares a single text, in a plain tag or class. */
	public function text_place(): ?array {
		if ( isset( self::TEXTS[ $this->type ] ) || false === strpos( $this->type, '/' ) ) {
			return self::TEXTS[ $this->type ] ?? null;
		}
		$is_text  = static fn( $one ): bool => in_array( $one['source'] ?? '', array( 'html', 'rich-text' ), true );
		$texts    = array_filter( $this->registered()->attributes ?? array(), $is_text );
		$selector = 1 === count( $texts ) ? str_replace( ', ', ',', reset( $texts )['selector'] ?? '' ) : '';
		return preg_match( '/^(\.?[\w-]+,?)+$/D', $selector ) && $this->html->range( $selector ) ? array( (string) key( $texts ), $selector ) : null;
	}

	public function registered(): ?WP_Block_Type {
		return WP_Block_Type_Registry::get_instance()->get_registered( $this->block->name );
	}

	/** Whether WordPress builds all of its HTML from the attributes, for each visit. */
	public function is_dynamic(): bool {
		return '' === trim( $this->html->html );
	}

	public function has_broken_attributes(): bool {
		return null === $this->stored_attributes();
	}

	public function string( string $name ): string {
		$value = $this->attributes->$name ?? '';
		return is_scalar( $value ) ? (string) $value : '';
	}

	/**
	 * Sets an attribute in the comment. Null removes it, and any object that is then empty.
	 *
	 * @param string $path Such as style.color.text.
	 * @param mixed  $value
	 */
	public function put( string $path, $value ): void {
		$this->attributes = self::with( $this->attributes, explode( '.', $path ), $value ) ?? new stdClass();
	}

	/** @return int The handle of the splice at the block's start. */
	public function write( Splices $splices ): int {
		$block   = $this->block;
		$comment = substr( $this->tree->text, $block->start, $block->inner_start - $block->start );
		if ( ! Json::same( $this->attributes, $this->stored_attributes() ) ) {
			$json    = (array) $this->attributes ? serialize_block_attributes( $this->attributes ) . ' ' : '';
			$comment = "<!-- wp:$this->type $json" . ( $block->is_void ? '/-->' : '-->' );
		}
		$handle = $splices->replace( $block->start, $block->inner_start, $comment );
		$parts  = explode( BlockHtml::CHILD, $this->html->html );
		foreach ( $block->own_ranges() as $index => list( $from, $to ) ) {
			$splices->replace( $from, $to, $parts[ $index ] );
		}
		return $handle;
	}

	private function text(): ?string {
		$place = $this->text_place();
		if ( ! $place ) {
			return $this->block->children && ! $this->html->has( 'cite,figcaption' ) ? '' : null;
		}
		return $place[1] ? (string) $this->html->inner( $place[1] ) : $this->string( $place[0] );
	}

	private function stored_attributes(): ?stdClass {
		return json_decode( $this->block->json ?: '{}' );
	}

	/**
	 * @param mixed    $holder
	 * @param string[] $keys
	 * @param mixed    $value
	 */
	private static function with( $holder, array $keys, $value ): ?stdClass {
		$key    = array_shift( $keys );
		$holder = $holder instanceof stdClass ? clone $holder : new stdClass();

		$holder->$key = $keys ? self::with( $holder->$key ?? null, $keys, $value ) : $value;
		if ( null === $holder->$key ) {
			unset( $holder->$key );
		}
		return (array) $holder ? $holder : null;
	}
}
