<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations;

use RespiraTui\Model\BaseIntegration;

/** For plugins that the bridge never calls. It only needs to know what their data means. */
abstract class DataOnly extends BaseIntegration {
	public function is_active(): bool {
		return false;
	}
}
