<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements;

use RespiraTui\Schema\Schema;
use stdClass;

/** For each element, the arguments that select it alone and depend least on the rest of the page. */
final class StableSelectors {
	private Outline $outline;
	/** @var array<string, array<int, int>> For each selector, the object ids of its matches and their places among them, from 1. */
	private array $matches = array();

	/** Indexes the page once, since trying each selector on it would cost the square of its size. */
	public function __construct( Outline $outline ) {
		$this->outline = $outline;
		$texts         = array();
		foreach ( $outline->elements as $element ) {
			$id           = spl_object_id( $element );
			$facts        = $element->facts();
			$texts[ $id ] = Selector::text_keys( $element );
			$sections     = array( '' );
			foreach ( $outline->headings_of( $element ) as $heading ) {
				array_push( $sections, ...$texts[ spl_object_id( $heading ) ] );
			}
			$this->index( $element, 'id', $facts['ids'], array( '' ) );
			$this->index( $element, 'admin_label', array( Selector::key( $facts['label'] ) ), array( '' ) );
			$this->index( $element, 'text', $texts[ $id ], $sections );
			$this->index( $element, 'type', array( $element->type ), $sections );
			foreach ( array( ...array_reverse( $element->ancestors() ), $element ) as $holder ) {
				$this->index( $holder, 'containing', array( $holder->type ), $texts[ $id ] );
			}
		}
	}

	public static function schema(): stdClass {
		$fields = array_fill_keys( array( 'identifier_type', 'identifier_value', 'under_heading', 'containing' ), Schema::text() );
		return Schema::record( $fields + array( 'nth' => Schema::integer() ), array(), 'The arguments that select it, even after other edits to the page.' );
	}

	public function of( Element $element ): array {
		$counted = null;
		foreach ( $this->candidates( $element ) as list( $kind, $value, $scope ) ) {
			$matches = $this->matches[ self::name( $kind, 'id' === $kind ? $value : Selector::key( $value ), Selector::key( $scope ) ) ] ?? array();
			if ( '' === $value || ! isset( $matches[ spl_object_id( $element ) ] ) ) {
				continue;
			}
			$selector = array( 'identifier_type' => 'containing' === $kind ? 'type' : $kind, 'identifier_value' => $value );
			if ( '' !== $scope ) {
				$selector[ 'containing' === $kind ? $kind : 'under_heading' ] = $scope;
			}
			if ( 1 === count( $matches ) ) {
				return $selector;
			}
			// The fewer matches it is counted among, the fewer edits can shift it.
			if ( count( $matches ) < ( $counted[0] ?? PHP_INT_MAX ) ) {
				$counted = array( count( $matches ), $selector + array( 'nth' => $matches[ spl_object_id( $element ) ] ) );
			}
		}
		return $counted[1];
	}

	/** @return array<array{string, string, string}> The best first. */
	private function candidates( Element $element ): array {
		$facts    = $element->facts();
		$heading  = $this->outline->nearest_heading( $element );
		$by_name  = array( array( 'id', $facts['ids'][0] ?? '', '' ), array( 'admin_label', $facts['label'], '' ) );
		$text     = $element->short_text() ?: $facts['alt'];
		$by_text  = array( array( 'text', $text, '' ), array( 'text', $text, $heading ) );
		$by_type  = array( array( 'type', $element->type, $heading ), array( 'type', $element->type, '' ) );
		$contents = array();
		foreach ( array( $element, ...$element->descendants() ) as $inner ) {
			if ( '' !== $inner->text() && count( $contents ) < 3 ) {
				$contents[] = array( 'containing', $element->type, $inner->short_text() );
			}
		}
		return array_merge( $by_name, $by_text, $contents, $by_type );
	}

	/**
	 * @param string[] $values
	 * @param string[] $scopes
	 */
	private function index( Element $element, string $kind, array $values, array $scopes ): void {
		foreach ( $values as $value ) {
			foreach ( $scopes as $scope ) {
				$name = self::name( $kind, $value, $scope );

				$this->matches[ $name ][ spl_object_id( $element ) ] ??= count( $this->matches[ $name ] ?? array() ) + 1;
			}
		}
	}

	private static function name( string $kind, string $value, string $scope ): string {
		return "$kind\0$value\0$scope";
	}
}
