<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

use stdClass;

/** An added argument whose present value is also in the results of posts or terms, under the same name. */
interface ReadableArgument extends Argument {
	/** Null to stay out of results on this site. */
	public function result_schema(): ?stdClass;

	/** @return mixed A value that the argument takes, and that would change nothing. */
	public function read( string $subtype, int $id );
}
