<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** For an integration that adds arguments to the core tools that create and update posts or terms. */
interface AddsArguments extends Integration {
	/**
	 * Called only while the integration is active.
	 *
	 * @param string $kind post or term.
	 * @return array<string, Argument> By name. Use names that those tools do not have.
	 */
	public function arguments( string $kind ): array;
}
