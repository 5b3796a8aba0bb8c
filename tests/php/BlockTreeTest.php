<?php
declare( strict_types=1 );

namespace RespiraTui\Tests;

use PHPUnit\Framework\TestCase;
use RespiraTui\Support\Blocks\BlockTree;
use RespiraTui\Support\Blocks\Splices;

final class BlockTreeTest extends TestCase {
	public function test_blocks_keep_their_bytes(): void {
		$inner = '<!--  wp:my/card {"a":{"b":"} x"}}  /-->';
		$group = "<!-- wp:group { \"c\": 1 } -->\r\n<div>$inner\t<!-- wp:spacer /--></div><!-- /wp:group -->";
		$tree  = new BlockTree( " Old <b>text</b>\n\n$group\n" );

		list( $classic, $block ) = $tree->root->children;
		self::assertSame( '', $tree->fault );
		self::assertSame( array( 'core/freeform', 'core/group' ), array_column( $tree->root->children, 'name' ) );
		self::assertSame( array( 'Old <b>text</b>', $group, $inner ), array_map( array( $tree, 'source' ), array( $classic, $block, $block->children[0] ) ) );
		self::assertSame( array( '{"a":{"b":"} x"}}', '' ), array_column( $block->children, 'json' ) );
		self::assertSame( "\r\n<div>*\t*</div>", $tree->own_html( $block, '*' ) );
	}

	public function test_comments_that_do_not_pair_up_are_named(): void {
		$faults = array(
			"\n<!-- wp:group --><div>"          => 'The block "group" is never closed (line 2).',
			'<!-- /wp:a/b -->'                  => 'The block "a/b" is closed but never opened (line 1).',
			'<!-- wp:a --><!-- /wp:b -->'       => 'The block "a" is closed as "b" (line 1).',
			'<!-- wp:a {"b":1 --><p>'           => 'The comment of the block "a" never ends (line 1).',
			str_repeat( '<!-- wp:a -->', 5000 ) => 'Blocks are nested more than 200 deep (line 1).',
		);
		foreach ( $faults as $text => $fault ) {
			self::assertSame( $fault, ( new BlockTree( $text ) )->fault );
		}
	}

	public function test_splices_use_the_old_offsets(): void {
		$splices = new Splices();
		$last    = $splices->replace( 8, 8, '!' );
		$splices->replace( 1, 4, '' );
		$splices->replace( 3, 5, '' );
		$splices->replace( 0, 1, 'AA' );

		self::assertSame( 'AAfgh!i', $splices->apply( 'abcdefghi' ) );
		self::assertSame( 5, $splices->start_of( $last ) );
	}
}
