<?php
declare( strict_types=1 );

namespace RespiraTui\Templates;

use RespiraTui\Schema\Schema;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use stdClass;

/** The filters that choose, order and trim entries. What they give keeps its schema, so later templates are still checked and HTML stays HTML. */
final class ListFilters {
	/** As in Filters. */
	public const ALL = array(
		'where'  => array( 'where: "status", "draft"', 'The entries whose field has this value, or else has any.', array( 'array' ), 'array', 1, 2 ),
		'sort'   => array( 'sort: "title"', 'A list in order, by a field or by its entries; "desc" reverses it.', array( 'array' ), 'array', 0, 2 ),
		'unique' => array( 'unique', 'A list without repeats, or with one entry for each value of a field.', array( 'array' ), 'array', 0, 1 ),
		'first'  => array( 'first', 'The first entry; with a number, a list of that many.', array( 'array' ), null, 0, 1 ),
		'omit'   => array( 'omit: "id"', 'An object, or each entry of a list, without these fields.', array( 'array', 'object' ), null, 1, 100 ),
	);

	/**
	 * Also reports, at save time, a field that the entries cannot have.
	 *
	 * @param Value[] $operands
	 */
	public static function schema( string $name, Value $value, array $operands ): stdClass {
		$known = array_filter( $operands, static fn( Value $operand ): bool => ! $operand->is_unknown() );
		if ( 'omit' === $name ) {
			return self::schema_without( $value->schema, self::texts( $known ) );
		}
		if ( 'first' === $name ) {
			array_map( array( self::class, 'amount' ), $known );
			return $operands ? $value->schema : Schema::items( $value->schema );
		}
		$field = $known[0] ?? null;
		if ( 'sort' === $name ) {
			$field = $known === $operands ? self::order( $operands )[0] : null;
		}
		self::field( Value::unknown( Schema::items( $value->schema ) ), $field );
		return $value->schema;
	}

	/** @param Value[] $operands */
	public static function apply( string $name, Value $value, array $operands, stdClass $schema ): Value {
		if ( 'omit' === $name ) {
			return new Value( self::without( $value->data, self::texts( $operands ) ), $schema );
		}
		$entries = Filters::entries( $value );
		if ( 'first' === $name ) {
			return $operands ? new Value( array_slice( (array) $value->data, 0, self::amount( $operands[0] ) ), $schema ) : $entries[0] ?? Value::absent();
		}
		if ( 'where' === $name ) {
			$matches = static fn( Value $key ): bool => isset( $operands[1] ) ? Filters::equals( $key, $operands[1] ) : $key->is_true();
			$kept    = array_filter( self::keys( $entries, $operands[0] ), $matches );
		} elseif ( 'unique' === $name ) {
			$kept = array_unique( array_map( static fn( Value $key ): string => $key->text(), self::keys( $entries, $operands[0] ?? null ) ) );
		} else {
			$kept = self::sorted( $entries, ...self::order( $operands ) );
		}
		return new Value( array_map( static fn( int $index ) => $entries[ $index ]->data, array_keys( $kept ) ), $schema );
	}

	/**
	 * @param Value[] $entries
	 * @return Value[] A field that an entry lacks, as one post may lack a meta key, is empty.
	 */
	private static function keys( array $entries, ?Value $field ): array {
		return array_map( static fn( Value $entry ): Value => self::field( $entry, $field ), $entries );
	}

	private static function field( Value $entry, ?Value $path ): Value {
		return $path ? Filters::field( $entry, $path, true ) : $entry;
	}

	/**
	 * @param Value[] $operands
	 * @return array{?Value, int} The field, and the direction.
	 */
	private static function order( array $operands ): array {
		$directions = array( 'asc' => SORT_ASC, 'desc' => SORT_DESC );
		$direction  = $operands ? $directions[ strtolower( end( $operands )->text() ) ] ?? null : null;
		if ( ! $direction && isset( $operands[1] ) ) {
			throw Filters::invalid_use( 'sort', 'takes "asc" or "desc" after the field' );
		}
		return array( $direction && ! isset( $operands[1] ) ? null : $operands[0] ?? null, $direction ?? SORT_ASC );
	}

	/**
	 * Numbers go by value, and text as in a file manager. Empty values go last, and equal ones keep their order.
	 *
	 * @param Value[] $entries
	 * @return array Its keys are the entries' old positions.
	 */
	private static function sorted( array $entries, ?Value $field, int $direction ): array {
		$keys = array();
		foreach ( self::keys( $entries, $field ) as $key ) {
			if ( Json::is_container( $key->data ) ) {
				throw Filters::invalid_use( 'sort', 'needs a field that holds text or a number' );
			}
			$keys[] = remove_accents( trim( $key->plain_text() ) );
		}
		$filled    = array_diff( $keys, array( '' ) );
		$positions = array_keys( $filled );
		$flags     = array_filter( $filled, 'is_numeric' ) === $filled ? SORT_NUMERIC : SORT_NATURAL | SORT_FLAG_CASE;
		$filled    = function_exists( 'mb_strtolower' ) ? array_map( 'mb_strtolower', $filled ) : $filled;
		array_multisort( $filled, $direction, $flags, $positions );
		return array_flip( $positions ) + $keys;
	}

	private static function amount( Value $operand ): int {
		return Filters::whole_number( 'first', $operand );
	}

	/**
	 * @param Value[] $operands
	 * @return string[]
	 */
	private static function texts( array $operands ): array {
		return array_map( static fn( Value $operand ): string => $operand->text(), $operands );
	}

	/**
	 * @param mixed    $data
	 * @param string[] $names
	 * @return mixed
	 */
	private static function without( $data, array $names ) {
		if ( is_array( $data ) ) {
			return array_map( static fn( $entry ) => self::without( $entry, $names ), $data );
		}
		if ( null !== $data && ! $data instanceof stdClass ) {
			throw Filters::invalid_use( 'omit', 'drops fields, and these entries have none' );
		}
		return $data ? (object) array_diff_key( (array) $data, array_flip( $names ) ) : null;
	}

	/** @param string[] $names */
	private static function schema_without( stdClass $schema, array $names ): stdClass {
		$copy = clone $schema;
		if ( isset( $schema->items ) ) {
			$copy->items = self::schema_without( $schema->items, $names );
		}
		$fields = (array) ( $schema->properties ?? array() );
		foreach ( $names as $name ) {
			if ( ! Schema::property( $schema, $name ) ) {
				throw new Refusal( 'invalid_filter', "The filter \"omit\" finds no field \"$name\".", 400, Suggest::hint( $name, array_keys( $fields ) ) );
			}
		}
		if ( $fields ) {
			$copy->properties = (object) array_diff_key( $fields, array_flip( $names ) );
		}
		return $copy;
	}
}
