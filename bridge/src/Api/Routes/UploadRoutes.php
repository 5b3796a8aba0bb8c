<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Routes;

use RespiraTui\Api\Request;
use RespiraTui\Storage\Uploads;
use RespiraTui\Support\Limits;

/** Files that are sent ahead of a run. */
final class UploadRoutes {
	public static function add_part( Request $request, string $id ): array {
		$position = $request->count( 'offset', 0, Limits::ALL['file_bytes'] );
		return array( 'id' => $id, 'size' => Uploads::add_part( $id, $position, $request->required( 'data', 'string' ) ) );
	}
}
