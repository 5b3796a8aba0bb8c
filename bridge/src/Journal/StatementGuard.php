<?php
declare( strict_types=1 );

namespace RespiraTui\Journal;

use RespiraTui\Journal\Sql\Statement;

/** Sees each write before the journal records it, and may change or refuse it. */
interface StatementGuard {
	/** The code of a refusal that is the guard's verdict, and no failure of the journal. */
	public const REFUSED = 'respira_stale_write';

	/** The statement to send in this one's place; empty for none. */
	public function rewrite( Statement $statement, bool $in_hook ): string;

	/** Called while $wpdb still holds the outcome of its last statement. */
	public function overhear(): void;

	/** Throws if the last statement found someone else's value. */
	public function check_last_write(): void;
}
