<?php
declare( strict_types=1 );

namespace RespiraTui\Api;

/** For transports whose callers expect a tool's own result, and must not take a run that wrote nothing for one that did. */
final class RunAnswer {
	/** @param array $run A proposal, or a dry run. */
	public static function unwritten( array $run ): array {
		if ( ! isset( $run['proposal_id'] ) ) {
			return array( 'status' => $run['status'], 'message' => 'Nothing was written.' ) + wp_array_slice_assoc( $run, array( 'changes', 'notes' ) );
		}
		$message = 'Nothing has been written yet. This waits for a person to approve it, so do not send it again.';
		return array( 'status' => $run['status'], 'proposal_id' => $run['proposal_id'], 'message' => $message );
	}
}
