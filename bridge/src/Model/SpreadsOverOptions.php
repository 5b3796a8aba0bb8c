<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** For an integration whose plugin stores one value as several options. A restore takes back all of them or none. */
interface SpreadsOverOptions extends Integration {
	/** A name that all options of that value share; null for an option that the plugin does not know. */
	public function value_behind( string $option ): ?string;
}
