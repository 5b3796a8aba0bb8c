<?php
declare( strict_types=1 );

namespace RespiraTui\Tests;

use PHPUnit\Framework\TestCase;
use RespiraTui\Schema\Schema;
use RespiraTui\Schema\Secrets;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Templates\Renderer;
use RespiraTui\Templates\Scope;
use RespiraTui\Templates\Value;

final class TemplateRendererTest extends TestCase {
	private const INPUT = '{"name": "Émile Zola", "count": 3, "blank": "", "posts": [{"id": 4}, {"id": 9}], "braces": "{{input.name}}"}';

	/**
	 * @dataProvider templates
	 * @param mixed $expected
	 */
	public function test_values_and_filters( string $template, $expected ): void {
		self::assertSame( $expected, self::render( $template, Json::decode( self::INPUT ) ) );
	}

	public static function templates(): array {
		return array(
			array( '{{input.count}}', 3 ),
			array( '{{input.count}} posts', '3 posts' ),
			array( '{{input.posts.1.id}}', 9 ),
			array( '{{input.braces}}!', '{{input.name}}!' ),
			array( '{{input.blank | default: input.count}}', 3 ),
			array( '{{input.missing | default: "none"}}', 'none' ),
			array( '{{0 | default: 1}}', 0 ),
			array( '{{input.name | upper}}', 'ÉMILE ZOLA' ),
			array( '{{input.name | replace: "l", "<"}}', 'Émi<e Zo<a' ),
			array( '{{input.name | length}}', 10 ),
			array( '{{input.name | truncate: 7}}', 'Émile…' ),
			array( '{{input.name | url}}', '%C3%89mile%20Zola' ),
			array( '{{"+44 (0)20 7946 0000 ext. 12" | phone}}', '+442079460000' ),
			array( '{{"Tel: (+44) 20 7946 0000 (24 hours)" | phone}}', '+442079460000' ),
			array( '{{"030/123 4567 office" | phone}}', '0301234567' ),
			array( '{{"020 7946 0000" | phone: 44}}', '442079460000' ),
			array( '{{"+33 1 23 45 67 89" | phone: 44}}', '33123456789' ),
			array( '{{"1 (212) 555-0100" | phone: 1}}', '12125550100' ),
			array( '{{" a, ,b " | split: ","}}', array( 'a', 'b' ) ),
			array( '{{input.posts | pluck: "id" | join: "+"}}', '4+9' ),
			array( '{{input.posts | pluck: "id" | contains: "9"}}', true ),
			array( '{{input.posts.0 | json}}', '{"id":4}' ),
			array( '{{"10" | gt: 9}}', true ),
			array( '{{"false" | not}}', true ),
		);
	}

	/** @dataProvider placements */
	public function test_text_stays_text_in_html( string $template, string $text, string $expected ): void {
		self::assertSame( $expected, self::render( $template, $text, Schema::HTML ) );
	}

	public static function placements(): array {
		return array(
			'prose'               => array( '<p>{{input}}</p>', '<b> & [x]', '<p>&lt;b&gt; &amp; [x]</p>' ),
			'shortcodes in prose' => array( '{{input}}', '[gallery] [/b] [c d=1] [e_f] [g-h]', '&#091;gallery] &#091;/b] &#091;c d=1] &#091;e_f] [g-h]' ),
			'a word in brackets'  => array( '[{{input}}]', 'Beta', '[Beta]' ),
			'a name in brackets'  => array( '[g{{input}}ery]', 'all', '[g&#097;llery]' ),
			'half a shortcode'    => array( '{{input}}ery]', '[gall', '&#091;gallery]' ),
			'raw'                 => array( '<p>{{input | raw}}</p>', '<b>', '<p><b></p>' ),
			'after a bracket'     => array( '1 <{{input}}', 'b', '1 <&#098;' ),
			'a quoted attribute'  => array( '<a title="a>b {{input}}">', '"x\'', '<a title="a>b &quot;x&#039;">' ),
			'no quotes'           => array( '<a title={{input}}>', 'a b=c', '<a title=a&#032;b&#061;c>' ),
			'empty and no quotes' => array( '<a title={{input}} id=x>', '', '<a title="" id=x>' ),
			'a shortcode'         => array( '[gallery ids="{{input}}"]', '1"]', '[gallery ids="1&quot;&#093;"]' ),
			'a string in a block' => array( '<!-- wp:x {"a":"{{input}}"} -->', '"-->', '<!-- wp:x {"a":"\u0022\u002d\u002d\u003E"} -->' ),
			'a value in a script' => array( '<script>a = {{input}};</script>', '</script>', '<script>a = "\u003C/script\u003E";</script>' ),
			'a comment'           => array( '<!-- {{input}} -->', '-->', '<!-- &#045;&#045;&gt; -->' ),
			'a style'             => array( '<style>a{color:{{input}}}</style>', 'red;}', '<style>a{color:red\3b \7d }</style>' ),
			'one after another'   => array( '<a title="{{input}}">{{input}}</a>', '"', '<a title="&quot;">"</a>' ),
		);
	}

	/** @dataProvider markup */
	public function test_filters_keep_markup_or_refuse( string $filters, string $html, string $expected ): void {
		$scope        = new Scope();
		$scope->bound = array( 'html' => new Value( $html, Schema::text( '', Schema::HTML ) ) );
		try {
			$outcome = ( new Renderer( $scope, new Secrets() ) )->render( "{{html | $filters}}", Schema::text( '', Schema::DOCUMENT ) )->data;
		} catch ( Refusal $refusal ) {
			$outcome = $refusal->name;
		}
		self::assertSame( $expected, $outcome );
	}

	public static function markup(): array {
		$block = '<!-- wp:p {"a":"old"} --><p class="old">%s<!-- old -->[gallery old] https://a.test/old</p><!-- /wp:p -->';
		$link  = '<!-- wp:a {"u":"%1$s\u0026b"} --><a href="%1$s&amp;b">';
		return array(
			array( 'replace: "old", "R & D"', sprintf( $block, 'old&nbsp;[old]' ), sprintf( $block, 'R &amp; D&nbsp;[R &amp; D]' ) ),
			array( 'upper', sprintf( $block, 'caf&eacute; <b>a</b>' ), sprintf( $block, 'CAFÉ <b>A</b>' ) ),
			array( 'replace: "A & B", "[gallery]"', 'A &#038; B', '&#091;gallery]' ),
			array( 'replace: "/old?a&b", "/new?a&b"', sprintf( $link, '/old?a' ), sprintf( $link, '/new?a' ) ),
			array( 'replace: "/old", "javascript:x"', '<a href="/old">', 'respira_unsafe_url' ),
			array( 'raw | replace: "h2", "h3" | trim', ' <h2>a</h2>', '<h3>a</h3>' ),
			array( 'replace: "Big sale", "Offer"', '<a href="/x"><b>Big</b></a> sale', 'invalid_filter' ),
			array( 'replace: "Big sale", "Offer"', '<p>Big</p> sale, <b>Big sale</b>', '<p>Big</p> sale, <b>Offer</b>' ),
			array( 'replace: "<h2>", "<h3>"', '<h2>a</h2>', 'invalid_filter' ),
			array( 'replace: "", "a"', 'a', 'invalid_filter' ),
			array( 'split: "Old" | join: "New"', '<p>Old</p>', 'invalid_filter' ),
			array( 'truncate: 2', '<p>Old</p>', 'invalid_filter' ),
		);
	}

	/** @dataProvider refusals */
	public function test_refusals( string $template, string $code, string $hint ): void {
		try {
			self::render( $template, Json::decode( self::INPUT ), Schema::HTML );
			self::fail( 'It was not refused.' );
		} catch ( Refusal $refusal ) {
			self::assertSame( array( $code, $hint ), array( $refusal->name, $refusal->hint ) );
		}
	}

	public static function refusals(): array {
		return array(
			array( '{{"496 0123 / 496 0124" | phone}}', 'invalid_filter', 'Give one number, in digits.' ),
			array( '{{"0113 496 0123 or 0124" | phone}}', 'invalid_filter', 'Give one number, in digits.' ),
			array( '{{"1 800 FLOWERS" | phone}}', 'invalid_filter', 'Give one number, in digits.' ),
			array( '{{input.nmae}}', 'unknown_reference', 'Did you mean {{input.name}}?' ),
			array( '{{input.posts.id}}', 'unknown_reference', 'Write input.posts.0.id, or use | pluck or | length.' ),
			array( '{{input.name | uper}}', 'unknown_filter', 'Did you mean "upper"?' ),
			array( '{{input.posts | upper}}', 'invalid_filter', 'Write | upper' ),
			array( '<a {{input.name}}>', 'respira_unsafe_html', 'Put it inside quotes, or add | raw.' ),
			array( '<a href="java{{"script:x"}}">', 'respira_unsafe_url', '' ),
		);
	}

	/**
	 * @param mixed $input
	 * @return mixed
	 */
	private static function render( string $template, $input, array $wanted = array() ) {
		$scope        = new Scope();
		$scope->bound = array( 'input' => new Value( $input ) );
		return ( new Renderer( $scope, new Secrets() ) )->render( $template, Schema::of( null, '', $wanted ) )->data;
	}
}
