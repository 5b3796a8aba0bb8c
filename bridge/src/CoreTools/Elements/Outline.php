<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements;

use RespiraTui\Schema\Schema;
use stdClass;

/** A page's elements in order, each with the headings that it stands under. */
final class Outline {
	private const NO_HEADING = 7;

	public Element $root;
	/** @var Element[] */
	public array $elements;

	/** @var array<int, Element[]> By object id, the highest heading first. */
	private array $headings = array();
	/** @var array<int, int> The level of the highest heading in each element, by object id. */
	private array $top_levels = array();

	public function __construct( Page $page ) {
		$this->root     = $page->root();
		$this->elements = $this->root->descendants();
		$this->find_top_level( $this->root );
		$open = array();
		foreach ( $this->elements as $element ) {
			// A section ends where the container of the next heading begins, so a card's picture is not under the last card's title.
			while ( $open && end( $open )->level >= $this->top_levels[ spl_object_id( $element ) ] ) {
				array_pop( $open );
			}
			$this->headings[ spl_object_id( $element ) ] = $open;
			if ( $element->level ) {
				$open[] = $element;
			}
		}
	}

	/** @return Element[] */
	public function headings_of( Element $element ): array {
		return $this->headings[ spl_object_id( $element ) ];
	}

	public function nearest_heading( Element $element ): string {
		$headings = $this->headings_of( $element );
		return $headings ? end( $headings )->short_text() : '';
	}

	public function at( string $path ): ?Element {
		$element = $this->root;
		foreach ( preg_split( '~[./]~', trim( $path ), -1, PREG_SPLIT_NO_EMPTY ) as $index ) {
			$element = $element->children[ $index ] ?? null;
		}
		return $element;
	}

	public function summary( Element $element ): array {
		$facts = $element->facts();
		return array(
			'path'        => $element->path(),
			'depth'       => count( $element->ancestors() ),
			'type'        => $element->type,
			'text'        => $element->short_text(),
			'url'         => $facts['url'],
			'media_id'    => $facts['media_id'],
			'alt'         => $facts['alt'],
			'id'          => $facts['ids'][0] ?? '',
			'admin_label' => $facts['label'],
			'heading'     => $this->nearest_heading( $element ),
		);
	}

	/** @param array<string, stdClass> $more */
	public static function schema( array $more = array() ): stdClass {
		$fields = array(
			'path'        => Schema::text( 'Its position in each container, from 0, such as 2.0.1.' ),
			'depth'       => Schema::integer( 'How many containers it is in.' ),
			'type'        => Schema::text( 'Such as heading, button or image.' ),
			'text'        => Schema::text( 'The first 100 letters of its own text.' ),
			'url'         => Schema::text( 'Where it links to.' ),
			'media_id'    => Schema::integer( 'The id of its picture or file, or 0.' ),
			'alt'         => Schema::text( 'Its picture\'s alternative text.' ),
			'id'          => Schema::text( 'Its HTML anchor, or a page builder\'s id for it.' ),
			'admin_label' => Schema::text( 'The name that it was given in the editor.' ),
			'heading'     => Schema::text( 'The nearest heading that it is under.' ),
		);
		return Schema::record( array_replace( $fields, $more ) );
	}

	private function find_top_level( Element $element ): int {
		$level = $element->level ?: self::NO_HEADING;
		foreach ( $element->children as $child ) {
			$level = min( $level, $this->find_top_level( $child ) );
		}
		$this->top_levels[ spl_object_id( $element ) ] = $level;
		return $level;
	}
}
