<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools;

use RespiraTui\Schema\Problems;
use RespiraTui\Schema\Schema;
use RespiraTui\Schema\SchemaValidator;
use RespiraTui\Support\Html;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;

/** What a meta key was registered to hold. A value of another type makes WordPress's own editor fail to save the object. */
final class MetaType {
	private string $key;
	private array $registration;

	public function __construct( string $kind, string $subtype, string $key ) {
		$registered         = $GLOBALS['wp_meta_keys'][ $kind ] ?? array();
		$this->key          = $key;
		$this->registration = $registered[ $subtype ][ $key ] ?? $registered[''][ $key ] ?? array();
	}

	/** Whether it has one row. Null where nobody has said. */
	public function is_single(): ?bool {
		$single = $this->registration['single'] ?? null;
		// False is also the default, which plugins leave on a key that holds one list.
		$is_unsure = ! $single && 'array' === ( $this->registration['type'] ?? '' ) && ! $this->registration['show_in_rest'];
		return null === $single || $is_unsure ? null : (bool) $single;
	}

	/**
	 * @param mixed $value One row's JSON value.
	 * @return mixed As WordPress would give it back; null for a blank that the type cannot hold.
	 */
	public function convert( $value ) {
		$value = is_scalar( $value ) ? (string) $value : $value;
		$rest  = $this->registration['show_in_rest'] ?? false;
		$rules = ( is_array( $rest ) ? $rest['schema'] ?? array() : array() ) + array( 'type' => $this->registration['type'] ?? 'string' );
		// A registration that names no type says "string", whatever the plugin stores.
		if ( null === $value || ( 'string' === $rules['type'] && ! $rest ) ) {
			return Json::to_php( $value );
		}
		if ( '' === $value ) {
			return array_intersect( (array) $rules['type'], array( 'string', 'boolean' ) ) ? '' : null;
		}
		$name     = "The meta \"$this->key\"";
		$problems = new Problems();
		$checked  = ( new SchemaValidator( $problems, SchemaValidator::ARGUMENT, 'key' ) )->check( $value, Schema::of( $rules['type'] ), '/meta', $name );
		$problems->refuse( 'respira_invalid_args' );
		$checked = Json::to_php( $checked );
		$verdict = $rest ? rest_validate_value_from_schema( $checked, rest_default_additional_properties_to_false( $rules ), $this->key ) : true;
		if ( is_wp_error( $verdict ) ) {
			throw new Refusal( 'respira_invalid_args', "$name does not fit its registered schema: " . Html::to_text( $verdict->get_error_message() ) );
		}
		// 19.90 keeps its zero.
		if ( is_float( $checked ) && is_string( $value ) ) {
			return trim( $value );
		}
		return is_scalar( $checked ) ? (string) $checked : $checked;
	}
}
