<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements;

use RespiraTui\Tools\StepContext;

/** The two element tools that only read. */
final class ElementReads {
	public static function outline( array $args, StepContext $context ): array {
		$open      = new OpenPage( $args, $context );
		$outline   = $open->outline;
		$elements  = isset( $args['under_heading'] ) ? Selector::under( $outline, $outline->elements, $args['under_heading'] ) : $outline->elements;
		$selectors = new StableSelectors( $outline );
		$listed    = array();
		foreach ( $elements as $element ) {
			if ( count( $element->ancestors() ) <= ( $args['depth'] ?? PHP_INT_MAX ) ) {
				$listed[] = $outline->summary( $element ) + array( 'src' => $element->facts()['src'], 'selector' => $selectors->of( $element ) );
			}
		}
		return $open->result() + array( 'count' => count( $listed ), 'elements' => $listed );
	}

	public static function find( array $args, StepContext $context ): array {
		$open  = new OpenPage( $args, $context );
		$found = array();
		foreach ( $open->select( $args ) as $element ) {
			$more    = array_intersect_key( $element->facts(), array_flip( array( 'html', 'src', 'class', 'attributes' ) ) );
			$found[] = array_replace( $open->outline->summary( $element ), array( 'text' => $element->text() ), $more );
		}
		return $open->result() + array( 'count' => count( $found ), 'element' => $found[0] ?? null, 'elements' => $found );
	}
}
