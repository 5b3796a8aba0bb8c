<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Checks;

use RespiraTui\Restore\RestoreChunk;

/** Looks at a chunk as the site is now. It adds conflicts, and the edits that forcing them would take. It writes nothing. */
interface Check {
	public static function check( RestoreChunk $chunk ): void;
}
