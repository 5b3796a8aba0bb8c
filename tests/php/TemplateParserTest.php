<?php
declare( strict_types=1 );

namespace RespiraTui\Tests;

use PHPUnit\Framework\TestCase;
use RespiraTui\Support\Refusal;
use RespiraTui\Templates\Parser;

final class TemplateParserTest extends TestCase {
	/** @dataProvider vectors */
	public function test_the_vectors_that_the_client_shares( array $vector ): void {
		$text = $vector['text'];
		try {
			$templates = array_values( array_filter( Parser::parse( $text ), 'is_array' ) );
		} catch ( Refusal $refusal ) {
			self::assertSame( array( true, 'template_syntax' ), array( $vector['error'] ?? false, $refusal->name ) );
			return;
		}
		// The vectors count characters, and the parser counts bytes.
		$describe = static fn( array $template ): array => array(
			'span'    => array_map( static fn( int $offset ): int => mb_strlen( substr( $text, 0, $offset ) ), $template['span'] ),
			'paths'   => array_column( Parser::operands( $template ), 'path' ),
			'filters' => array_column( $template['filters'], 'name' ),
		);
		self::assertSame( $vector['templates'] ?? 'an error', array_map( $describe, $templates ) );
	}

	public static function vectors(): iterable {
		foreach ( json_decode( file_get_contents( BRIDGE . '/schema/template-vectors.json' ), true ) as $vector ) {
			yield $vector['text'] => array( $vector );
		}
	}

	public function test_literals_keep_their_types(): void {
		$template = Parser::parse( '{{ 7 | f: -1.5, "7", true, null, \'it\\\'s\' }}' )[0];
		self::assertSame( array( 7, -1.5, '7', true, null, "it's" ), array_column( Parser::operands( $template ), 'literal' ) );
	}

	public function test_the_text_around_templates_is_kept(): void {
		self::assertSame( array( 0 => '{"id":', 2 => '} {', 4 => '}' ), array_filter( Parser::parse( '{"id":{{a}}} {{{b}}}' ), 'is_string' ) );
	}
}
