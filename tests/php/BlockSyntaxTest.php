<?php
declare( strict_types=1 );

namespace RespiraTui\Tests;

use PHPUnit\Framework\TestCase;
use RespiraTui\Support\BlockSyntax;

final class BlockSyntaxTest extends TestCase {
	/** @dataProvider documents */
	public function test_faults( string $html, string ...$expected ): void {
		$faults = array_column( ( new BlockSyntax( $html ) )->faults, 0 );
		$this->assertCount( count( $expected ), $faults, implode( "\n", $faults ) );
		foreach ( $expected as $index => $words ) {
			$this->assertStringContainsString( $words, $faults[ $index ] );
		}
	}

	public static function documents(): array {
		return array(
			'no blocks'           => array( '<p>wp:group</p><!-- more -->' ),
			'nested'              => array( '<!-- wp:group {"a":{"b":1}} --><!-- wp:my/card /--><!-- /wp:core/group -->' ),
			'an arrow in JSON'    => array( '<!-- wp:a {"b":"x --> y"} /-->' ),
			'a long setting'      => array( '<!-- wp:a {"b":"' . str_repeat( 'x} ', 500000 ) . '"} /-->' ),
			'unclosed inside'     => array( '<!-- wp:group --><!-- wp:list --><!-- /wp:group -->', '"list" is never closed' ),
			'a stray closer'      => array( '<!-- /wp:group -->', 'was not opened' ),
			'a trailing comma'    => array( '<!-- wp:a {"b":1,} --><!-- /wp:a -->', 'not valid JSON' ),
			'an unclosed brace'   => array( '<!-- wp:a {"b":1 /-->', 'not written as' ),
			'no spaces'           => array( '<!--wp:a/-->', 'not written as' ),
			'a cut-off delimiter' => array( '<!-- wp:paragraph <p>Hi</p>', 'not written as' ),
		);
	}
}
