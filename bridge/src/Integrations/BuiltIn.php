<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations;

use RespiraTui\Model\Integration;

/** The integrations that come with the bridge. */
final class BuiltIn {
	/** @return Integration[] */
	public static function all(): array {
		return array(
			new Elementor(),
			new WooCommerce(),
			new Acf(),
			new Yoast(),
			new Redirection(),
			new ActionScheduler(),
			new AuditLogs(),
			new CachePlugins(),
			new Forms(),
			new Utilities(),
		);
	}
}
