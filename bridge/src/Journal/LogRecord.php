<?php
declare( strict_types=1 );

namespace RespiraTui\Journal;

/** One record as it is read from the log. */
final class LogRecord {
	public int $seq;
	public string $run;
	public string $kind;
	public bool $undone;
	public array $data;

	/** @param array<string, string> $row */
	public function __construct( array $row, array $data ) {
		$this->seq    = (int) $row['seq'];
		$this->run    = $row['run'];
		$this->kind   = $row['kind'];
		$this->undone = (bool) $row['undone'];
		$this->data   = $data;
	}
}
