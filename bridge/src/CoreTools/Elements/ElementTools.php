<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements;

use RespiraTui\CoreTools\Posts\Duplicates;
use RespiraTui\Schema\Problems;
use RespiraTui\Schema\Schema;
use RespiraTui\Tools\Tool;

/** The tools for one part of a page: the same for blocks, templates and page builders. */
final class ElementTools {
	/** @return Tool[] */
	public static function tools(): array {
		$page   = array(
			'post_id'         => Schema::integer( 'The post that holds the page; 0 for a template that only the theme has.' ),
			'link'            => Schema::text( 'The page\'s address.', array( 'format' => 'uri' ) ),
			'format'          => Schema::text( 'blocks, or the name of a page builder.' ),
			'content_version' => Schema::text( 'Changes with each edit; for expected_version.' ),
			'count'           => Schema::integer( 'How many elements.' ),
		);
		$src    = Schema::text( 'The address of its picture or file.' );
		$listed = Schema::list( Outline::schema( array( 'src' => $src, 'selector' => StableSelectors::schema() ) ), 'In the page\'s order.' );
		$found  = Outline::schema(
			array(
				'text'       => Schema::text( 'Its own text.' ),
				'html'       => Schema::text( 'That text with its formatting and links.', Schema::HTML ),
				'src'        => $src,
				'class'      => Schema::text( 'Its CSS classes.' ),
				'attributes' => Schema::of( 'object', 'A block\'s attributes, or a widget\'s settings.' ),
			)
		);
		$first  = Schema::of( array( 'object', 'null' ), 'The first match.', array( 'properties' => $found->properties ) );
		$depth  = array( 'depth' => Schema::integer( 'Only elements in at most this many containers.', array( 'minimum' => 0 ) + Schema::ADVANCED ) );
		$reads  = array(
			array(
				'name'        => 'respira_get_page_outline',
				'label'       => 'Outline a page',
				'description' => 'Lists a page\'s headings, paragraphs, buttons, pictures and containers, each with a selector.',
				'args'        => Schema::record( ElementArgs::page() + ElementArgs::under_heading() + $depth ),
				'result'      => Schema::record( $page + array( 'elements' => $listed ) ),
				'read'        => array( ElementReads::class, 'outline' ),
			),
			array(
				'name'        => 'respira_find_element',
				'label'       => 'Find an element',
				'description' => 'Gives one element of a page, with its text, link, picture and attributes.',
				'args'        => Schema::record( ElementArgs::page() + ElementArgs::selector() + ElementArgs::matching(), array( 'identifier_value' ) ),
				'result'      => Schema::record( $page + array( 'element' => $first, 'elements' => Schema::list( $found, 'Every match.' ) ) ),
				'read'        => array( ElementReads::class, 'find' ),
			),
		);
		$edited = array(
			'elements'          => Schema::list( Outline::schema(), 'The first ' . ElementEdit::LISTED . ' that it changed, made, moved or removed.' ),
			'updated'           => Schema::flag( 'Whether anything has changed.' ),
			'duplicate_created' => Schema::flag( 'Whether the edit went to a draft copy.' ),
		);
		$shared = array(
			'group'          => 'Elements',
			'capability'     => 'edit_posts',
			'aliases'        => array( 'page_id' => 'post_id', 'id' => 'post_id' ),
			'result'         => Schema::record( $page + $edited + Duplicates::result_fields() ),
			'writes_options' => false,
			'defers_counts'  => true,
			'check'          => array( self::class, 'check' ),
		);
		return Tool::several( $shared, array_merge( $reads, self::writes() ) );
	}

	public static function check( array $args, Problems $problems, string $pointer ): void {
		// With both, a template may still leave one out.
		if ( ! isset( $args['post_id'] ) && ! isset( $args['template'] ) ) {
			$problems->add( 'missing_argument', "$pointer/post_id", 'Give either "post_id" or "template".' );
		}
	}

	private static function writes(): array {
		return array(
			array( 'subject' => array_keys( ElementArgs::page() + ElementArgs::selector() ) ) + self::write(
				'update',
				'Changes the text, link, picture or attributes of a heading, a button or any other element. The rest of the page stays as it is.',
				array( 'updates' => ElementArgs::updates( 'What to change.' ) ),
				array( 'identifier_value', 'updates' )
			),
			array( 'plain' => false, 'overwrites' => false ) + self::write(
				'insert',
				'Adds text, a heading, a button, a picture or blocks to a page: at its start or end, or at an element.',
				ElementArgs::insertion(),
				array()
			),
			self::write( 'remove', 'Takes an element out of a page, with all that it holds.', array(), array( 'identifier_value' ) ),
			self::write( 'move', 'Moves an element to another place in its page.', ElementArgs::destination(), array( 'identifier_value', 'position' ) ),
			array( 'overwrites' => false ) + self::write(
				'duplicate',
				'Puts a copy of an element right after it.',
				array( 'updates' => ElementArgs::updates( 'What to change in the copy.' ) ),
				array( 'identifier_value' )
			),
		);
	}

	/** @param string[] $required */
	private static function write( string $action, string $description, array $args, array $required ): array {
		$args = ElementArgs::page() + ElementArgs::selector() + $args + ElementArgs::matching() + ElementArgs::saving();
		return array(
			'name'        => "respira_{$action}_element",
			'label'       => ucfirst( "$action an element" ),
			'description' => $description,
			'args'        => Schema::record( $args, $required ),
			'plan'        => ElementEdit::planner( $action ),
		);
	}
}
