<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\References;

use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;

/**
 * A kind of thing that a plugin keeps in a table or a taxonomy of its own, such as a redirect. Its rows are never copied: it is described,
 * and the other site's plugin makes it. Ids in a description are translated where their names tell their kind, as post_id and term_id do.
 */
interface RecordType {
	/**
	 * @param array<string, ?string> $row A row of the table, or a term's columns.
	 * @return array{label: string, key: array, values: array}|null Null where there is nothing to carry. Throw a Refusal where it cannot be carried.
	 */
	public function describe( array $row ): ?array;

	/** The values of this site's record with that key, if it has one. */
	public function find( array $key ): ?array;

	/** Checks the user's rights, and plans to give the record those values. */
	public function plan( array $key, array $values, StepContext $context ): Plan;
}
