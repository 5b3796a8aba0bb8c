<?php
declare( strict_types=1 );

namespace RespiraTui\Support;

/** Size limits, set well above real use. Larger input is refused at once. */
final class Limits {
	public const ALL = array(
		'playbook_bytes' => 1 * MB_IN_BYTES,
		'steps'          => 500,
		'nesting'        => 32,
		'playbook_depth' => 5,
		'loop_items'     => 10000,
		'input_bytes'    => 16 * MB_IN_BYTES,
		'file_bytes'     => 128 * MB_IN_BYTES,
		'text_bytes'     => 16 * MB_IN_BYTES,
		'markdown_bytes' => 1 * MB_IN_BYTES,
		'result_bytes'   => 32 * MB_IN_BYTES,
		'proposal_rows'  => 500,
		'proposals'      => 500,
		'schedules'      => 500,
	);

	/** A batch request stops after this long and returns what is done, to stay within a host's 30-second limit. */
	public const BATCH_SECONDS = 10;

	/** Like array_map, for as many of the first entries as there is time for. */
	public static function map_in_time( callable $answer, array $entries ): array {
		$deadline = microtime( true ) + self::BATCH_SECONDS;
		$answers  = array();
		foreach ( $entries as $entry ) {
			$answers[] = $answer( $entry );
			if ( microtime( true ) > $deadline ) {
				break;
			}
		}
		return $answers;
	}

	public static function enforce( string $limit, int $amount, string $what ): void {
		$maximum = self::ALL[ $limit ];
		if ( $amount > $maximum ) {
			$stated = false === strpos( $limit, 'bytes' ) ? $maximum : ( $maximum / MB_IN_BYTES ) . ' MB';
			throw new Refusal( 'respira_limit_exceeded', "$what is past the limit of $stated.", 400, '', array( 'limit' => $limit ) );
		}
	}

	/** @param mixed $value */
	public static function enforce_on( string $limit, $value, string $what ): void {
		self::enforce( $limit, self::estimate_bytes( $value, $what, 0 ), $what );
	}

	/** @param mixed $value */
	private static function estimate_bytes( $value, string $what, int $depth ): int {
		if ( ! Json::is_container( $value ) ) {
			return is_string( $value ) ? strlen( $value ) + 2 : 4;
		}
		self::enforce( 'nesting', $depth, "$what nests so deeply that it" );
		$bytes = 2;
		foreach ( $value as $key => $entry ) {
			$bytes += ( is_string( $key ) ? strlen( $key ) + 4 : 1 ) + self::estimate_bytes( $entry, $what, $depth + 1 );
		}
		return $bytes;
	}
}
