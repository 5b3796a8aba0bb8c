<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Redirects;

/** One redirect, as any plugin has it. */
final class Redirect {
	public int $id = 0;
	/** A path from the host's root, or a pattern. */
	public string $from;
	/** A path from the host's root, or a full address. Empty where it answers with an error. */
	public string $to;
	public int $code;
	public bool $enabled = true;
	/** Whether `from` is a pattern, or the redirect has conditions. */
	public bool $is_pattern = false;
	public int $hits        = 0;

	public function __construct( string $from, string $to, int $code ) {
		$this->from = $from;
		$this->to   = $to;
		$this->code = $code;
	}
}
