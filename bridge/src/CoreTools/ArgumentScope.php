<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools;

use Closure;
use RespiraTui\Model\ScopeArgument;
use RespiraTui\Support\RequestState;
use stdClass;

/** Keeps a step to one of the sets that integrations divide posts and terms into, such as one language. */
final class ArgumentScope {
	/** @var array<array{ScopeArgument, string}> Each argument, and its set. */
	private array $sets = array();
	/** The kind and id of the step's own object, which may be moving in from another set. */
	private array $subject = array();

	/** @param ?int $id Null for an object that does not exist yet. */
	public static function of( string $kind, string $subtype, ?int $id, array $args ): self {
		$scope          = new self();
		$scope->subject = array( $kind, $id );
		foreach ( self::arguments( $kind ) as $argument ) {
			$set = $argument->scope_for( $subtype, $id, $args );
			if ( null !== $set ) {
				$scope->sets[] = array( $argument, $set );
			}
		}
		return $scope;
	}

	/** For an upsert or a list, which looks in every set unless its arguments name one. */
	public static function named( string $kind, string $subtype, array $args ): self {
		return array_filter( array_intersect_key( $args, self::arguments( $kind ) ) ) ? self::of( $kind, $subtype, null, $args ) : new self();
	}

	/** That of the work that is running now. Otherwise it admits everything. */
	public static function current(): self {
		return RequestState::of( self::class );
	}

	/** @return array<string, stdClass> The arguments that narrow a list. */
	public static function filters( string $kind ): array {
		$filter = static fn( ScopeArgument $one ): stdClass => (object) ( array( 'description' => 'Only those in this one.' ) + (array) $one->schema() );
		return array_map( $filter, self::arguments( $kind ) );
	}

	public static function query_vars( string $kind, string $subtype, array $args ): array {
		$vars = array();
		foreach ( array_intersect_key( self::arguments( $kind ), array_filter( $args ) ) as $name => $argument ) {
			$vars += $argument->query_vars( $subtype, $args[ $name ] );
		}
		return $vars;
	}

	/** @return string[] */
	public function names(): array {
		return array_column( $this->sets, 1 );
	}

	public function admits( string $kind, int $id ): bool {
		foreach ( array( $kind, $id ) === $this->subject ? array() : $this->sets as list( $argument, $set ) ) {
			if ( ! $argument->admits( $set, $kind, $id ) ) {
				return false;
			}
		}
		return true;
	}

	/** @param array<int|string> $ids */
	public function narrow( string $kind, array $ids ): array {
		return array_values( array_filter( $ids, fn( $id ): bool => $this->admits( $kind, (int) $id ) ) );
	}

	/** @return mixed What $work returns. */
	public function run( Closure $work ) {
		foreach ( $this->sets as list( $argument, $set ) ) {
			$work = static fn() => $argument->within( $set, $work );
		}
		$current = self::current();
		$outer   = array( $current->sets, $current->subject );

		list( $current->sets, $current->subject ) = array( $this->sets, $this->subject );
		try {
			return $work();
		} finally {
			list( $current->sets, $current->subject ) = $outer;
		}
	}

	/** @return array<string, ScopeArgument> */
	private static function arguments( string $kind ): array {
		return array_filter( AddedArguments::all( $kind ), static fn( $argument ): bool => $argument instanceof ScopeArgument );
	}
}
