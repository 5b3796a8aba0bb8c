<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** An integration that does nothing, to extend. */
abstract class BaseIntegration implements Integration {
	public function describe( PluginData $data ): void {
	}

	public function owner_of( string $table, array $row ): ?ObjectId {
		return null;
	}

	public function tools(): array {
		return array();
	}

	public function rebuild( array $objects ): void {
	}
}
