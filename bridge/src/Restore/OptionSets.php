<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Model\Integrations;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\SpreadsOverOptions;

/** The options that make up one value, such as a repeater's count and its rows. Restoring only some would leave a value that nobody wrote. */
final class OptionSets {
	/**
	 * @param string[]             $objects
	 * @param callable(): string[] $candidates Asked only where one of the objects is part of a value.
	 * @return string[] The objects, and the candidates that are parts of the same values.
	 */
	public static function complete( array $objects, callable $candidates ): array {
		$values  = array_flip( array_filter( array_map( array( self::class, 'value_behind' ), $objects ) ) );
		$is_part = static fn( string $object ): bool => isset( $values[ self::value_behind( $object ) ?? '' ] );
		return array_values( array_unique( array_merge( $objects, $values ? array_filter( $candidates(), $is_part ) : array() ) ) );
	}

	private static function value_behind( string $object ): ?string {
		$id = ObjectId::parse( $object );
		foreach ( 'option' === $id->kind ? Integrations::offering( SpreadsOverOptions::class ) : array() as $integration ) {
			$value = $integration->value_behind( $id->name() );
			if ( null !== $value ) {
				return $integration->name() . ":$value";
			}
		}
		return null;
	}
}
