<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** For an integration whose plugin can answer an address ahead of the post or term that is there. Asked only while it is active. */
interface AnswersAddresses extends Integration {
	/** The row, if any, that sends visitors from one full address to the other. */
	public function row_that_redirects( string $from, string $to ): ?ObjectId;
}
