<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements;

use RespiraTui\CoreTools\Posts\PostUpdate;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Schema\Schema;
use stdClass;

/** The schemas of the element tools' arguments. */
final class ElementArgs {
	public static function page(): array {
		$slugs = array( 'examples' => array( 'header', 'footer', 'home', 'single', 'page' ) );
		return array(
			'post_id'  => Schema::integer( 'Which post or page.', Schema::picker( 'post' ) ),
			'template' => Schema::text( 'In place of post_id: a block theme\'s template or part, such as footer.', $slugs ),
		);
	}

	public static function under_heading(): array {
		return array( 'under_heading' => Schema::text( 'Only in the section that this heading begins.', Schema::PLAIN + Schema::ADVANCED ) );
	}

	public static function selector(): array {
		$kinds = array( 'enum' => Selector::TYPES );
		return array(
			'identifier_value' => Schema::text( 'Which element: its text, or what identifier_type says.', Schema::PLAIN + array( 'x-element' => true ) ),
			'identifier_type'  => Schema::text( 'text (the default) is all of its text; content is a part of it, or of a link.', $kinds + Schema::ADVANCED ),
		) + self::under_heading() + array(
			'containing'       => Schema::text( 'Only one that has this whole text, or holds an element that has.', Schema::PLAIN + Schema::ADVANCED ),
			'match_content'    => Schema::text( 'Only one that has these words anywhere in it.', Schema::PLAIN + Schema::ADVANCED ),
			'nth'              => Schema::integer( 'Which of the matches: 1 for the first, -1 for the last.', Schema::ADVANCED ),
		);
	}

	public static function matching(): array {
		return array(
			'all'                => Schema::flag( 'Take every match, instead of refusing several.', Schema::ADVANCED ),
			'optional'           => Schema::flag( 'Pass over a page with no match, instead of failing.', Schema::ADVANCED ),
			'on_ambiguous_match' => Schema::text( 'first is the same as nth 1.', array( 'enum' => array( 'reject', 'first' ) ) + Schema::ADVANCED ),
		);
	}

	public static function saving(): array {
		return Writes::pick( PostUpdate::args(), array( 'edit_target', 'expected_version', 'force', 'confirm_live_edit' ) ) + Writes::overwrite_arg();
	}

	public static function updates( string $description ): stdClass {
		$text = Schema::text( 'Its text, with formatting and links as HTML. For a picture, the caption.', Schema::HTML );
		$drop = array( 'drop_links' => Schema::flag( 'Let the new text lose links that the old one had.', Schema::ADVANCED ) );
		return Schema::record( compact( 'text' ) + self::fields() + $drop, array(), $description );
	}

	public static function insertion(): array {
		return array(
			'position' => Schema::text( 'Beside the element, or inside it. With no element: start or end of the page.', array( 'enum' => Place::POSITIONS ) ),
			'content'  => Schema::text( 'Text, HTML or blocks.', Schema::DOCUMENT ),
			'as'       => Schema::text( 'Make one element of this type, with content as its text.', array( 'enum' => array_keys( NewContent::BLANKS ) ) ),
		) + self::fields() + array(
			'unless_present' => Schema::flag( 'Leave a page that already has this text, so that a second run adds nothing.' ),
		);
	}

	public static function destination(): array {
		$where = 'before, after, start or end of the target; or its new index in the target, from 0.';
		return array(
			'position'              => Schema::of( array( 'string', 'integer' ), $where, array( 'examples' => Place::POSITIONS ) ),
			'target'                => Schema::record( self::selector(), array( 'identifier_value' ), 'The element to move it to. Without one, the page.' ),
			'target_container_path' => Schema::text( 'In place of target: that element\'s path.', Schema::ADVANCED ),
		);
	}

	private static function fields(): array {
		// Templates escape text in these, as in a page builder's data, but for the keys that are never HTML.
		$any = array( 'additionalProperties' => true, 'x-address-keys' => array( 'url', 'href', 'alt', 'name' ) ) + Schema::ADVANCED;
		return array(
			'url'        => Schema::text( 'Where it links to; empty for no link.', Schema::PLAIN ),
			'media_id'   => Schema::integer( 'Its picture or file, from the media library.', Schema::picker( 'media' ) ),
			'alt'        => Schema::text( 'Its picture\'s alternative text.', Schema::PLAIN + Schema::ADVANCED ),
			'attributes' => Schema::of( 'object', 'A block\'s attributes, or a widget\'s settings; null removes one.', $any ),
		);
	}
}
