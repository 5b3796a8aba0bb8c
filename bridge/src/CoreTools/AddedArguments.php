<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools;

use RespiraTui\Model\AddsArguments;
use RespiraTui\Model\Argument;
use RespiraTui\Model\Integrations;
use RespiraTui\Runs\Guard\Baseline;
use stdClass;

/** The arguments that integrations add to the tools for posts and terms, as one step gives them. */
final class AddedArguments {
	/** @var array<string, array{mixed, mixed}> The old and new value of each field, by its label. */
	public array $fields = array();

	private string $subtype;
	private array $args;
	/** @var array<string, Argument> */
	private array $given;

	/** @return array<string, stdClass> */
	public static function schemas( string $kind ): array {
		return array_map( static fn( Argument $argument ): stdClass => $argument->schema(), self::all( $kind ) );
	}

	/** @param ?int $id Null for an object that does not exist yet. */
	public function __construct( string $kind, string $subtype, ?int $id, array $args ) {
		$this->subtype = $subtype;
		$this->args    = $args;
		$this->given   = array_intersect_key( self::all( $kind ), $args );
		if ( $id && $this->given ) {
			Baseline::meta( $kind, $id );
		}
		foreach ( $this->given as $name => $argument ) {
			$this->fields += $argument->plan( $subtype, $id, $args[ $name ] );
		}
	}

	public function write( int $id ): void {
		foreach ( $this->given as $name => $argument ) {
			$argument->write( $this->subtype, $id, $this->args[ $name ] );
		}
	}

	/** @return array<string, Argument> */
	private static function all( string $kind ): array {
		$arguments = array();
		foreach ( Integrations::offering( AddsArguments::class ) as $integration ) {
			$arguments += $integration->is_active() ? $integration->arguments( $kind ) : array();
		}
		return $arguments;
	}
}
