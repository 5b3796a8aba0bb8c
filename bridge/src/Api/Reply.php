<?php
declare( strict_types=1 );

namespace RespiraTui\Api;

use RespiraTui\Support\Refusal;

final class Reply {
	public int $status;
	/** @var mixed */
	public $body;

	/** @param mixed $body */
	public function __construct( int $status, $body ) {
		$this->status = $status;
		$this->body   = $body;
	}

	public static function refusing( Refusal $refusal ): self {
		return new self( $refusal->status, $refusal->body() );
	}
}
