<?php
declare( strict_types=1 );

namespace RespiraTui\Tests;

use PHPUnit\Framework\TestCase;
use RespiraTui\Schema\Schema;
use RespiraTui\Schema\Secrets;
use RespiraTui\Support\Json;
use RespiraTui\Templates\Renderer;
use RespiraTui\Templates\Scope;
use RespiraTui\Templates\Value;

final class ListFiltersTest extends TestCase {
	private const POSTS = '[{"id": 1, "title": "Zoo 10", "meta": {"price": "9.5"}}, {"id": 2, "title": "Émile", "meta": {}},
		{"id": 3, "title": "zoo 9", "meta": {"price": "10"}}, {"id": 4, "title": "A &amp; B", "meta": {"price": "9.5"}}]';

	/** @dataProvider templates */
	public function test_values( string $filters, string $expected ): void {
		self::assertSame( $expected, self::render( "<p>{{posts | $filters}}</p>", Json::decode( self::POSTS ) ) );
	}

	public static function templates(): array {
		$ids = ' | pluck: "id" | join: ""';
		return array(
			array( 'where: "meta.price", 9.5' . $ids, '<p>14</p>' ),
			array( 'where: "title", "A & B"' . $ids, '<p>4</p>' ),
			array( 'where: "meta.price"' . $ids, '<p>134</p>' ),
			array( 'where: "id", 9 | first | default: "none"', '<p>none</p>' ),
			array( 'sort: "title"' . $ids, '<p>4231</p>' ),
			array( 'sort: "meta.price", "desc"' . $ids, '<p>3142</p>' ),
			array( 'pluck: "id" | sort: "desc" | join: ""', '<p>4321</p>' ),
			array( 'unique: "meta.price"' . $ids, '<p>123</p>' ),
			array( 'first: 2' . $ids, '<p>12</p>' ),
			array( 'pluck: "title" | sort | unique | first', '<p>A &amp; B</p>' ),
			array( 'omit: "title", "meta" | first | json', '<p>{"id":1}</p>' ),
		);
	}

	/** @dataProvider mistakes */
	public function test_a_mistake_is_found_before_there_are_values( string $filters, string $cause ): void {
		$this->expectExceptionMessage( $cause );
		self::render( "{{posts | $filters}}", null );
	}

	public static function mistakes(): array {
		return array(
			array( 'where: "titel"', 'has no "titel"' ),
			array( 'sort: "id", "down"', '"asc" or "desc"' ),
			array( 'first: "two"', 'whole number' ),
			array( 'omit: "titel"', 'no field "titel"' ),
			array( 'omit: "id" | pluck: "id"', 'has no "id"' ),
		);
	}

	/** @return mixed */
	private static function render( string $template, ?array $posts ) {
		$post         = Schema::record( array( 'id' => Schema::integer(), 'title' => Schema::text( '', Schema::HTML ), 'meta' => Schema::of( 'object' ) ) );
		$scope        = new Scope();
		$scope->bound = array( 'posts' => $posts ? new Value( $posts, Schema::list( $post ) ) : Value::unknown( Schema::list( $post ) ) );
		return ( new Renderer( $scope, new Secrets() ) )->render( $template, Schema::text( '', Schema::HTML ) )->data;
	}
}
