<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** For an integration whose plugin refers to other objects by id, in a way that the values' names do not show. */
interface HoldsReferences {
	/**
	 * @param array $members One level of a decoded value. For meta and options, the value under its name, and the one under that name with an underscore.
	 * @return array<array{string, mixed}> Pairs of a kind (media, post or term) and an id or a list of ids.
	 */
	public function references_in( array $members ): array;
}
