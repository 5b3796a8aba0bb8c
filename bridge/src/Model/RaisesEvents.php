<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** For an integration whose plugin does things that can start a schedule. */
interface RaisesEvents extends Integration {
	/**
	 * Called only while the integration is active.
	 *
	 * @return array<string, Event> By name, such as order.paid.
	 */
	public function events(): array;
}
