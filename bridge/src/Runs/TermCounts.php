<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Playbooks\Secrets;
use RespiraTui\Sessions\Journal\Journal;
use RespiraTui\Sessions\Log;
use RespiraTui\Sessions\Session;
use RespiraTui\Tools\Tool;

/**
 * WordPress counts a term's posts again after each post, which makes a long batch quadratic. While posts are written, or one tool is
 * called over and over, that waits. A recovery counts for a run that died.
 */
final class TermCounts {
	/** Their results hold no counts. */
	private const POST_WRITERS = '/^respira_(create|update|upsert)_(custom_)?(post|page)/';

	private static ?string $tool = null;

	public static function before( Tool $tool ): void {
		wp_defer_term_counting( $tool->name === self::$tool || 1 === preg_match( self::POST_WRITERS, $tool->name ) );
		self::$tool = $tool->name;
	}

	/** What plugins write when they hear of the new counts belongs to the session too. */
	public static function catch_up( Session $session ): void {
		self::$tool = null;
		if ( ! wp_defer_term_counting() ) {
			return;
		}
		$journal = new Journal( static fn(): Log => $session->log(), new Secrets() );
		$journal->start();
		try {
			wp_defer_term_counting( false );
			$journal->finish_step( true );
		} finally {
			$journal->stop();
		}
	}
}
