<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Journal\Entry;
use RespiraTui\Journal\Journal;
use RespiraTui\Journal\Log;
use RespiraTui\Schema\Secrets;
use RespiraTui\Sessions\Session;
use RespiraTui\Sessions\Visibility;
use RespiraTui\Tools\Tool;

/**
 * After each post, WordPress counts its terms' posts again and forgets whether the site has several authors. The first makes a long batch
 * quadratic. While posts are written, or one tool is called over and over, both wait. A recovery does them for a run that died.
 */
final class DeferredTermCounts {
	private const AUTHORS_HOOK = array( 'transition_post_status', '__clear_multi_author_cache' );

	// Static, as is the state that they mirror: WordPress's deferral and hooks outlast a request that fails.
	private static ?string $tool = null;
	/** Of the changes since the wait began; null while nothing waits. */
	private static ?Visibility $changes = null;
	private static bool $authors_wait   = false;

	public static function before( Tool $tool ): void {
		$is_repeated = $tool->name === self::$tool;
		self::$tool  = $tool->name;
		if ( ! $is_repeated && ! $tool->defers_counts ) {
			self::release();
			return;
		}
		if ( ! self::$changes ) {
			// An importer that calls an Ability may have counts waiting, and those must not be dropped.
			wp_defer_term_counting( false );
			self::$changes      = new Visibility();
			self::$authors_wait = remove_action( ...self::AUTHORS_HOOK );
		}
		wp_defer_term_counting( true );
	}

	/** @param Entry[] $entries */
	public static function note( array $entries ): void {
		if ( self::$changes ) {
			self::$changes->note( $entries );
		}
	}

	/** What plugins write in response to the new counts belongs to the session too. */
	public static function catch_up( Session $session ): void {
		self::$tool = null;
		if ( ! self::$changes ) {
			return;
		}
		$journal = new Journal( static fn(): Log => $session->log(), new Secrets() );
		$journal->start();
		try {
			self::release();
			$journal->finish_step( true );
		} finally {
			$journal->stop();
		}
	}

	private static function release(): void {
		$changes = self::$changes;
		if ( ! $changes ) {
			return;
		}
		self::$changes = null;
		if ( self::$authors_wait ) {
			add_action( ...self::AUTHORS_HOOK );
			__clear_multi_author_cache();
		}
		$changes->count_terms( static fn(): bool => wp_defer_term_counting( false ) );
	}
}
