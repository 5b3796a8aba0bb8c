<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Acf;

use RespiraTui\CoreTools\Writes;
use RespiraTui\Runs\Guard\WriteGuard;
use RespiraTui\Schema\Problems;
use RespiraTui\Schema\Schema;
use RespiraTui\Schema\SchemaValidator;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use stdClass;

/** A checked write to some of one object's fields. A group keeps the fields that are not given, and a list replaces all rows. */
final class FieldsWrite {
	private const EMOJI = '/[\xf0-\xf4]/';

	/** @var array<string, array{mixed, mixed}> The old and new value of each field that differs, by its label. */
	public array $changes = array();

	/** @var array<string, array> By label. */
	private array $with_emoji = array();
	/** @var array<array{array, mixed}> Each field to save, and its value for ACF. */
	private array $saves = array();
	/** @var array[] Fields inside those that are to have no value. ACF would leave the old one of a group's field. */
	private array $cleared = array();
	/** @var array[] The fields whose whole value changes: of a group, only those inside it that do. */
	private array $replaced = array();
	/** @var array<string, true> The old values, as digests. A row that only moves is not checked again. */
	private array $known = array();

	public function __construct( FieldOwner $owner, stdClass $given ) {
		foreach ( $given as $name => $value ) {
			$field = $owner->field( (string) $name );
			$old   = FieldReader::value( $owner, $field );
			if ( Json::same( $old, $value ) ) {
				continue;
			}
			$count  = count( $this->changes );
			$stored = $this->take( $field, self::checked( $field, $value ), $old, Field::label( $field ), true );
			if ( count( $this->changes ) > $count ) {
				$this->saves[] = array( $field, $stored );
			}
		}
		if ( $owner->key && WriteGuard::current() ) {
			array_map( array( $owner, 'require_as_read' ), $this->replaced );
		}
	}

	/** @param FieldOwner $owner The same object, which exists by now. */
	public function apply( FieldOwner $owner ): void {
		// ACF reads old rows as it saves new ones.
		acf_get_store( 'values' )->reset();
		foreach ( $this->saves as list( $field, $value ) ) {
			acf_update_value( wp_slash( $value ), $owner->key, $field );
		}
		foreach ( $this->cleared as $field ) {
			if ( null !== $owner->stored( $field['name'] ) ) {
				acf_delete_value( $owner->key, $field );
			}
		}
		acf_get_store( 'values' )->reset();
		// ACF does not say whether the database accepted a value.
		foreach ( $this->with_emoji as $label => $field ) {
			if ( ! preg_match( self::EMOJI, (string) maybe_serialize( $owner->stored( $field['name'] ) ) ) ) {
				throw new Refusal( 'respira_write_failed', "WordPress did not save the field \"$label\".", 400, Writes::CHARSET_HINT );
			}
		}
	}

	/**
	 * The tool's schema is looser where groups share a name.
	 *
	 * @param mixed $value
	 * @return mixed
	 */
	private static function checked( array $field, $value ) {
		$problems = new Problems();
		$schema   = Schema::record( array( $field['_name'] => FieldSchema::of( $field ) ) );
		$given    = (object) array( $field['_name'] => $value );
		$checked  = ( new SchemaValidator( $problems, SchemaValidator::ARGUMENT, 'field' ) )->check( $given, $schema, '/fields' );
		$problems->refuse( 'respira_invalid_args' );
		return $checked->{$field['_name']} ?? null;
	}

	/**
	 * Notes what differs, and gives the value for ACF.
	 *
	 * @param mixed $value
	 * @param mixed $old
	 * @param bool  $keeps Whether a group keeps the fields that are not given.
	 * @return mixed
	 */
	private function take( array $field, $value, $old, string $label, bool $keeps ) {
		if ( Field::is_group( $field ) ) {
			$parts = Field::inside( $field );
			return $this->record( $keeps && $value ? array_intersect_key( $parts, (array) $value ) : $parts, $value, $old, "$label > ", $keeps ) ?: array( '' );
		}
		if ( Field::has_rows( $field ) ) {
			$this->replaced = $keeps && ! Json::same( $old, $value ) ? array( ...$this->replaced, $field ) : $this->replaced;
			return $this->rows( $field, $value ?? array(), $old ?? array(), $label );
		}
		$old ??= FieldReader::typed( $field, null );
		if ( $keeps && 'link' === $field['type'] && $value && $old ) {
			$value = (object) ( (array) $value + ( '' === ( $value->url ?? null ) ? array() : (array) $old ) );
		}
		$input  = new FieldInput( $field, $label );
		$stored = isset( $this->known[ self::digest( $field, $value ) ] ) ? self::as_it_was( $field, $value ) : $input->accept( $value );
		$new    = FieldReader::typed( $field, $stored );
		if ( ! Json::same( $old, $new ) ) {
			$this->note( $label, $old, $new );
			$this->replaced    = $keeps ? array( ...$this->replaced, $field ) : $this->replaced;
			$this->with_emoji += preg_match( self::EMOJI, Json::readable( $new ) ) ? array( $label => $field ) : array();
		}
		if ( null === $stored ) {
			$this->cleared[] = $field;
		}
		return $stored;
	}

	private function record( array $parts, ?stdClass $value, ?stdClass $old, string $prefix, bool $keeps ): array {
		$stored = array();
		foreach ( $parts as $name => $part ) {
			$stored[ $part['key'] ] = $this->take( $part, $value->$name ?? null, $old->$name ?? null, $prefix . Field::label( $part ), $keeps );
		}
		return $stored;
	}

	/**
	 * @param stdClass[] $rows
	 * @param stdClass[] $old
	 */
	private function rows( array $field, array $rows, array $old, string $label ): array {
		( new FieldInput( $field, $label ) )->check_count( count( $rows ) );
		$this->remember( $field, $old );
		if ( count( $rows ) !== count( $old ) ) {
			$this->note( "$label (rows)", count( $old ), count( $rows ) );
		}
		$stored = array();
		foreach ( $rows as $index => $row ) {
			$place    = "$label " . ( $index + 1 ) . ' > ';
			$before   = $old[ $index ] ?? null;
			$settings = array();
			foreach ( array( Field::LAYOUT => 'layout', Field::DISABLED => 'hidden', Field::RENAMED => 'label' ) as $key => $word ) {
				$settings[ $key ] = ( $row->$key ?? null ) ?: null;
				if ( ( $before->$key ?? null ) !== $settings[ $key ] ) {
					$this->note( $place . $word, $before->$key ?? null, $settings[ $key ] );
				}
			}
			$layout   = $settings[ Field::LAYOUT ];
			$before   = ( $before->{Field::LAYOUT} ?? null ) === $layout ? $before : null;
			$stored[] = array_filter( $settings ) + $this->record( Field::inside( $field, $index, $layout ), $row, $before, $place, false );
		}
		return $stored;
	}

	/** @param mixed $old */
	private function remember( array $field, $old ): void {
		if ( ! Field::has_rows( $field ) && ! Field::is_group( $field ) ) {
			// A new row must still fill its required fields.
			$this->known += $old || ! $field['required'] ? array( self::digest( $field, $old ) => true ) : array();
			return;
		}
		foreach ( Field::is_group( $field ) ? array( $old ) : $old as $row ) {
			foreach ( Field::inside( $field, 0, $row->{Field::LAYOUT} ?? null ) as $name => $part ) {
				$this->remember( $part, $row->$name );
			}
		}
	}

	/**
	 * @param mixed $old
	 * @param mixed $new
	 */
	private function note( string $label, $old, $new ): void {
		$label = FieldLabels::PREFIX . $label;
		// Labels need not be unique.
		while ( isset( $this->changes[ $label ] ) ) {
			$label .= ' ';
		}
		$this->changes[ $label ] = array( $old, $new );
	}

	/** @param mixed $value */
	private static function digest( array $field, $value ): string {
		return $field['key'] . md5( Json::encode( $value ) );
	}

	/**
	 * @param mixed $value As it was read.
	 * @return mixed
	 */
	private static function as_it_was( array $field, $value ) {
		if ( 'date_picker' === $field['type'] && null !== $value ) {
			return str_replace( '-', '', $value );
		}
		return is_bool( $value ) ? (int) $value : Json::to_php( $value );
	}
}
