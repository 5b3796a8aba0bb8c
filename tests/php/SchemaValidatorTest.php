<?php
declare( strict_types=1 );

namespace RespiraTui\Tests;

use PHPUnit\Framework\TestCase;
use RespiraTui\Schema\Problems;
use RespiraTui\Schema\SchemaValidator;
use RespiraTui\Support\Json;

/** Schemas and values are written as JSON, which keeps {} and [] apart. */
final class SchemaValidatorTest extends TestCase {
	private const EXACT    = SchemaValidator::EXACT;
	private const INPUT    = SchemaValidator::INPUT;
	private const ARGUMENT = SchemaValidator::ARGUMENT;

	/** @dataProvider accepted */
	public function test_what_is_accepted( int $mode, string $schema, string $given, string $expected ): void {
		self::assertSame( array( $expected, array() ), self::check( $mode, $schema, $given ) );
	}

	public static function accepted(): array {
		$count = '{"properties": {"n": {"type": "integer", "default": 5}}}';
		return array(
			'text as a number'         => array( self::INPUT, '{"type": "integer"}', '" 12 "', '12' ),
			'text as a flag'           => array( self::INPUT, '{"type": "boolean"}', '"No"', 'false' ),
			'text as a list'           => array( self::INPUT, '{"type": "array", "items": {"type": "integer"}}', '"1, 2\n3"', '[1,2,3]' ),
			'text as an object'        => array( self::INPUT, '{"type": "object"}', '"{}"', '{}' ),
			'digits stay text'         => array( self::INPUT, '{"type": "string"}', '"007"', '"007"' ),
			'a default'                => array( self::INPUT, $count, '{}', '{"n":5}' ),
			'blank means the default'  => array( self::INPUT, $count, '{"n": ""}', '{"n":5}' ),
			'exact adds no default'    => array( self::EXACT, $count, '{}', '{}' ),
			'a number as text'         => array( self::ARGUMENT, '{"type": "string"}', '12', '"12"' ),
			'an argument is not split' => array( self::ARGUMENT, '{"type": "array"}', '"a, b"', '["a, b"]' ),
			'the exact form wins'      => array( self::INPUT, '{"anyOf": [{"type": "integer"}, {"type": "string"}]}', '"7"', '"7"' ),
			'characters, not bytes'    => array( self::EXACT, '{"maxLength": 2}', '"éé"', '"éé"' ),
			'a decimal step'           => array( self::EXACT, '{"multipleOf": 0.1}', '0.3', '0.3' ),
		);
	}

	/** @dataProvider refused */
	public function test_what_is_refused( int $mode, string $schema, string $given, string $message ): void {
		self::assertSame( array( "The value $message." ), array_column( self::check( $mode, $schema, $given )[1], 'message' ) );
	}

	public static function refused(): array {
		return array(
			array( self::EXACT, '{"type": "integer"}', '"12"', 'must be a whole number, not text' ),
			array( self::INPUT, '{"type": "integer"}', '1.5', 'must be a whole number, not a number' ),
			array( self::INPUT, '{"type": "array"}', '"[1, 2"', 'must be a list, not text' ),
			array( self::EXACT, '{"enum": ["a", 1]}', '"1"', 'must be one of "a", 1' ),
			array( self::EXACT, '{"enum": ["hunter2"], "writeOnly": true}', '"hunter"', 'is not one of its allowed values' ),
			array( self::EXACT, '{"minLength": 1}', '""', 'must not be empty' ),
			array( self::EXACT, '{"pattern": "^a$"}', '"a\n"', 'must match ^a$' ),
			array( self::EXACT, '{"minimum": 1, "exclusiveMinimum": true}', '1', 'must be more than 1' ),
			array( self::EXACT, '{"exclusiveMaximum": 5}', '5', 'must be less than 5' ),
			array( self::EXACT, '{"uniqueItems": true}', '[{}, {}]', 'must not repeat an entry' ),
			array( self::EXACT, '{"format": "date"}', '"2030-02-30"', 'must be a date written as 2030-12-31' ),
			array( self::EXACT, '{"oneOf": [{"type": "integer"}, {"minimum": 0}]}', '1', 'matches more than one of its allowed forms' ),
			array( self::EXACT, '{"not": {"const": 1}}', '1', 'has a form that is not allowed' ),
		);
	}

	public function test_every_problem_is_reported_at_its_pointer(): void {
		$schema   = '{"properties": {"a/b": {"items": {"type": "integer"}}, "title": {}}, "required": ["title"], "additionalProperties": false}';
		$problems = self::check( self::INPUT, $schema, '{"a/b": [1, "x"], "titel": "Hi"}' )[1];
		$expected = array( '/a~1b/1' => 'invalid_type', '/title' => 'missing_input', '/titel' => 'unknown_input' );
		self::assertSame( $expected, array_column( $problems, 'code', 'pointer' ) );

		$rename = array( 'label' => 'Rename "titel" to "title"', 'op' => 'move', 'path' => '/title', 'value' => null, 'source' => '/titel' );
		self::assertSame( array( $rename ), $problems[1]['fixes'] );
	}

	/** @return array{string, array[]} The checked value and its problems. */
	private static function check( int $mode, string $schema, string $given ): array {
		$problems = new Problems();
		$checked  = ( new SchemaValidator( $problems, $mode, 'input' ) )->check( Json::decode( $given ), Json::decode( $schema ) );
		return array( Json::readable( $checked ), $problems->found );
	}
}
