<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Restore;

use RespiraTui\Storage\Db;

/** What a restore remembers between pages about where the site uses the things that it would delete. */
final class UsageIndex {
	/** @var array<string, array[]> */
	private array $searches = array();

	/** The site may have changed, so the next check looks again. */
	public function forget(): void {
		$this->searches = array();
	}

	/** The rows of a query that reads a whole table. */
	public function search( string $sql ): array {
		return $this->searches[ $sql ] ??= Db::rows( $sql );
	}
}
