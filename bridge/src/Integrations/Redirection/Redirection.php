<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Redirection;

use RespiraTui\Model\BaseIntegration;
use RespiraTui\Model\PluginData;

/** Redirection. */
final class Redirection extends BaseIntegration {
	public function name(): string {
		return 'redirection';
	}

	public function is_active(): bool {
		return defined( 'REDIRECTION_VERSION' );
	}

	public function describe( PluginData $data ): void {
		$data->counters( 'redirection_items', 'last_count', 'last_access' );
	}
}
