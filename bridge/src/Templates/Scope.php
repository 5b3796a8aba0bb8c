<?php
declare( strict_types=1 );

namespace RespiraTui\Templates;

use RespiraTui\Schema\Schema;
use RespiraTui\Support\Html;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use RespiraTui\Support\Unknown;
use stdClass;

/** The names that a template can read. Validation binds unknown values, so it uses the same code as a run. */
final class Scope {
	public const RESERVED = array( 'input', 'site', 'now', 'item', 'index', 'true', 'false', 'null' );

	/** @var array<string, Value> */
	public array $bound = array();

	/** @param ?int $now A timestamp in place of the present. */
	public static function starting_with( Value $input, ?int $now = null ): self {
		$site  = array(
			'name'        => array( 'The site\'s title.', Html::to_text( (string) get_option( 'blogname' ) ) ),
			'description' => array( 'Its tagline.', Html::to_text( (string) get_option( 'blogdescription' ) ) ),
			'url'         => array( 'Its home address.', home_url() ),
			'language'    => array( 'Its language, such as en_US.', get_locale() ),
			'timezone'    => array( 'Its time zone.', wp_timezone_string() ),
			'environment' => array( 'production, staging, development or local.', wp_get_environment_type() ),
		);
		$began = current_datetime()->setTimestamp( $now ?? time() );
		$scope = new self();

		$scope->bound = array(
			'input' => $input,
			'site'  => new Value(
				(object) array_map( static fn( array $field ): string => $field[1], $site ),
				Schema::record( array_map( static fn( array $field ): stdClass => Schema::text( $field[0] ), $site ) )
			),
			'now'   => new Value( $began->format( 'c' ), Schema::text( 'When the run began.', array( 'format' => 'date-time' ) ) ),
		);
		return $scope;
	}

	/** @param int|Unknown $index */
	public function with_item( Value $item, $index ): self {
		$scope                 = clone $this;
		$scope->bound['item']  = $item;
		$scope->bound['index'] = new Value( $index, Schema::integer( 'The position in the list, from 0.' ) );
		return $scope;
	}

	/** @param bool $optional If true, a key that the schema allows but the value lacks is absent, not an error. */
	public function resolve( string $path, bool $optional ): Value {
		$segments = explode( '.', $path );
		$value    = $this->bound[ $segments[0] ] ?? null;
		if ( null === $value ) {
			throw self::missing( $segments, 0, array_keys( $this->bound ) );
		}
		for ( $depth = 1; isset( $segments[ $depth ] ) && ! $value->absent; $depth++ ) {
			$key    = $segments[ $depth ];
			$schema = self::child_schema( $value->schema, $key );
			$data   = Json::is_container( $value->data ) ? (array) $value->data : array();
			if ( array_key_exists( $key, $data ) ) {
				$value = new Value( $data[ $key ], $schema );
			} elseif ( $schema && $value->is_unknown() ) {
				$value = Value::unknown( $schema );
			} elseif ( $schema && ( $optional || isset( $value->schema->properties->$key ) ) ) {
				$value = Value::absent();
			} else {
				$is_list = is_array( $value->data ) || array( 'array' ) === Schema::types( $value->schema );
				throw self::missing( $segments, $depth, $is_list ? null : array_keys( $data + (array) ( $value->schema->properties ?? array() ) ) );
			}
		}
		return $value;
	}

	private static function child_schema( stdClass $schema, string $key ): ?stdClass {
		$types = Schema::types( $schema );
		if ( ctype_digit( $key ) && ( isset( $schema->items ) || in_array( 'array', $types, true ) ) ) {
			return Schema::items( $schema );
		}
		return ! $types || in_array( 'object', $types, true ) ? Schema::property( $schema, $key ) : null;
	}

	/**
	 * @param string[]               $segments
	 * @param array<string|int>|null $names    The keys at that depth; null in a list.
	 */
	private static function missing( array $segments, int $depth, ?array $names ): Refusal {
		$path    = implode( '.', $segments );
		$parent  = implode( '.', array_slice( $segments, 0, $depth ) );
		$key     = $segments[ $depth ];
		$nearest = Suggest::nearest( $key, $names ?? array() );
		$nearest = null === $nearest ? null : implode( '.', array_replace( $segments, array( $depth => $nearest ) ) );
		if ( null === $names ) {
			$message = ctype_digit( $key ) ? "the list $parent has no entry $key" : "$parent is a list";
			$hint    = ctype_digit( $key )
				? 'Entries count from 0. Add | default: … where it may be missing.'
				: "Write $parent.0.$key, or use | pluck or | length.";
		} else {
			$message = $depth ? "$parent has no \"$key\"" : "nothing is named \"$key\"";
			$hint    = null === $nearest ? Suggest::hint( $key, $names ) : 'Did you mean {{' . $nearest . '}}?';
		}
		return new Refusal( 'unknown_reference', '{{' . $path . "}} is not there: $message.", 400, $hint, compact( 'path', 'nearest', 'depth' ) );
	}
}
