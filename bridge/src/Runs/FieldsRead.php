<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Templates\Parser;
use stdClass;

/** Which fields of its steps' results a playbook reads, so that tools can leave out costly others. */
final class FieldsRead {
	/** @return string[]|null The last name of each path into a capture; null where whole results are read. */
	public static function by( stdClass $definition ): ?array {
		if ( ! isset( $definition->returns ) ) {
			return null;
		}
		$fields = array();
		foreach ( self::paths( array( $definition->steps, $definition->returns ) ) as $path ) {
			$segments = explode( '.', $path );
			if ( in_array( $segments[0], array( 'input', 'site', 'now', 'index' ), true ) ) {
				continue;
			}
			// A whole capture or entry of one; or a key of meta, which may be named like any field.
			if ( preg_match( '/^[^.]+(\.\d+)*$|\.(meta|taxonomies)\./D', $path ) ) {
				return null;
			}
			$fields[] = end( $segments );
		}
		return array_unique( $fields );
	}

	/**
	 * @param mixed $source
	 * @return string[] The paths that its templates read.
	 */
	private static function paths( $source ): array {
		$paths = array();
		if ( Json::is_container( $source ) ) {
			foreach ( $source as $entry ) {
				array_push( $paths, ...self::paths( $entry ) );
			}
			return $paths;
		}
		try {
			$parts = is_string( $source ) ? Parser::parse( $source ) : array();
		} catch ( Refusal $not_a_template ) {
			return array(); // A step's label, or a key that we do not know.
		}
		foreach ( array_filter( $parts, 'is_array' ) as $template ) {
			array_push( $paths, ...array_column( Parser::operands( $template ), 'path' ) );
		}
		return $paths;
	}
}
