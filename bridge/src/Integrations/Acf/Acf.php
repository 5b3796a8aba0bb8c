<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Acf;

use RespiraTui\Model\Addon;
use RespiraTui\Model\BaseIntegration;
use RespiraTui\Model\HoldsReferences;
use RespiraTui\Model\KnowsProse;
use RespiraTui\Model\ObjectId;

/** Advanced Custom Fields, and Secure Custom Fields, which has the same API. */
final class Acf extends BaseIntegration implements Addon, HoldsReferences, KnowsProse {
	/** What the value of each type of field names. */
	private const KINDS = array(
		'image'        => 'media',
		'file'         => 'media',
		'gallery'      => 'media',
		'post_object'  => 'post',
		'page_link'    => 'post',
		'relationship' => 'post',
		'taxonomy'     => 'term',
	);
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

	public function is_active(): bool {
		return defined( 'ACF_VERSION' );
	}

	public function is_prose( ObjectId $object, string $name ): ?bool {
		$key  = 'option' === $object->kind ? get_option( "_$name" ) : get_metadata( $object->kind, $object->number(), "_$name", true );
		$type = is_string( $key ) && 0 === strpos( $key, 'field_' ) ? acf_get_field( $key )['type'] ?? '' : '';
		return self::IS_PROSE[ $type ] ?? null;
	}

	/** A field's key is kept beside its value, under the same name with an underscore. */
	public function references_in( array $members ): array {
		$references = array();
		foreach ( function_exists( 'acf_get_field' ) ? $members : array() as $name => $value ) {
			$key  = $members[ "_$name" ] ?? null;
			$type = is_string( $key ) && 0 === strpos( $key, 'field_' ) ? acf_get_field( $key )['type'] ?? '' : '';
			if ( isset( self::KINDS[ $type ] ) ) {
				$references[] = array( self::KINDS[ $type ], $value );
			}
		}
		return $references;
	}
}
