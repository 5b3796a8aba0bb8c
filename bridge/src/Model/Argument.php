<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

use stdClass;

/** An argument that an integration adds to core tools. In both methods, $subtype is the post type or the taxonomy, and $value fits the schema. */
interface Argument {
	public function schema(): stdClass;

	/**
	 * Checks the value and the user's rights, and throws a Refusal if the step must not run. A preview calls it too, so it must not write.
	 *
	 * @param ?int  $id Null for an object that does not exist yet.
	 * @param mixed $value
	 * @return array<string, array{mixed, mixed}> The old and new value of each field, by its label.
	 */
	public function plan( string $subtype, ?int $id, $value ): array;

	/**
	 * Called after the object and its meta are saved, unless the step changes no field at all. It needs no undo code.
	 *
	 * @param mixed $value
	 */
	public function write( string $subtype, int $id, $value ): void;
}
