<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** For an integration whose plugin needs more beside a meta value before it reads that value properly. */
interface CompletesMeta extends Integration {
	/**
	 * Called after a step has changed an object's raw meta, while the plugin is active. Unlike rebuild(), never after a restore.
	 *
	 * @param string[] $keys The keys that the step has changed.
	 * @param array    $args The step's arguments.
	 */
	public function complete_meta( string $kind, string $subtype, int $id, array $keys, array $args ): void;
}
