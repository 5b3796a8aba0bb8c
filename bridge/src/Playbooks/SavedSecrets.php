<?php
declare( strict_types=1 );

namespace RespiraTui\Playbooks;

use RespiraTui\Schema\Schema;
use RespiraTui\Schema\Secrets;
use RespiraTui\Support\Json;
use RespiraTui\Support\RequestState;
use stdClass;

/** The secrets in saved playbooks. Runs use them, and only those who may write playbooks read them. */
final class SavedSecrets {
	/** @var array<string, ?DefinitionSecrets> By id and version; null while it is being worked out. */
	private array $found = array();

	public static function may_read(): bool {
		return current_user_can( 'manage_options' );
	}

	/** Its input schema with every secret input marked, so that records and errors leave them all out. */
	public static function marked_schema( stdClass $playbook ): stdClass {
		$inputs = self::of( $playbook )->inputs ?? array();
		$mark   = static fn( stdClass $schema, string $pointer ): stdClass =>
			in_array( $pointer, $inputs, true ) ? (object) ( array( 'writeOnly' => true ) + (array) $schema ) : $schema;
		return $inputs ? Schema::map( $playbook->definition->input_schema, $mark, '/input_schema' ) : $playbook->definition->input_schema;
	}

	/** Its input schema for everyone, and for callers who would send a mask back: a keyword that holds a secret is left out. */
	public static function public_schema( stdClass $playbook ): stdClass {
		$schema = $playbook->definition->input_schema;
		if ( ! preg_match( '/"(' . implode( '|', Schema::VALUE_KEYWORDS ) . ')"/', Json::encode( $schema ) ) ) {
			return $schema;
		}
		$literals = implode( "/\n", array_keys( self::of( $playbook )->literals ) ) . '/';
		$strip    = static function ( stdClass $node, string $pointer ) use ( $literals ): stdClass {
			$hides = static fn( string $keyword ): bool => false !== strpos( $literals, "$pointer/$keyword/" );
			// Callers need not give what has a default, though they no longer see that it has.
			if ( is_array( $node->required ?? null ) ) {
				$is_needed      = static fn( string $name ): bool => ! $hides( substr( Json::pointer( '/properties', $name ), 1 ) . '/default' );
				$node->required = array_values( array_filter( $node->required, $is_needed ) );
			}
			return (object) array_diff_key( (array) $node, array_flip( array_filter( Schema::VALUE_KEYWORDS, $hides ) ) );
		};
		return Schema::map( $schema, $strip, '/input_schema' );
	}

	/** A playbook as the current user may read it, with the places of its secrets. */
	public static function shown( stdClass $playbook ): stdClass {
		$secrets = self::of( $playbook );
		return (object) ( (array) self::masked( $playbook, $secrets ) + $secrets->describe() );
	}

	/**
	 * An input that a later version marks was as secret in the earlier ones.
	 *
	 * @param stdClass[] $versions
	 * @return stdClass[]
	 */
	public static function shown_versions( array $versions ): array {
		if ( self::may_read() ) {
			return $versions;
		}
		$find     = static fn( array $paths ): array => array_map(
			static fn( stdClass $one ) => new DefinitionSecrets( $one->definition, $one->definition->input_schema, $paths ),
			$versions
		);
		$paths    = array_merge( ...array_map( static fn( DefinitionSecrets $one ): array => $one->paths(), $find( array() ) ) );
		$found    = $find( $paths );
		$literals = array_merge( ...array_map( 'array_values', array_column( $found, 'literals' ) ) );
		foreach ( $found as $secrets ) {
			$secrets->add_copies_of( $literals );
		}
		return array_map( static fn( stdClass $one, DefinitionSecrets $secrets ) => self::masked( $one, $secrets ), $versions, $found );
	}

	/** What a playbook returns has the schemas of the inputs that it passes on, and of those of the playbooks that it calls. */
	public static function shown_output( stdClass $schema ): stdClass {
		$strip = static fn( stdClass $node ): stdClass => (object) array_diff_key( (array) $node, array_flip( Schema::VALUE_KEYWORDS ) );
		return self::may_read() ? $schema : Schema::map( $schema, $strip );
	}

	/**
	 * A reply whose runs' results repeat no secret of the playbooks that this request has used.
	 *
	 * @param mixed $reply
	 * @return mixed
	 */
	public static function shown_results( $reply ) {
		$literals = array_filter( array_column( array_filter( RequestState::of( self::class )->found ), 'literals' ) );
		if ( ! $literals || ! is_array( $reply ) || self::may_read() ) {
			return $reply;
		}
		$secrets = new Secrets();
		$secrets->learn( $literals, new stdClass(), true );
		$mask = static fn( array $run ): array => isset( $run['result'] ) ? array( 'result' => $secrets->mask_texts( $run['result'] ) ) + $run : $run;
		return isset( $reply['runs'] ) ? array( 'runs' => array_map( $mask, $reply['runs'] ) ) + $reply : $mask( $reply );
	}

	/**
	 * @param mixed                 $value
	 * @param array<string, scalar> $literals By pointer.
	 * @return mixed
	 */
	public static function mask( $value, array $literals, string $pointer = '' ) {
		if ( ! $literals || ! Json::is_container( $value ) ) {
			return isset( $literals[ $pointer ] ) ? Secrets::MASK : $value;
		}
		$masked = array();
		foreach ( $value as $key => $entry ) {
			$masked[ $key ] = self::mask( $entry, $literals, Json::pointer( $pointer, $key ) );
		}
		return is_array( $value ) ? $masked : (object) $masked;
	}

	/** Null only for a playbook that calls itself, which saving refuses. */
	public static function of( stdClass $playbook ): ?DefinitionSecrets {
		$state = RequestState::of( self::class );
		$key   = "$playbook->id $playbook->version";
		if ( ! array_key_exists( $key, $state->found ) ) {
			$state->found[ $key ] = null;
			$state->found[ $key ] = new DefinitionSecrets( $playbook->definition, $playbook->definition->input_schema );
		}
		return $state->found[ $key ];
	}

	private static function masked( stdClass $saved, DefinitionSecrets $secrets ): stdClass {
		if ( self::may_read() ) {
			return $saved;
		}
		$masked                = clone $saved;
		$masked->definition    = self::mask( $saved->definition, $secrets->literals );
		$masked->output_schema = self::shown_output( $saved->output_schema );
		return $masked;
	}
}
