<?php
declare( strict_types=1 );

namespace RespiraTui\Tests;

use PHPUnit\Framework\TestCase;
use RespiraTui\Support\Markup;

final class MarkupTest extends TestCase {
	public function test_the_pieces_of_a_finished_text(): void {
		$html     = '<!-- wp:p {"a":"<b>"} -->1 < 2 [sic]<a title="a>b">[x a=1]<script>"<p>"</script><!-- /wp:p -->';
		$expected = array(
			array( '<!-- wp:p {"a":"<b>"} -->', 0 ),
			array( '<a title="a>b">', 36 ),
			array( '[x a=1]', 51 ),
			array( '<script>"<p>"', 58 ),
			array( '</script>', 71 ),
			array( '<!-- /wp:p -->', 80 ),
		);
		self::assertSame( $expected, Markup::pieces( $html ) );
	}

	public function test_active_pieces_include_what_is_never_closed(): void {
		self::assertSame( array( '<p>', '<script>a(' ), Markup::active_pieces( '<p>[x a=1] 1 < 2<script>a(' ) );
		self::assertSame( array( '<img alt="a>' ), Markup::active_pieces( 'Text <img alt="a>' ) );
	}

	public function test_attributes(): void {
		$expected = array( array( 'b', '"', "it's", 6 ), array( 'c', "'", '', 17 ), array( 'd', '', '3', 21 ) );
		self::assertSame( $expected, Markup::attributes( '<a b="it\'s" c = \'\' d=3>' ) );
	}

	public function test_where_code_begins(): void {
		$pieces = array( '<SCRIPT id=a>b', '<style>', '<!-- wp:p {', '<script src="', '<styles>', '<!-- note' );
		self::assertSame( array( 13, 7, 8, null, null, null ), array_map( array( Markup::class, 'code_offset' ), $pieces ) );
	}

	public function test_the_attribute_that_is_still_open(): void {
		self::assertSame( array( 'href', '"', '/?a=b' ), Markup::open_attribute( '<a id=x title="a=b" HREF = "/?a=b' ) );
		self::assertSame( array( 'ids', '', '1,' ), Markup::open_attribute( '[gallery ids=1,' ) );
		self::assertNull( Markup::open_attribute( '<a title="a" ' ) );
	}

	/** @dataProvider unfinished */
	public function test_the_open_piece_is_the_same_however_the_text_grew( string $html, string $open ): void {
		self::assertSame( $open, ( new Markup() )->open_piece( $html ) );

		$markup = new Markup();
		for ( $length = 0; $length < strlen( $html ); $length++ ) {
			$markup->open_piece( substr( $html, 0, $length ) );
		}
		self::assertSame( $open, $markup->open_piece( $html ) );
	}

	public static function unfinished(): array {
		return array(
			'prose'                      => array( '<p>1 < 2 ', '' ),
			'a tag'                      => array( '<p><a title="a>b', '<a title="a>b' ),
			'a stray quote in a tag'     => array( "<p it's>Text", '' ),
			'a comment'                  => array( 'Text <!-- <p> ', '<!-- <p> ' ),
			'a script'                   => array( '<p><script>a = "<p>', '<script>a = "<p>' ),
			'a closed style'             => array( '<style>a>b{}</STYLE>Text', '' ),
			'a registered shortcode'     => array( 'See [gallery ', '[gallery ' ),
			'a bracket in prose'         => array( 'See [note ', '' ),
			'a bracket with a parameter' => array( 'See [note a=', '[note a=' ),
		);
	}
}
