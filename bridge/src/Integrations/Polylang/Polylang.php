<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Polylang;

use RespiraTui\Model\BaseIntegration;
use RespiraTui\Model\PluginData;

/** Polylang limits every query to one language, unless the query says otherwise. */
final class Polylang extends BaseIntegration {
	public function name(): string {
		return 'polylang';
	}

	public function is_active(): bool {
		return defined( 'POLYLANG_VERSION' );
	}

	public function describe( PluginData $data ): void {
		$data->query_vars( array( 'lang' => '' ) );
	}
}
