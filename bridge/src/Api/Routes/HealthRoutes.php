<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Routes;

use RespiraTui\Schedules\WakeUp;
use RespiraTui\Storage\Tables;
use RespiraTui\Tools\Catalogue;

/** What `doctor` looks into, and what `install` repairs. */
final class HealthRoutes {
	public static function check(): array {
		return Tables::describe() + array( 'broken_tools' => array_values( Catalogue::broken() ), 'cron' => WakeUp::describe() );
	}

	public static function repair(): array {
		Tables::repair();
		return Tables::describe();
	}
}
