<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations;

use RespiraTui\Model\PluginData;

/** Simple History, Stream, WP Activity Log and Activity Log keep their entries after a restore, so that they still show what happened. */
final class AuditLogs extends DataOnly {
	public function name(): string {
		return 'audit-logs';
	}

	public function describe( PluginData $data ): void {
		$data->tables( PluginData::KEPT, '*simple_history*', '*_stream', '*_stream_meta', '*wsal_*', '*aryo_activity_log' );
	}
}
