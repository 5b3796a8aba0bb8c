<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations;

use RespiraTui\Model\BaseIntegration;

/** For a family of plugins of which the bridge knows only what their data means, and calls none. */
abstract class DataOnly extends BaseIntegration {
	public function is_active(): bool {
		return false;
	}
}
