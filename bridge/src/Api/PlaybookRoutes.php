<?php
declare( strict_types=1 );

namespace RespiraTui\Api;

use RespiraTui\Playbooks\Analysis;
use RespiraTui\Playbooks\Inputs;
use RespiraTui\Playbooks\Problems;
use RespiraTui\Playbooks\Store;
use stdClass;

/** Managing playbooks. */
final class PlaybookRoutes {
	public static function list( Request $request ): array {
		return $request->flag( 'full' ) ? Store::all() : Store::summaries();
	}

	public static function get( Request $request, string $id ): stdClass {
		return Store::get( $id );
	}

	public static function create( Request $request ): stdClass {
		return Store::create( $request->required( 'definition', 'object' ) );
	}

	public static function replace( Request $request, string $id ): stdClass {
		return Store::replace( $id, $request->required( 'definition', 'object' ), $request->optional( 'expected_version', 'integer' ) );
	}

	public static function update( Request $request, string $id ): stdClass {
		return Store::update( $id, $request->required( 'changes', 'object' ), $request->optional( 'expected_version', 'integer' ) );
	}

	public static function delete( Request $request, string $id ): array {
		Store::delete( $id );
		return array( 'id' => $id, 'deleted' => true );
	}

	public static function versions( Request $request, string $id ): array {
		return Store::versions( $id );
	}

	public static function validate( Request $request ): array {
		return ( new Analysis( $request->required( 'definition', 'object' ) ) )->describe();
	}

	public static function check_rows( Request $request, string $id ): array {
		$schema = Store::get( $id )->definition->input_schema;
		$found  = array();
		foreach ( $request->list( 'rows', 'object' ) as $row => $args ) {
			$problems = new Problems();
			Inputs::check( $schema, $args, $problems );
			array_push( $found, ...array_map( static fn( array $problem ): array => array( 'row' => $row ) + $problem, $problems->found ) );
		}
		return $found;
	}
}
