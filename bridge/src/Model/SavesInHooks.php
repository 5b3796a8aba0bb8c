<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** For an integration whose plugin does a part of its own saving in hooks. What those write was asked for, and is no side effect. */
interface SavesInHooks {
	public function is_saving_hook( string $hook ): bool;
}
