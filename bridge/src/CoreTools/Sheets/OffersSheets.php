<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Sheets;

/** An integration whose objects are exported and imported through its own tools. */
interface OffersSheets {
	/** @return Sheet[] Each takes the place of the core's sheet of the same name. */
	public function sheets(): array;
}
