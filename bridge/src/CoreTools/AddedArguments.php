<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools;

use RespiraTui\Model\AddsArguments;
use RespiraTui\Model\Argument;
use RespiraTui\Model\CompletesMeta;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\ReadableArgument;
use RespiraTui\Model\ScopeArgument;
use RespiraTui\Runs\Guard\Baseline;
use stdClass;

/** The arguments that integrations add to the tools for posts and terms, as one step gives them. */
final class AddedArguments {
	/** The tools' arguments and aliases that say which object to write, and how. */
	private const RESERVED = array(
		'id', 'post_id', 'page_id', 'term_id', 'parent', 'type', 'taxonomy',
		'include', 'append_terms', 'edit_target', 'match_meta_key', 'keep_existing', 'overwrite_newer',
	);

	/** @var array<string, array{mixed, mixed}> The old and new value of each field, by its label. */
	public array $fields = array();

	private string $kind;
	private string $subtype;
	private array $args;
	/** @var array<string, Argument> */
	private array $given;

	/**
	 * @param string[] $taken The names of the tools' own fields.
	 * @return array<string, stdClass>
	 */
	public static function schemas( string $kind, array $taken ): array {
		return array_map( static fn( Argument $argument ): stdClass => $argument->schema(), self::all( $kind, $taken ) );
	}

	/** @return array<string, stdClass> The schemas of those that are in results too. */
	public static function result_schemas( string $kind ): array {
		$schema = static fn( Argument $argument ): ?stdClass => $argument instanceof ReadableArgument ? $argument->result_schema() : null;
		return array_filter( array_map( $schema, self::all( $kind ) ) );
	}

	/** @return array<string, mixed> Their values. */
	public static function read( string $kind, string $subtype, int $id ): array {
		$is_read = static fn( Argument $argument ): bool => $argument instanceof ReadableArgument && $argument->result_schema();
		return array_map( static fn( ReadableArgument $argument ) => $argument->read( $subtype, $id ), array_filter( self::all( $kind ), $is_read ) );
	}

	/** @param ?int $id Null for an object that does not exist yet. */
	public function __construct( string $kind, string $subtype, ?int $id, array $args ) {
		$this->kind    = $kind;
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

	/** Moves an object that exists to its new language or the like, before its terms and its parent are saved. */
	public function write_scope( int $id ): void {
		foreach ( $this->given as $name => $argument ) {
			if ( $argument instanceof ScopeArgument ) {
				$argument->write( $this->subtype, $id, $this->args[ $name ] );
			}
		}
	}

	/**
	 * Comes after the object's raw meta, which integrations first catch up with.
	 *
	 * @param string[] $meta_keys Those that the step has changed.
	 */
	public function write( int $id, array $meta_keys = array() ): void {
		if ( (array) ( $this->args['meta'] ?? array() ) ) {
			foreach ( array_filter( Integrations::active(), static fn( $one ): bool => $one instanceof CompletesMeta ) as $one ) {
				$one->complete_meta( $this->kind, $this->subtype, $id, $meta_keys, $this->args );
			}
			Integrations::rebuild( array( ObjectId::of( $this->kind, $id ) ) );
		}
		foreach ( $this->given as $name => $argument ) {
			$argument->write( $this->subtype, $id, $this->args[ $name ] );
		}
	}

	/**
	 * @param string[] $taken
	 * @return array<string, Argument>
	 */
	public static function all( string $kind, array $taken = array() ): array {
		$arguments = array();
		foreach ( Integrations::offering( AddsArguments::class ) as $integration ) {
			$added = $integration->is_active() ? $integration->arguments( $kind ) : array();
			$clash = current( array_intersect( array_keys( $added ), array_merge( $taken, self::RESERVED, array_keys( $arguments ) ) ) );
			if ( false !== $clash ) {
				throw Integrations::fault( $integration->name(), "The $kind tools already have an argument \"$clash\"." );
			}
			$arguments += $added;
		}
		return $arguments;
	}
}
