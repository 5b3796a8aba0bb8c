<?php
declare( strict_types=1 );

namespace RespiraTui\Tools;

use RespiraTui\Schema\Secrets;
use stdClass;

/** What a tool may ask of the run or preview that calls it. */
interface StepContext {
	/** Shows the user a remark about this step. The step does not fail. */
	public function note( string $text ): void;

	/** The values that the run masks in its records. A tool adds those that it reads or writes. */
	public function secrets(): Secrets;

	/** Whether the tool was called by itself, not by a playbook. */
	public function is_direct(): bool;

	/** Whether the tool's plan will only be described, not applied. */
	public function is_preview(): bool;

	/** @return string[] In a preview, the arguments that only a run can tell. The tool is not given them. */
	public function unknown_args(): array;

	/**
	 * Whether nothing but these fields of any result is read, so that a tool may leave out its costly ones.
	 *
	 * @param string[] $fields
	 */
	public function reads_only( array $fields ): bool;

	/**
	 * Runs a saved playbook inside this step.
	 *
	 * @return mixed What it returns.
	 */
	public function run_playbook( string $id, stdClass $args );
}
