<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations;

use RespiraTui\Model\BaseIntegration;
use RespiraTui\Model\PluginData;

/** The job queue that WooCommerce and many other plugins bundle. */
final class ActionScheduler extends BaseIntegration {
	public function name(): string {
		return 'action-scheduler';
	}

	public function is_active(): bool {
		return function_exists( 'as_schedule_single_action' );
	}

	public function describe( PluginData $data ): void {
		$data->tables( PluginData::QUEUE | PluginData::NO_USE, '*actionscheduler_*' );
		$data->post_types_without_uses( 'scheduled-action' );
	}
}
