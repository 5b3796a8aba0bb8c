<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Acf;

use RespiraTui\CoreTools\References\Portable;
use RespiraTui\CoreTools\References\Rules;
use RespiraTui\Model\Addon;
use RespiraTui\Model\AddsArguments;
use RespiraTui\Model\BaseIntegration;
use RespiraTui\Model\CompletesMeta;
use RespiraTui\Model\HoldsReferences;
use RespiraTui\Model\KnowsProse;
use RespiraTui\Model\LabelsFields;
use RespiraTui\Model\LabelsOptions;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\OwnsFields;
use RespiraTui\Model\SavesInHooks;
use RespiraTui\Model\SpreadsOverOptions;
use RespiraTui\Support\Json;

/** Advanced Custom Fields, and Secure Custom Fields, which has the same API. A field's key is kept beside its value, under the same name with an underscore. */
final class Acf extends BaseIntegration implements
	Addon,
	AddsArguments,
	CompletesMeta,
	HoldsReferences,
	KnowsProse,
	LabelsFields,
	LabelsOptions,
	OwnsFields,
	Portable,
	SavesInHooks,
	SpreadsOverOptions {
	/** Whether a type of field holds words. The others hold addresses, ids or a mixture, which their shape tells. */
	private const IS_PROSE = array(
		'text'         => true,
		'textarea'     => true,
		'wysiwyg'      => true,
		'select'       => false,
		'radio'        => false,
		'checkbox'     => false,
		'button_group' => false,
		'password'     => false,
	);

	public function name(): string {
		return 'acf';
	}

	public function label(): string {
		return 'ACF';
	}

	public function is_active(): bool {
		return defined( 'ACF_VERSION' );
	}

	public function tools(): array {
		return self::is_loaded() ? AcfTools::tools() : array();
	}

	public function arguments( string $kind ): array {
		return self::is_loaded() ? array( 'fields' => new FieldsArgument( $kind ) ) : array();
	}

	/** Raw meta may hold a field's value only in the form that ACF stores. */
	public function instead_of( string $kind, string $subtype, ?int $id, string $field, $value ): ?string {
		$name  = 0 === strpos( $field, 'meta.' ) && self::is_loaded() ? substr( $field, 5 ) : null;
		$found = null === $name ? null : array_change_key_case( ( new FieldOwner( $kind, $subtype, $id ) )->fields() )[ $name ] ?? null;
		return $found && ! self::is_stored_form( $found, $value ) ? 'Give it in "fields", or use respira_acf_update_fields.' : null;
	}

	/** Without the key beside it, get_field gives an image's id in place of the image. */
	public function complete_meta( string $kind, string $subtype, int $id, array $keys, array $args ): void {
		$owner = self::is_loaded() ? new FieldOwner( $kind, $subtype, $id ) : null;
		foreach ( $owner ? array_intersect_key( $owner->fields(), array_flip( $keys ) ) : array() as $name => $field ) {
			if ( null !== $owner->stored( (string) $name ) && ! $owner->reference( (string) $name ) ) {
				acf_update_metadata( $owner->key, $name, $field['key'], true );
			}
		}
	}

	public function rebuild( array $objects ): void {
		if ( self::is_loaded() ) {
			acf_get_store( 'values' )->reset();
		}
	}

	public function label_of( string $meta_key ): ?string {
		return self::is_loaded() && 0 !== strpos( $meta_key, '_' ) ? FieldLabels::of( $meta_key ) : null;
	}

	public function label_of_option( string $name ): ?string {
		return self::is_loaded() ? OptionFields::label( $name ) : null;
	}

	public function is_annotation( string $name, string $value ): bool {
		return 0 === strpos( $name, '_' ) && ( 0 === strpos( $value, 'field_' ) || 'a:2:{s:8:"disabled";a:0:{}s:7:"renamed";a:0:{}}' === $value );
	}

	public function is_prose( ObjectId $object, string $name ): ?bool {
		$key  = 'option' === $object->kind ? get_option( "_$name" ) : get_metadata( $object->kind, $object->number(), "_$name", true );
		$type = is_string( $key ) && 0 === strpos( $key, 'field_' ) ? acf_get_field( $key )['type'] ?? '' : '';
		return self::IS_PROSE[ $type ] ?? null;
	}

	/** The fields inside a group, a repeater or flexible content are saved by their parent's filter. */
	public function is_saving_hook( string $hook ): bool {
		return (bool) preg_match( '~^acf/(update|delete)_value(/type=(group|clone|repeater|flexible_content))?$~D', $hook );
	}

	public function value_behind( string $option ): ?string {
		return self::is_loaded() ? OptionFields::behind( $option ) : null;
	}

	public function portability( Rules $rules ): void {
		$rules->field_keys['field_\w+'] = static fn( string $key ): bool => (bool) acf_get_field( $key );
	}

	public function references_in( array $members ): array {
		$references = array();
		foreach ( function_exists( 'acf_get_field' ) ? $members : array() as $name => $value ) {
			$key   = $members[ "_$name" ] ?? null;
			$field = is_string( $key ) && 0 === strpos( $key, 'field_' ) ? acf_get_field( $key ) : null;
			$kind  = $field ? Field::kind( $field ) : null;
			if ( $kind ) {
				$references[] = array( $kind, $value );
			}
		}
		return $references;
	}

	/** Versions before 5.7 lack the functions that the tools call. */
	private static function is_loaded(): bool {
		return function_exists( 'acf_get_store' );
	}

	/** @param mixed $value */
	private static function is_stored_form( array $field, $value ): bool {
		if ( null === $value || '' === $value ) {
			return true;
		}
		if ( 'flexible_content' === $field['type'] ) {
			return is_array( $value ) && array_filter( $value, 'is_string' ) === $value;
		}
		if ( 'repeater' === $field['type'] || Field::is_group( $field ) ) {
			return is_numeric( $value );
		}
		$entries = Json::is_container( $value ) && Field::is_multiple( $field ) ? (array) $value : array( $value );
		return ! Field::kind( $field ) || 'page_link' === $field['type'] || array_filter( $entries, 'is_numeric' ) === $entries;
	}
}
