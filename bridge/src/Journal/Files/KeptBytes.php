<?php
declare( strict_types=1 );

namespace RespiraTui\Journal\Files;

use Generator;
use RespiraTui\Journal\Log;
use RespiraTui\Journal\LogReader;
use RespiraTui\Support\Refusal;

/** One file's bytes in a session's log, filed under their hash. They are written and read a piece at a time, so any size fits in memory. */
final class KeptBytes extends LogReader {
	/** As base64, it fits one row of the log. */
	private const BYTES = 640 * KB_IN_BYTES;

	private string $hash;
	private int $size;

	/** @param array{session: int, hash: string, size: int} $reference */
	public function __construct( array $reference ) {
		$this->session = $reference['session'];
		$this->hash    = $reference['hash'];
		$this->size    = $reference['size'];
	}

	/** @return array{session: int, hash: string, size: int} */
	public static function reference( Log $log, string $hash, int $size ): array {
		return array( 'session' => $log->session, 'hash' => $hash, 'size' => $size );
	}

	/**
	 * Adds only the pieces that the log lacks, so a process that was killed part way has not worked in vain.
	 *
	 * @param resource $source At the first byte.
	 */
	public function save( $source, Log $log ): void {
		$saved = count( $this->outline( $this->condition() ) );
		$log->flush();
		// During a hook's transaction, the log itself would hold a copy of each piece in memory.
		$writer = clone $log;
		$writer->keep_copies( false );
		$digest = hash_init( 'sha1' );
		try {
			for ( $index = 0; $index * self::BYTES < $this->size; $index++ ) {
				$bytes = (string) stream_get_contents( $source, min( self::BYTES, $this->size - $index * self::BYTES ) );
				hash_update( $digest, $bytes );
				if ( $index >= $saved ) {
					$writer->add( 'bytes', array( $bytes ), $this->hash );
					self::unprofiled( array( $writer, 'flush' ) );
				}
			}
		} finally {
			if ( $saved * self::BYTES < $this->size ) {
				$log->renumber();
			}
		}
		if ( hash_final( $digest ) !== $this->hash ) {
			if ( $saved * self::BYTES < $this->size ) {
				$log->delete_bytes( $this->hash );
			}
			throw new Refusal( 'respira_write_failed', 'An upload changed while a copy of it was being saved.', 409, 'Nothing is lost. Try again.' );
		}
	}

	/** @return Generator<string> */
	public function pieces(): Generator {
		foreach ( $this->outline( $this->condition() ) as $row ) {
			yield $this->record( (int) $row['seq'] )->data[0];
		}
	}

	private function condition(): string {
		return "kind = 'bytes' AND object = '$this->hash'";
	}

	/** With SAVEQUERIES, which Query Monitor turns on, $wpdb would hold every piece. */
	private static function unprofiled( callable $work ): void {
		global $wpdb;
		$queries = $wpdb->queries;
		$work();
		$wpdb->queries = $queries;
	}
}
