<?php
declare( strict_types=1 );

namespace RespiraTui\Tests;

use PHPUnit\Framework\TestCase;
use RespiraTui\Support\Refusal;
use RespiraTui\Templates\Markdown\Markdown;

final class MarkdownTest extends TestCase {
	/** @dataProvider texts */
	public function test_html( string $markdown, string $expected ): void {
		self::assertSame( $expected, preg_replace( '/\n*<!-- .*? -->\n*| class="wp-block-[^"]*"/', '', Markdown::to_blocks( $markdown ) ) );
	}

	public static function texts(): array {
		return array(
			'nothing'            => array( " \n", '' ),
			'saved on Windows'   => array( "\xef\xbb\xbf# One #\r\n\r\nTwo\r\n---\r\na\r\nb  \r\nc", '<h1>One</h1><h2>Two</h2><p>a b<br>c</p>' ),
			'emphasis'           => array(
				'***a** b* _c_ ~~d~~ **é*f*g**',
				'<p><em><strong>a</strong> b</em> <em>c</em> <s>d</s> <strong>é<em>f</em>g</strong></p>',
			),
			'marks as text'      => array( '2 * 3 * 4 a_b_c ~5 \*x\* `y', '<p>2 * 3 * 4 a_b_c ~5 *x* `y</p>' ),
			'markup as text'     => array( '<b> [gallery] <!-- wp:x --> &copy; &', '<p>&lt;b&gt; &#091;gallery] &lt;!-- wp:x --&gt; © &amp;</p>' ),
			'a code span'        => array( '`` *a* `<b>` ``', '<p><code>*a* `&lt;b&gt;`</code></p>' ),
			'a link'             => array( '[*a*](/x_(y)?a&b "\"t\"")', '<p><a href="/x_(y)?a&amp;b" title="&quot;t&quot;"><em>a</em></a></p>' ),
			'a link by label'    => array( "[a][B] [b]\n\n[b]: </x y>", '<p><a href="/x%20y">a</a> <a href="/x%20y">b</a></p>' ),
			'a bare address'     => array( '(http://a.test/_b_c).', '<p>(<a href="http://a.test/_b_c">http://a.test/_b_c</a>).</p>' ),
			'an address as text' => array( '[http://a.test](/b) <a@b.test>', '<p><a href="/b">http://a.test</a> <a href="mailto:a@b.test">a@b.test</a></p>' ),
			'a footnote'         => array( '[^1]: Ibid.', '<p>[^1]: Ibid.</p>' ),
			'images'             => array(
				"![\"a\"](/a)\n[![](/b)](/c)",
				'<figure><img src="/a" alt="&quot;a&quot;"/></figure><figure><a href="/c"><img src="/b" alt=""/></a></figure>',
			),
			'nested lists'       => array( "- a\nb\n\t1. c\n\n- d\n* e", '<ul><li>a b<ol><li>c</li></ol></li><li>d</li></ul><ul><li>e</li></ul>' ),
			'a wrapped year'     => array( "In\n1999. Yes", '<p>In 1999. Yes</p>' ),
			'code in a list'     => array( "1. a\n   ```\n   b\n   ```\n2. c", '<ol><li>a</li></ol><pre><code>b</code></pre><ol start="2"><li>c</li></ol>' ),
			'code'               => array(
				"~~~\n\t<a>\n\nhttp://a\n~~~\n\n    b",
				"<pre><code>\t&lt;a&gt;\n\nhttp:&#047;&#047;a</code></pre><pre><code>b</code></pre>",
			),
			'quotes'             => array( "> a\nb\n> > c\n***", '<blockquote><p>a b</p><blockquote><p>c</p></blockquote></blockquote><hr/>' ),
			'a ragged table'     => array(
				"a|\n-|\nb \\| c|d",
				'<figure><table><thead><tr><th>a</th><th></th></tr></thead><tbody><tr><td>b | c</td><td>d</td></tr></tbody></table></figure>',
			),
		);
	}

	public function test_comments_agree_with_the_html(): void {
		preg_match_all( '/<!-- wp:(.*?) -->/', Markdown::to_blocks( "## a\n### b\n\n3. c\n\n```c++\n```" ), $found );
		$expected = array( 'heading', 'heading {"level":3}', 'list {"ordered":true,"start":3}', 'list-item', 'code {"className":"language-cpp"}' );
		self::assertSame( $expected, $found[1] );
	}

	/** @dataProvider refusals */
	public function test_refusals( string $markdown, string $cause ): void {
		$this->expectException( Refusal::class );
		$this->expectExceptionMessage( $cause );
		Markdown::to_blocks( $markdown );
	}

	public static function refusals(): array {
		return array(
			array( '[a](java&#115;cript:b)', 'unsafe' ),
			array( '![a](photo.png)', '"photo.png"' ),
			array( "---\ntitle: A\n---\nB", 'front matter' ),
			array( str_repeat( '>', 40 ), 'nests' ),
			array( str_repeat( 'a', MB_IN_BYTES + 1 ), '1 MB' ),
		);
	}
}
