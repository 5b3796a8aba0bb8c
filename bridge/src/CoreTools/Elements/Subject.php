<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements;

use Closure;
use RespiraTui\Sessions\FieldChange;
use RespiraTui\Tools\Plan;

/** Where a page is kept: in a post, or in a theme's template. */
interface Subject {
	/** The same for each step that works on it. */
	public function key(): string;

	public function label(): string;

	public function page(): Page;

	/** The result's fields that say which page this is, and its version. */
	public function result(): array;

	/**
	 * Its result is result(), as it stands after the write.
	 *
	 * @param Closure(): FieldChange[] $fields What a preview shows.
	 */
	public function plan( Page $edited, Closure $fields ): Plan;
}
