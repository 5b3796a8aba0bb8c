<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Acf;

use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Runs\Guard\WriteGuard;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;

/** A post, a term or an options page, and the fields that it has. */
final class FieldOwner {
	/** @var int|string|null What ACF's functions take as `$post_id`. Null for an object that does not exist yet. */
	public $key;

	private string $kind;
	private ?int $id;
	private string $subtype;
	/** @var string[]|null While a field is being checked: the names that its value is stored under. */
	private ?array $names_read = null;
	/** @var array<string, array[]> Each field that it could have, by name. */
	private array $possible = array();
	/** @var array<string, array[]> Those that wp-admin shows for it now. */
	private array $shown = array();

	/** @param string $kind post, term or options. */
	public function __construct( string $kind, string $subtype, ?int $id ) {
		$this->kind    = $kind;
		$this->id      = $id;
		$this->subtype = $subtype;
		if ( 'options' === $kind ) {
			$this->key = acf_get_valid_post_id( FieldGroups::options_pages()[ $subtype ]['post_id'] );
		} else {
			$this->key = $id && 'term' === $kind ? "term_$id" : $id;
		}
		$screen = array( FieldGroups::SUBTYPES[ $kind ][1] => $subtype ) + ( $id && 'post' === $kind ? array( 'post_id' => $id ) : array() );
		foreach ( FieldGroups::possible( $kind, $subtype ) as $group ) {
			$is_shown = acf_get_field_group_visibility( $group, $screen );
			foreach ( FieldGroups::fields( $group ) as $name => $field ) {
				$this->possible[ $name ][] = $field;
				if ( $is_shown ) {
					$this->shown[ $name ][] = $field;
				}
			}
		}
	}

	/** @return array<string, array> Those that it shows, and those that it has a value for. */
	public function fields(): array {
		$fields = array();
		foreach ( array_keys( $this->possible ) as $name ) {
			if ( isset( $this->shown[ $name ] ) || $this->reference( (string) $name ) ) {
				$fields[ $name ] = $this->find( (string) $name );
			}
		}
		return array_filter( $fields );
	}

	/** A group that depends on the template or the terms counts even while it is hidden, since the same step may set those. */
	public function find( string $name ): ?array {
		$fields = $this->shown[ $name ] ?? $this->possible[ $name ] ?? array();
		$key    = count( $fields ) > 1 ? $this->reference( $name ) : null;
		$fields = array_filter( $fields, static fn( array $field ): bool => $field['key'] === $key ) ?: $fields;
		return 1 === count( array_unique( array_column( $fields, 'type' ) ) ) ? reset( $fields ) : null;
	}

	public function field( string $name ): array {
		$field = $this->find( $name );
		if ( ! $field && isset( $this->possible[ $name ] ) ) {
			$hint = 'Set its template or terms in an earlier step, so that only one of the groups applies.';
			throw new Refusal( 'respira_ambiguous_match', "Several field groups of $this->subtype have a different field \"$name\".", 409, $hint );
		}
		if ( ! $field ) {
			$hint = Suggest::hint( $name, array_keys( $this->possible ) );
			throw new Refusal( 'respira_field_not_found', "There is no field \"$name\" for $this->subtype.", 400, $hint );
		}
		return $field;
	}

	/** @return mixed Null where nothing is stored. */
	public function stored( string $name ) {
		if ( null !== $this->names_read ) {
			$this->names_read[] = $name;
		} elseif ( 'options' === $this->kind ) {
			Reads::option( "{$this->key}_$name" );
		} elseif ( $this->id ) {
			Reads::meta( $this->kind, $this->id );
		}
		return $this->key ? acf_get_metadata( $this->key, $name ) : null;
	}

	/** Throws if someone else has changed any part of the field since the run read it. ACF saves inside its hooks, where no statement is checked. */
	public function require_as_read( array $field ): void {
		$reader             = clone $this;
		$reader->names_read = array();
		FieldReader::value( $reader, $field );
		$meta = $this->id ? Baseline::cached_meta( $this->kind, $this->id ) : array();
		foreach ( $reader->names_read as $name ) {
			if ( $this->id ) {
				WriteGuard::require_as_read( "{$this->kind}meta", $this->id, strtolower( $name ), $meta[ strtolower( $name ) ] ?? array() );
			} else {
				WriteGuard::require_as_read( 'options', "{$this->key}_$name", 'option_value', Baseline::fresh_option( "{$this->key}_$name" ) );
			}
		}
	}

	/** The key of the field that a value was saved as. */
	public function reference( string $name ): ?string {
		$key = $this->key ? acf_get_metadata( $this->key, $name, true ) : null;
		return is_string( $key ) && '' !== $key ? $key : null;
	}
}
