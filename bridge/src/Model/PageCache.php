<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** For an integration whose plugin keeps rendered pages. Each method returns the names of what it called. */
interface PageCache {
	/** @return string[] */
	public function purge_site(): array;

	/** @return string[] */
	public function purge_post( int $id ): array;
}
