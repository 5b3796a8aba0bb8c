<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Playbooks\Definition;
use RespiraTui\Playbooks\Step;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Templates\Parser;

/** Which fields of its steps' results a playbook reads, so that tools can leave out costly others. */
final class FieldsRead {
	/** @return string[]|null The last name of each path into a capture; null where whole results are read. */
	public static function by( Definition $definition ): ?array {
		if ( ! isset( $definition->returns ) ) {
			return null;
		}
		$fields  = array();
		$sources = array_map( static fn( Step $step ): array => array( $step->args, $step->when, $step->for_each ), $definition->steps );
		foreach ( self::paths( array( $sources, $definition->returns ) ) as $path ) {
			$segments = explode( '.', $path );
			if ( in_array( $segments[0], array( 'input', 'site', 'now', 'index' ), true ) ) {
				continue;
			}
			// A whole capture or entry of one; or a key inside a field such as meta or seo, which may be named like any field.
			if ( preg_match( '/^[^.]+(\.\d+)*$|\.(meta|taxonomies)\.|\.[^.\d][^.]*\.[^.\d]/D', $path ) ) {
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
	public static function paths( $source ): array {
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
			return array(); // The step fails when it runs.
		}
		foreach ( array_filter( $parts, 'is_array' ) as $template ) {
			array_push( $paths, ...array_column( Parser::operands( $template ), 'path' ) );
		}
		return $paths;
	}
}
