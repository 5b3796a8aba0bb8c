<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Acf;

use RespiraTui\Support\Html;

/** What ACF's description of a field says. Its `name` is where the value is stored, and `_name` is what people call it. */
final class Field {
	/** What the value of each type names. */
	private const KINDS = array(
		'image'        => 'media',
		'file'         => 'media',
		'gallery'      => 'media',
		'post_object'  => 'post',
		'page_link'    => 'post',
		'relationship' => 'post',
		'taxonomy'     => 'term',
		'user'         => 'user',
	);
	/** The key of a row of flexible content that names its layout. */
	public const LAYOUT = 'acf_fc_layout';
	/** The keys that such a row has while it is switched off, or renamed. */
	public const DISABLED = 'acf_fc_layout_disabled';
	public const RENAMED  = 'acf_fc_layout_custom_label';
	/** How each type of date is given and read, and how it is stored. */
	public const DATES = array(
		'date_picker'      => array( 'Y-m-d', 'Ymd' ),
		'date_time_picker' => array( 'Y-m-d H:i:s', 'Y-m-d H:i:s' ),
	);

	/** @return ?string media, post, term or user, for a field that holds ids. */
	public static function kind( array $field ): ?string {
		return self::KINDS[ $field['type'] ] ?? null;
	}

	public static function has_rows( array $field ): bool {
		return in_array( $field['type'], array( 'repeater', 'flexible_content' ), true );
	}

	public static function is_group( array $field ): bool {
		return in_array( $field['type'], array( 'group', 'clone' ), true );
	}

	public static function is_choice( array $field ): bool {
		return in_array( $field['type'], array( 'select', 'checkbox', 'radio', 'button_group' ), true );
	}

	/** Whether it holds several ids or choices. */
	public static function is_multiple( array $field ): bool {
		if ( 'taxonomy' === $field['type'] ) {
			return in_array( $field['field_type'], array( 'checkbox', 'multi_select' ), true );
		}
		return in_array( $field['type'], array( 'gallery', 'relationship', 'checkbox' ), true )
			|| ( ! empty( $field['multiple'] ) && ( self::kind( $field ) || 'select' === $field['type'] ) );
	}

	public static function label( array $field ): string {
		return Html::to_text( (string) $field['label'] ) ?: $field['_name'];
	}

	/**
	 * Tabs, messages and the like hold no value.
	 *
	 * @return array<string, array> By name.
	 */
	public static function named( array $fields ): array {
		$holds_value = static fn( $field ): bool => '' !== (string) ( $field['_name'] ?? '' )
			&& ! in_array( $field['type'], array( 'tab', 'message', 'accordion', 'separator', 'output' ), true );
		return array_column( array_filter( $fields, $holds_value ), null, '_name' );
	}

	/** @return array<string, array> By name. */
	public static function layouts( array $field ): array {
		return array_column( $field['layouts'] ?? array(), null, 'name' );
	}

	/**
	 * The fields of a group or of one row, each with the name that it is stored under there.
	 *
	 * @return array<string, array>
	 */
	public static function inside( array $field, int $row = 0, ?string $layout = null ): array {
		$parts = self::named( ( null === $layout ? $field : self::layouts( $field )[ $layout ] ?? array() )['sub_fields'] ?? array() );
		foreach ( $parts as $name => $part ) {
			if ( self::has_rows( $field ) ) {
				$parts[ $name ]['name'] = "{$field['name']}_{$row}_{$part['name']}";
			} elseif ( 'group' === $field['type'] ) {
				$parts[ $name ]['name'] = "{$field['name']}_$name";
			} else {
				// A clone has no name of its own in storage.
				$parts[ $name ]['name'] = substr( $field['name'], 0, -strlen( $field['_name'] ) ) . $part['name'];
			}
		}
		return $parts;
	}
}
