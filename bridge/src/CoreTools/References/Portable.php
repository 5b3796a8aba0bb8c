<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\References;

use RespiraTui\Model\Integration;

/** For an integration whose plugin's data needs more than WordPress's own rules to be carried to another site. */
interface Portable extends Integration {
	/** Asked only while the plugin is active. */
	public function portability( Rules $rules ): void;
}
