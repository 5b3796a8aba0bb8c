<?php
/** Stands in for ACF: values lie flat in meta, each with its field's key beside it, and nothing is checked on a save. */

define( 'ACF_VERSION', '6' );

function stand_in_field( string $name, string $type, array $more = array() ): array {
	$defaults = array( 'key' => "field_$name", '_name' => $name, 'label' => ucfirst( $name ), 'instructions' => '', 'required' => 0, 'post_type' => '' );
	return $more + compact( 'name', 'type' ) + $defaults;
}

function acf_get_field_groups(): array {
	$group = fn( string $type, string $param = 'post_type' ): array => array(
		'key'      => $type,
		'title'    => $type,
		'active'   => true,
		'location' => array( array( array( 'param' => $param, 'operator' => '==', 'value' => $type ) ) ),
	);
	return array( $group( 'post' ), $group( 'page' ), $group( 'site', 'options_page' ) );
}

function acf_get_options_pages(): array {
	return array( array( 'menu_slug' => 'site', 'page_title' => 'Site', 'post_id' => 'options', 'capability' => 'manage_options' ) );
}

function acf_get_valid_post_id( $id ) {
	return $id;
}

function acf_get_fields( array $group ): array {
	$f       = 'stand_in_field';
	$layouts = array(
		array( 'name' => 'banner', 'sub_fields' => array( $f( 'photo', 'image' ) ) ),
		array( 'name' => 'prose', 'sub_fields' => array( $f( 'words', 'text' ) ) ),
	);
	if ( 'site' === $group['key'] ) {
		return array( $f( 'phone', 'text' ), $f( 'hours', 'repeater', array( 'max' => 0, 'sub_fields' => array( $f( 'day', 'text' ) ) ) ) );
	}
	return 'page' === $group['key'] ? array( $f( 'seats', 'number' ) ) : array(
		$f( 'size', 'select', array( 'choices' => array( 's' => 'Small', 'l' => 'Large' ) ) ),
		$f( 'picture', 'image' ),
		$f( 'place', 'group', array( 'sub_fields' => array( $f( 'city', 'text' ) ) ) ),
		$f( 'faq', 'repeater', array( 'max' => 2, 'sub_fields' => array( $f( 'question', 'text' ) ) ) ),
		$f( 'sections', 'flexible_content', compact( 'layouts' ) ),
	);
}

function acf_get_field( string $key ): ?array {
	return array_column( array_merge( ...array_map( 'acf_get_fields', acf_get_field_groups() ) ), null, 'key' )[ $key ] ?? null;
}

function acf_match_location_rule( array $rule, array $screen ): bool {
	return ( $screen[ $rule['param'] ] ?? null ) === $rule['value'];
}

function acf_get_metadata( $id, string $name, bool $hidden = false ) {
	if ( 'options' === $id ) {
		return get_option( ( $hidden ? '_' : '' ) . "options_$name", null );
	}
	return get_metadata_raw( 'post', $id, $hidden ? "_$name" : $name, true );
}

function acf_update_metadata( $id, string $name, $value, bool $hidden = false ): void {
	$mark = $hidden ? '_' : '';
	'options' === $id ? update_option( "{$mark}options_$name", $value ) : update_metadata( 'post', $id, "$mark$name", $value );
}

function acf_get_value( $id, array $field ) {
	return acf_get_metadata( $id, $field['name'] );
}

function acf_delete_value( $id, array $field ): void {
	delete_post_meta( $id, $field['name'] );
	delete_post_meta( $id, "_{$field['name']}" );
}

function acf_update_value( $value, $id, array $field ): void {
	$parts = function ( array $fields, string $prefix, array $values ) use ( $id ): void {
		foreach ( array_intersect_key( array_column( $fields, null, 'key' ), $values ) as $key => $part ) {
			acf_update_value( $values[ $key ], $id, array( 'name' => "{$prefix}_{$part['name']}" ) + $part );
		}
	};
	if ( 'group' === $field['type'] ) {
		$parts( $field['sub_fields'], $field['name'], $value );
		$value = '';
	} elseif ( isset( $field['sub_fields'] ) || isset( $field['layouts'] ) ) {
		foreach ( $value as $index => $row ) {
			$layout = array_column( $field['layouts'] ?? array(), null, 'name' )[ $row['acf_fc_layout'] ?? '' ] ?? $field;
			$parts( $layout['sub_fields'], "{$field['name']}_$index", $row );
		}
		$value = isset( $field['layouts'] ) ? array_column( $value, 'acf_fc_layout' ) : count( $value );
	}
	acf_update_metadata( $id, $field['name'], $value );
	acf_update_metadata( $id, $field['name'], $field['key'], true );
}

function acf_get_store(): object {
	return new class() {
		public function reset(): void {}
	};
}

function acf_get_field_group_visibility(): bool {
	return true;
}

function acf_validate_value(): bool {
	return true;
}

function acf_allow_unfiltered_html(): bool {
	return current_user_can( 'unfiltered_html' );
}

function acf_flush_value_cache(): void {}

function acf_reset_validation_errors(): void {}
