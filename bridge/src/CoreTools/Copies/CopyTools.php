<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Copies;

use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\CoreTools\Promotion\Promotion;
use RespiraTui\CoreTools\References\FindTool;
use RespiraTui\Schema\Schema;
use RespiraTui\Tools\Tool;

/** The tool that puts a reviewed copy live. */
final class CopyTools {
	/** @return Tool[] */
	public static function tools(): array {
		$args   = array(
			'id'              => Schema::integer( 'The copy.', Schema::picker( 'post' ) ),
			'overwrite_newer' => Schema::flag( 'Take the copy\'s value even for a field that the original has changed too.', Schema::ADVANCED ),
		);
		$result = array(
			'duplicate_id' => Schema::integer( 'The copy, which is now in the trash.' ),
			'applied'      => Schema::list( Schema::text(), 'The fields that the original has taken from it.' ),
		);
		$spec   = array(
			'name'           => 'respira_apply_duplicate',
			'label'          => 'Apply a copy to its original',
			'group'          => 'Review',
			'capability'     => 'edit_posts',
			'description'    => 'Writes a copy\'s edits to its original, and trashes the copy. Later edits to the original\'s other fields stay.',
			'args'           => Schema::record( $args, array( 'id' ) ),
			'aliases'        => array_fill_keys( array( 'duplicate_id', 'post_id', 'page_id' ), 'id' ),
			'result'         => Schema::record( (array) Posts::schema( true )->properties + $result ),
			'destructive'    => true,
			'writes_options' => false,
			'plan'           => array( ApplyCopy::class, 'plan' ),
		);
		return array( new Tool( $spec ), ...Promotion::tools(), ...FindTool::tools() );
	}
}
