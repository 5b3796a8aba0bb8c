<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements;

use RespiraTui\CoreTools\Elements\Blocks\BlockPage;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\BlockCheck;
use RespiraTui\Tools\StepContext;

/** What a step inserts. Each format starts from its blocks. */
final class NewContent {
	/** An empty block for each value of `as`. */
	public const BLANKS = array(
		'paragraph' => "<!-- wp:paragraph -->\n<p></p>\n<!-- /wp:paragraph -->",
		'heading'   => "<!-- wp:heading -->\n<h2 class=\"wp-block-heading\"></h2>\n<!-- /wp:heading -->",
		'button'    => "<!-- wp:button -->\n<div class=\"wp-block-button\">"
			. "<a class=\"wp-block-button__link wp-element-button\"></a></div>\n<!-- /wp:button -->",
		'image'     => "<!-- wp:image {\"sizeSlug\":\"large\"} -->\n<figure class=\"wp-block-image size-large\"><img alt=\"\"/></figure>\n<!-- /wp:image -->",
		'list-item' => "<!-- wp:list-item -->\n<li></li>\n<!-- /wp:list-item -->",
	);

	/** The argument `content`, as it was given. */
	public string $given;

	private array $args;
	private StepContext $context;
	/** @var array<string, BlockPage> */
	private array $made = array();

	public function __construct( array $args, StepContext $context ) {
		$this->given   = trim( $args['content'] ?? '' );
		$this->args    = $args;
		$this->context = $context;
		if ( '' === $this->given && ! isset( $args['media_id'] ) ) {
			throw new Refusal( 'respira_invalid_args', 'There is nothing to insert: "content" is empty.' );
		}
		foreach ( array( 'button' => 'url', 'image' => 'media_id' ) as $type => $needed ) {
			if ( ( $args['as'] ?? '' ) === $type && empty( $args[ $needed ] ) ) {
				throw new Refusal( 'respira_invalid_args', "A new $type needs \"$needed\"." );
			}
		}
	}

	/** @param string $text_type What plain text becomes, unless `as` says. */
	public function blocks( string $text_type = 'paragraph' ): BlockPage {
		return $this->made[ $text_type ] ??= new BlockPage( $this->markup( $text_type ) );
	}

	/** Whether the page has an element for each text and picture of the new content. */
	public function is_on( Outline $outline, Page $inserted ): bool {
		$mark  = static fn( Element $one ): string => '' !== $one->text() ? Selector::key( $one->text() ) : (string) ( $one->facts()['media_id'] ?: '' );
		$new   = array_merge( ...array_map( static fn( Element $one ): array => array( $one, ...$one->descendants() ), $inserted->touched() ) );
		$marks = array_filter( array_map( $mark, $new ), 'strlen' );
		if ( $marks ) {
			return ! array_diff( $marks, array_map( $mark, $outline->elements ) );
		}
		$whole = static fn( Element $one ): string => $one->type . wp_json_encode( $one->facts()['attributes'] );
		return ! array_diff( array_map( $whole, $new ), array_map( $whole, $outline->elements ) );
	}

	/** @return array{string, array}|null Where the step describes one element: its type, and the updates that fill in an empty one. */
	public function single( string $text_type = 'paragraph' ): ?array {
		$fields = array_intersect_key( $this->args, array_flip( array( 'url', 'media_id', 'alt', 'attributes' ) ) );
		$type   = $this->args['as'] ?? ( isset( $fields['media_id'] ) ? 'image' : null );
		return $type || $fields ? array( $type ?? $text_type, array( 'text' => $this->given ) + $fields ) : null;
	}

	private function markup( string $text_type ): string {
		if ( $this->single() ) {
			return $this->filled( ...$this->single( $text_type ) );
		}
		if ( preg_match( '~<!--\s*/?wp:~', $this->given ) ) {
			BlockCheck::require_sound( $this->given, '', $this->context );
			return Updates::permitted( $this->given );
		}
		$blocks = array();
		// The top-level headings and paragraphs of plain HTML become blocks that people can edit as such.
		$parts = preg_split( '~(<h[1-6]>.*?</h[1-6]>|<p>.*?</p>)|\R\s*\R~isu', $this->given, -1, PREG_SPLIT_DELIM_CAPTURE ) ?: array( $this->given );
		foreach ( array_filter( array_map( 'trim', $parts ), 'strlen' ) as $part ) {
			$level = preg_match( '~^<h([1-6])>(.*)</h\1>$~isD', $part, $found ) ? (int) $found[1] : 0;
			$text  = $level ? $found[2] : preg_replace( '~^<p>(.*)</p>$~isD', '$1', $part );
			if ( ! InlineHtml::is_inline( $text ) ) {
				return Updates::permitted( "<!-- wp:html -->\n$this->given\n<!-- /wp:html -->" );
			}
			$blocks[] = $this->filled( $level ? 'heading' : $text_type, array( 'text' => $text, 'attributes' => array_filter( compact( 'level' ) ) ) );
		}
		return implode( "\n\n", $blocks );
	}

	private function filled( string $type, array $fields ): string {
		$has_class = version_compare( $GLOBALS['wp_version'], '6.2', '>=' );
		$blank     = new BlockPage( $has_class ? self::BLANKS[ $type ] : str_replace( ' class="wp-block-heading"', '', self::BLANKS[ $type ] ) );
		$page      = $blank->update( $blank->root()->children, new Updates( (object) $fields ), $this->context );
		return $page->source( $page->root() );
	}
}
