<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Routes;

use RespiraTui\Api\Abilities\PlaybookAbilities;
use RespiraTui\Api\Request;
use RespiraTui\CoreTools\Abilities\Gate;
use RespiraTui\CoreTools\Abilities\InvokeTool;
use RespiraTui\Runs\UnsharedCache;
use WP_Ability;

/** Listing other plugins' Abilities, and opting them in. */
final class AbilityRoutes {
	/** Administrators see every one; others only those that they could invoke. */
	public static function list( Request $request ): array {
		self::skip_playbooks( $request );
		$opted_in = Gate::opted_in();
		$listed   = array_fill_keys( $opted_in, array( 'registered' => false ) );
		foreach ( Gate::registered() as $name => $ability ) {
			if ( isset( $listed[ $name ] ) || current_user_can( 'manage_options' ) ) {
				$listed[ $name ] = self::describe( $ability );
			}
		}
		ksort( $listed );
		$entry = static fn( string $name, array $details ): array => compact( 'name' ) + $details + array( 'enabled' => in_array( $name, $opted_in, true ) );
		return array_map( $entry, array_keys( $listed ), $listed );
	}

	public static function set( Request $request ): array {
		self::skip_playbooks( $request );
		UnsharedCache::refuse_writes();
		Gate::set( $request->list( 'names', 'string' ), $request->required( 'enabled', 'boolean' ) );
		return self::list( $request );
	}

	/** A pipe's process goes on to other requests, and WordPress registers Abilities only once. */
	private static function skip_playbooks( Request $request ): void {
		if ( 'rest' === $request->transport ) {
			PlaybookAbilities::leave_out();
		}
	}

	private static function describe( WP_Ability $ability ): array {
		return array(
			'label'         => $ability->get_label(),
			'description'   => $ability->get_description(),
			'category'      => $ability->get_category(),
			'input_schema'  => InvokeTool::schema( $ability->get_input_schema() ),
			'output_schema' => InvokeTool::schema( $ability->get_output_schema() ),
			'readonly'      => Gate::mark( $ability, 'readonly' ),
			'destructive'   => Gate::mark( $ability, 'destructive' ),
			'may_be_step'   => Gate::may_be_step( $ability ),
			'registered'    => true,
		);
	}
}
