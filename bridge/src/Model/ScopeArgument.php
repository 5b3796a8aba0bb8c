<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

use Closure;

/** An added argument that divides posts or terms into separate sets, such as languages. Lists, upserts and the search for a term keep to one set. */
interface ScopeArgument extends Argument {
	/**
	 * The set that an object will be in after a step. Null where this post type or taxonomy is not divided.
	 *
	 * @param ?int $id Null for an object that does not exist yet.
	 */
	public function scope_for( string $subtype, ?int $id, array $args ): ?string;

	/** Whether a post or a term may be used in that set. */
	public function admits( string $scope, string $kind, int $id ): bool;

	/** @return array<string, mixed> The arguments of WP_Query or get_terms that list one set. */
	public function query_vars( string $subtype, string $value ): array;

	/**
	 * Runs a step's planning or its write, so that whatever it creates is in that set.
	 *
	 * @return mixed What $work returns.
	 */
	public function within( string $scope, Closure $work );
}
