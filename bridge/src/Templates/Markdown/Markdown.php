<?php
declare( strict_types=1 );

namespace RespiraTui\Templates\Markdown;

use RespiraTui\Support\Html;
use RespiraTui\Support\Json;
use RespiraTui\Support\Limits;
use RespiraTui\Support\Refusal;

/** Writes Markdown as core's blocks, in the markup that the block editor itself saves. */
final class Markdown {
	private const FRONT_MATTER = '/^(---|\+\+\+)[ \t]*+\n[\w-]++ ?[:=][^\n]*+\n(?:[^\n]*+\n){0,200}?\1[ \t]*+(\n|$)/D';
	private const IMAGE        = '(?:<a href="[^"]*+">(?=<img [^>]*+></a>))?<img [^>]*+>(?:</a>)?';

	/** @var array<string, array{string, string}> */
	private array $links;

	public static function to_blocks( string $text ): string {
		Limits::enforce( 'markdown_bytes', strlen( $text ), 'The Markdown' );
		$text = rtrim( preg_replace( array( '/^\xef\xbb\xbf/', '/\r\n?/', '/^(?:[ \t]*+\n)++/' ), array( '', "\n", '' ), $text ) );
		if ( preg_match( self::FRONT_MATTER, $text ) ) {
			$hint = 'Remove those lines, and give the title and the like as arguments of their own.';
			throw new Refusal( 'respira_invalid_markdown', 'The Markdown begins with front matter, which visitors would see as text.', 400, $hint );
		}
		$parser        = new BlockParser();
		$nodes         = $parser->parse( explode( "\n", $text ) );
		$writer        = new self();
		$writer->links = $parser->links;
		return implode( "\n\n", $writer->blocks( $nodes ) );
	}

	/** @return string[] */
	private function blocks( array $nodes ): array {
		return array_merge( array(), ...array_map( fn( array $node ): array => $this->blocks_of( $node ), $nodes ) );
	}

	/** @return string[] */
	private function blocks_of( array $node ): array {
		switch ( $node['type'] ) {
			case 'heading':
				$html = "<h{$node['level']} class=\"wp-block-heading\">{$this->inline( $node['text'] )}</h{$node['level']}>";
				return array( self::block( 'heading', $html, 2 === $node['level'] ? array() : array( 'level' => $node['level'] ) ) );
			case 'code':
				return array( self::code( $node ) );
			case 'separator':
				return array( self::block( 'separator', '<hr class="wp-block-separator has-alpha-channel-opacity"/>' ) );
			case 'quote':
				$inside = implode( "\n\n", $this->blocks( $node['children'] ) );
				return array( self::block( 'quote', "<blockquote class=\"wp-block-quote\">$inside</blockquote>" ) );
			case 'list':
				return $this->lists( $node );
			case 'table':
				return array( $this->table( $node ) );
			default:
				return self::paragraph( $this->inline( $node['text'] ) );
		}
	}

	/** @return string[] A paragraph of nothing but images is a block for each. */
	private static function paragraph( string $html ): array {
		if ( '' !== trim( preg_replace( '~' . self::IMAGE . '|<br>~', '', $html ) ) || ! preg_match_all( '~' . self::IMAGE . '~', $html, $images ) ) {
			return array( self::block( 'paragraph', "<p>$html</p>" ) );
		}
		$block = static function ( string $image ): string {
			$link = 'a' === $image[1] ? array( 'linkDestination' => 'custom' ) : array();
			return self::block( 'image', "<figure class=\"wp-block-image\">$image</figure>", $link );
		};
		return array_map( $block, $images[0] );
	}

	/** WordPress would embed an address that has a line to itself. */
	private static function code( array $node ): string {
		$code  = preg_replace( '~^([ \t]*+https?:)//~mi', '$1&#047;&#047;', Html::escape( $node['text'] ) );
		$class = '' === $node['language'] ? '' : 'language-' . preg_replace( '/[^a-z\d]+/', '-', strtr( strtolower( $node['language'] ), '+', 'p' ) );
		$html  = '<pre class="' . trim( "wp-block-code $class" ) . "\"><code>$code</code></pre>";
		return self::block( 'code', $html, array_filter( array( 'className' => $class ) ) );
	}

	/**
	 * A list item can hold only text and then a list. Any other block ends the list, which goes on after it with the next number.
	 *
	 * @return string[] The first is a list.
	 */
	private function lists( array $node ): array {
		$blocks = array();
		$items  = array();
		foreach ( $node['items'] as $index => $children ) {
			$texts = array();
			for ( $at = 0; 'paragraph' === ( $children[ $at ]['type'] ?? '' ); $at++ ) {
				$texts[] = $this->inline( $children[ $at ]['text'] );
			}
			$rest    = $this->blocks( array_slice( $children, $at ) );
			$nested  = 'list' === ( $children[ $at ]['type'] ?? '' ) ? array_shift( $rest ) : '';
			$items[] = self::block( 'list-item', '<li>' . implode( '<br><br>', $texts ) . "$nested</li>" );
			if ( $rest || ! isset( $node['items'][ $index + 1 ] ) ) {
				array_push( $blocks, self::list( $items, isset( $node['start'] ) ? $node['start'] + $index + 1 - count( $items ) : null ), ...$rest );
				$items = array();
			}
		}
		return $blocks;
	}

	/** @param ?int $start Null for bullets. */
	private static function list( array $items, ?int $start ): string {
		$tag        = null === $start ? 'ul' : 'ol';
		$attributes = null === $start ? array() : array( 'ordered' => true ) + ( 1 === $start ? array() : compact( 'start' ) );
		$opening    = isset( $attributes['start'] ) ? "ol start=\"$start\"" : $tag;
		return self::block( 'list', "<$opening class=\"wp-block-list\">" . implode( "\n\n", $items ) . "</$tag>", $attributes );
	}

	/** A row with more cells than the header widens the table, so that none is lost. */
	private function table( array $node ): string {
		$columns = max( array_map( 'count', $node['rows'] ) );
		Limits::enforce( 'markdown_bytes', $columns * count( $node['rows'] ), 'A table in the Markdown' );
		$rows = array();
		foreach ( $node['rows'] as $index => $cells ) {
			$tag = $index ? 'td' : 'th';
			$row = '';
			foreach ( array_pad( $cells, $columns, '' ) as $column => $text ) {
				$side = $node['align'][ $column ] ?? '';
				$row .= "<$tag" . ( $side ? " class=\"has-text-align-$side\" data-align=\"$side\"" : '' ) . ">{$this->inline( $text )}</$tag>";
			}
			$rows[] = "<tr>$row</tr>";
		}
		$html = '<thead>' . array_shift( $rows ) . '</thead>' . ( $rows ? '<tbody>' . implode( '', $rows ) . '</tbody>' : '' );
		// Its default differs between versions of WordPress.
		return self::block( 'table', "<figure class=\"wp-block-table\"><table>$html</table></figure>", array( 'hasFixedLayout' => false ) );
	}

	private function inline( string $text ): string {
		return InlineParser::html( $text, $this->links );
	}

	private static function block( string $name, string $html, array $attributes = array() ): string {
		return "<!-- wp:$name " . ( $attributes ? Json::encode( $attributes ) . ' ' : '' ) . "-->\n$html\n<!-- /wp:$name -->";
	}
}
