<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Acf;

use RespiraTui\Model\Addon;
use RespiraTui\Model\BaseIntegration;
use RespiraTui\Model\HoldsReferences;

/** Advanced Custom Fields, and Secure Custom Fields, which has the same API. */
final class Acf extends BaseIntegration implements Addon, HoldsReferences {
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

	public function name(): string {
		return 'acf';
	}

	public function is_active(): bool {
		return defined( 'ACF_VERSION' );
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
