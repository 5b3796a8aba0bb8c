<?php
declare( strict_types=1 );

namespace RespiraTui\Runs\Guard;

use RespiraTui\Journal\StatementGuard;
use RespiraTui\Model\CoreTables;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\Table;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Refusal;

/** The error of a write that would overwrite what someone else has saved. */
final class StaleWrite {
	/** @param int|string $id */
	public static function over( string $role, $id, string $field ): Refusal {
		return self::of( self::object( $role, $id ), self::field( $role, $field ) );
	}

	/** @param string $field Its name, for people. */
	public static function of( string $object, string $field ): Refusal {
		return new Refusal(
			StatementGuard::REFUSED,
			'Someone else has changed the ' . $field . ' of ' . Labels::object( $object ) . ' since this run read it.',
			409,
			'Run it again to work from their version, or set overwrite_newer on the step to replace it.',
			compact( 'object', 'field' )
		);
	}

	/** @param int|string $id */
	private static function object( string $role, $id ): string {
		if ( 'term_taxonomy' === $role ) {
			$id = get_term_by( 'term_taxonomy_id', $id )->term_id ?? $id;
		}
		return (string) ObjectId::of( array( 'locations' => 'option', 'term_entries' => 'term' )[ $role ] ?? CoreTables::owner( $role )['kind'], $id );
	}

	private static function field( string $role, string $field ): string {
		switch ( $role ) {
			case 'locations':
				return "menu at $field";
			case 'term_relationships':
				return Labels::taxonomy( $field );
			case 'postmeta':
			case 'termmeta':
			case 'term_entries':
				return Labels::meta( $field );
			default:
				return Labels::field( Table::core( $role ), $field, array() );
		}
	}
}
