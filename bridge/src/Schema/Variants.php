<?php
declare( strict_types=1 );

namespace RespiraTui\Schema;

use stdClass;

/** An object that has one of several forms, as `anyOf`, where the key that `x-chosen-by` names says which. */
final class Variants {
	/**
	 * @param mixed $value
	 * @return stdClass The form that the value names. Where it names none, the schema without its forms.
	 */
	public static function of( stdClass $schema, $value ): stdClass {
		$key = $schema->{'x-chosen-by'} ?? null;
		if ( ! is_string( $key ) || ! $value instanceof stdClass ) {
			return $schema;
		}
		foreach ( $schema->anyOf ?? array() as $form ) {
			if ( isset( $value->$key ) && ( $form->properties->$key->const ?? null ) === $value->$key ) {
				return $form;
			}
		}
		return (object) array_diff_key( (array) $schema, array( 'anyOf' => true ) );
	}
}
