<?php
declare( strict_types=1 );

namespace RespiraTui\Schema;

use RespiraTui\Support\Json;
use RespiraTui\Support\Limits;
use RespiraTui\Support\Suggest;
use RespiraTui\Support\Unknown;
use stdClass;

/**
 * Checks a value against a JSON Schema, fills in defaults, and reads text as the type that the schema wants.
 * WordPress's own validator stops at the first problem, applies no defaults and splits text at spaces.
 */
final class SchemaValidator {
	private const TYPE_NAMES = array(
		'string'  => 'text',
		'integer' => 'a whole number',
		'number'  => 'a number',
		'boolean' => 'true or false',
		'array'   => 'a list',
		'object'  => 'an object',
		'null'    => 'null',
	);
	private const BOOLEANS   = array( 'true' => true, 'yes' => true, 'on' => true, '1' => true, 'false' => false, 'no' => false, 'off' => false, '0' => false );

	/** Nothing is converted. */
	public const EXACT = 0;
	/** Text is converted to any type, as on a command line, and a blank value counts as left out. */
	public const INPUT = 1;
	/** A number is also converted to text, and a single value to a list of one. */
	public const ARGUMENT = 2;

	private Problems $problems;
	private int $mode;
	private string $noun;
	/** Whether the current value is a secret or part of one. Its messages then list no allowed values. */
	private bool $secret = false;

	/** @param string $noun What the keys are called: input, argument or field. */
	public function __construct( Problems $problems, int $mode, string $noun ) {
		$this->problems = $problems;
		$this->mode     = $mode;
		$this->noun     = $noun;
	}

	/**
	 * @param mixed $value
	 * @return mixed The value as the schema wants it.
	 */
	public function check( $value, stdClass $schema, string $pointer = '', string $name = 'The value' ) {
		if ( Secrets::MASK === $value && self::EXACT !== $this->mode && $this->is_secret( $schema ) ) {
			$this->problems->add( 'masked_secret', $pointer, "$name is only the mask of a secret.", 'Give the real value.' );
			return $value;
		}
		$schema = Variants::of( $schema, $value );
		$types  = Schema::types( $schema );
		if ( $value instanceof Unknown ) {
			$given = Schema::types( $value->schema );
			if ( $types && $given && ! self::can_become( $given, $types ) ) {
				$hint = array( 'array' ) === $given ? 'Pick one entry with .0, or make text of it with | join.' : 'Name one of its fields, or add | json.';
				$this->wrong_type( $types, $given[0], $pointer, $name, $hint );
			}
			return $value;
		}
		if ( $types && ! self::has_type( $value, $types ) ) {
			$converted = self::EXACT === $this->mode ? null : $this->convert( $value, $types );
			if ( null === $converted ) {
				$this->wrong_type( $types, Json::type( $value ), $pointer, $name );
				return $value;
			}
			$value = $converted;
		}
		$outer        = $this->secret;
		$this->secret = $outer || ( Json::is_container( $value ) && SecretRule::marks( $schema ) );
		if ( $value instanceof stdClass ) {
			$value = $this->check_object( $value, $schema, $pointer );
		} elseif ( is_array( $value ) && ( $schema->items ?? null ) instanceof stdClass ) {
			foreach ( $value as $index => $entry ) {
				$value[ $index ] = $this->check( $entry, $schema->items, "$pointer/$index", 'Entry ' . ( $index + 1 ) . " of $name" );
			}
		}
		$this->secret = $outer;

		$violation = Constraints::violation( $value, $schema );
		if ( null !== $violation && $this->is_secret( $schema ) ) {
			$this->problems->add( 'invalid_value', $pointer, "$name " . Constraints::violation( $value, $schema, true ) . '.', $schema->description ?? '' );
		} elseif ( null !== $violation ) {
			$this->problems->add( 'invalid_value', $pointer, "$name $violation.", ...self::advice( $value, $schema, $pointer ) );
		}
		return $this->check_alternatives( $value, $schema, $pointer, $name );
	}

	private function check_object( stdClass $given, stdClass $schema, string $pointer ): stdClass {
		$properties = (array) ( $schema->properties ?? array() );
		$checked    = new stdClass();
		$unknown    = array();
		$outer      = $this->secret;
		foreach ( $given as $key => $value ) {
			$rule = Schema::property( $schema, (string) $key );
			if ( null === $rule ) {
				$unknown[] = (string) $key;
			} elseif ( ! isset( $properties[ $key ] ) || ! $this->is_left_out( $value, $rule ) ) {
				$this->secret  = $outer || ( self::EXACT !== $this->mode && SecretRule::is_secret_key( $given, $key ) );
				$checked->$key = $this->check( $value, $rule, Json::pointer( $pointer, $key ), "\"$key\"" );
				$this->secret  = $outer;
			}
		}
		foreach ( self::EXACT === $this->mode ? array() : $properties as $key => $rule ) {
			if ( isset( $rule->default ) && ! property_exists( $checked, (string) $key ) ) {
				$checked->$key = $this->check( $rule->default, $rule, Json::pointer( $pointer, $key ), "The default of \"$key\"" );
			}
		}
		foreach ( is_array( $schema->required ?? null ) ? $schema->required : array() as $key ) {
			if ( ! property_exists( $checked, $key ) ) {
				$this->missing( $key, Suggest::nearest( $key, $unknown ), $properties[ $key ] ?? new stdClass(), $pointer );
			}
		}
		foreach ( $unknown as $key ) {
			$this->unknown( $key, array_keys( array_diff_key( $properties, (array) $given ) ), $pointer );
		}
		return $checked;
	}

	/**
	 * @param mixed $value
	 * @return mixed
	 */
	private function check_alternatives( $value, stdClass $schema, string $pointer, string $name ) {
		foreach ( $schema->allOf ?? array() as $rule ) {
			$value = $this->check( $value, $rule, $pointer, $name );
		}
		if ( isset( $schema->not ) && self::matching_forms( $value, array( $schema->not ), self::EXACT ) ) {
			$this->problems->add( 'invalid_value', $pointer, "$name has a form that is not allowed." );
		}
		foreach ( array( 'anyOf', 'oneOf' ) as $keyword ) {
			if ( isset( $schema->$keyword ) ) {
				$matching = self::matching_forms( $value, $schema->$keyword, self::EXACT )
					?: self::matching_forms( $value, $schema->$keyword, $this->mode );
				if ( ! $matching || ( 'oneOf' === $keyword && count( $matching ) > 1 ) ) {
					$this->problems->add( 'invalid_value', $pointer, "$name matches " . ( $matching ? 'more than one' : 'none' ) . ' of its allowed forms.' );
				}
				$value = $matching[0] ?? $value;
			}
		}
		return $value;
	}

	/**
	 * @param mixed      $value
	 * @param stdClass[] $rules
	 */
	private static function matching_forms( $value, array $rules, int $mode ): array {
		$matching = array();
		foreach ( $rules as $rule ) {
			$problems = new Problems();
			$checked  = ( new self( $problems, $mode, '' ) )->check( $value, $rule );
			if ( ! $problems->found ) {
				$matching[] = $checked;
			}
		}
		return $matching;
	}

	private function is_secret( stdClass $schema ): bool {
		return $this->secret || SecretRule::marks( $schema );
	}

	/** @param mixed $value */
	private function is_left_out( $value, stdClass $rule ): bool {
		// A caller that read the default masked, and sends that back, means the default.
		if ( Secrets::MASK === $value && self::INPUT === $this->mode && isset( $rule->default ) ) {
			return true;
		}
		if ( self::INPUT !== $this->mode || ( null !== $value && '' !== $value ) ) {
			return false;
		}
		$types = Schema::types( $rule );
		return $types && ! self::has_type( $value, $types );
	}

	/**
	 * @param mixed    $value
	 * @param string[] $types
	 * @return mixed Null where it is none of them.
	 */
	private function convert( $value, array $types ) {
		if ( is_string( $value ) ) {
			return $this->read_text( trim( $value ), $types );
		}
		if ( self::is_whole_float( $value ) && in_array( 'integer', $types, true ) ) {
			return (int) $value;
		}
		if ( array() === $value && in_array( 'object', $types, true ) ) {
			return new stdClass(); // PHP callers cannot tell the two apart.
		}
		if ( self::ARGUMENT !== $this->mode || ! is_scalar( $value ) ) {
			return null;
		}
		if ( in_array( 'string', $types, true ) ) {
			return Json::encode( $value );
		}
		return in_array( 'array', $types, true ) ? array( $value ) : null;
	}

	/**
	 * @param string[] $types
	 * @return mixed Null where the text cannot be read as any of them.
	 */
	private function read_text( string $text, array $types ) {
		if ( in_array( 'boolean', $types, true ) && isset( self::BOOLEANS[ strtolower( $text ) ] ) ) {
			return self::BOOLEANS[ strtolower( $text ) ];
		}
		$is_number = is_numeric( $text ) && is_finite( (float) $text );
		$value     = $is_number ? $text + 0 : json_decode( $text, false, Limits::ALL['nesting'] );
		if ( null !== $value && self::has_type( $value, $types ) ) {
			return $value;
		}
		if ( self::is_whole_float( $value ) && in_array( 'integer', $types, true ) ) {
			return (int) $value;
		}
		$is_broken_json = preg_match( '/^[[{]/', $text );
		if ( ! in_array( 'array', $types, true ) || $is_broken_json ) {
			return null;
		}
		$parts = self::INPUT === $this->mode ? str_replace( '\,', ',', preg_split( '/\s*(?:(?<!\\\\),|\n)\s*/', $text ) ) : array( $text );
		return array_values( array_diff( $parts, array( '' ) ) );
	}

	/** @param mixed $value */
	private static function is_whole_float( $value ): bool {
		return is_float( $value ) && floor( $value ) === $value && abs( $value ) < 2 ** 53;
	}

	/**
	 * @param mixed    $value
	 * @param string[] $types
	 */
	private static function has_type( $value, array $types ): bool {
		return in_array( Json::type( $value ), $types, true ) || ( is_int( $value ) && in_array( 'number', $types, true ) );
	}

	/**
	 * Whether a scalar converts depends on its value, so it passes. A list or an object never converts.
	 *
	 * @param string[] $given
	 * @param string[] $wanted
	 */
	private static function can_become( array $given, array $wanted ): bool {
		return array_intersect( $given, $wanted ) || array_diff( $given, array( 'array', 'object', 'null' ) );
	}

	/** @param string[] $types */
	private function wrong_type( array $types, string $given, string $pointer, string $name, string $hint = '' ): void {
		$wanted = implode( ' or ', array_map( static fn( string $type ): string => self::TYPE_NAMES[ $type ] ?? $type, $types ) );
		$this->problems->add( 'invalid_type', $pointer, "$name must be $wanted, not " . ( self::TYPE_NAMES[ $given ] ?? $given ) . '.', $hint );
	}

	private function missing( string $key, ?string $guess, stdClass $rule, string $parent ): void {
		$pointer = Json::pointer( $parent, $key );
		$more    = array( 'name' => $key, 'guess_from' => $guess );
		if ( null !== $guess ) {
			$more['fixes'] = array( Problems::fix( "Rename \"$guess\" to \"$key\"", 'move', $pointer, null, Json::pointer( $parent, $guess ) ) );
		} elseif ( isset( $rule->examples[0] ) && ! $this->is_secret( $rule ) && ! SecretRule::is_secret_name( $key ) ) {
			$more['fixes'] = array( Problems::fix( 'Set it to ' . Json::readable( $rule->examples[0] ), 'add', $pointer, $rule->examples[0] ) );
		}
		$hint = null === $guess ? ( $rule->description ?? '' ) : "\"$guess\" was given. Did you mean \"$key\"?";
		$this->problems->add( "missing_$this->noun", $pointer, "The $this->noun \"$key\" is required.", $hint, $more );
	}

	/** @param array<string|int> $unused */
	private function unknown( string $key, array $unused, string $parent ): void {
		$pointer = Json::pointer( $parent, $key );
		$nearest = Suggest::nearest( $key, $unused );
		$fixes   = array( Problems::fix( "Remove \"$key\"", 'remove', $pointer ) );
		if ( null !== $nearest ) {
			array_unshift( $fixes, Problems::fix( "Rename it to \"$nearest\"", 'move', Json::pointer( $parent, $nearest ), null, $pointer ) );
		}
		$this->problems->add( "unknown_$this->noun", $pointer, "There is no $this->noun \"$key\".", Suggest::hint( $key, $unused ), compact( 'fixes' ) );
	}

	/**
	 * @param mixed $value
	 * @return array{string, array} A hint, and a fix where there is an obvious one.
	 */
	private static function advice( $value, stdClass $schema, string $pointer ): array {
		$nearest = is_string( $value ) ? Suggest::nearest( $value, array_filter( $schema->enum ?? array(), 'is_string' ) ) : null;
		if ( null === $nearest ) {
			return array( $schema->description ?? '', array() );
		}
		return array( "Did you mean \"$nearest\"?", array( 'fixes' => array( Problems::fix( "Use \"$nearest\"", 'replace', $pointer, $nearest ) ) ) );
	}
}
