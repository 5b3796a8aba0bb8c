<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Playbooks\Definition;
use stdClass;

/** Which arguments of each step say something of the row alone. One that is built from what the site holds, as an index is, may differ each time. */
final class RowArguments {
	/** Its result holds nothing but its arguments. */
	private const PURE_TOOL = 'respira_compose_html';

	/** @return string[][] For each step, names such as title or meta.price. */
	public static function of( Definition $definition ): array {
		$known = array( 'input', 'site', 'item' );
		$names = array();
		foreach ( $definition->steps as $index => $step ) {
			$is_own = static function ( $source ) use ( $known ): bool {
				$roots = preg_replace( '/\..*/s', '', FieldsRead::paths( $source ) );
				return array_diff( $roots, array( 'site' ) ) && ! array_diff( $roots, $known );
			};

			$names[ $index ] = array_keys( array_filter( self::flattened( (array) $step->args ), $is_own ) );
			if ( self::PURE_TOOL === $step->tool && $step->capture && $is_own( $step->args ) ) {
				$known[] = $step->capture;
			}
		}
		return $names;
	}

	/** With the entries of an argument such as meta beside the others. */
	public static function flattened( array $args ): array {
		$flat = array();
		foreach ( $args as $name => $value ) {
			foreach ( $value instanceof stdClass ? $value : array( '' => $value ) as $key => $entry ) {
				$flat[ rtrim( "$name.$key", '.' ) ] = $entry;
			}
		}
		return $flat;
	}
}
