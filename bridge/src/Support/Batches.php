<?php
declare( strict_types=1 );

namespace RespiraTui\Support;

/** Splits a list into batches that are limited in number and in bytes. */
final class Batches {
	/**
	 * An item that is larger than $most_bytes goes alone.
	 *
	 * @param int[] $sizes By the items' keys.
	 * @return array[] The items, in order and with their keys.
	 */
	public static function of( array $items, array $sizes, int $most_items, int $most_bytes ): array {
		$batches = array();
		$batch   = array();
		$bytes   = 0;
		foreach ( $items as $key => $item ) {
			if ( $batch && ( count( $batch ) === $most_items || $bytes + $sizes[ $key ] > $most_bytes ) ) {
				$batches[] = $batch;
				$batch     = array();
				$bytes     = 0;
			}
			$batch[ $key ] = $item;
			$bytes        += $sizes[ $key ];
		}
		return $batch ? array( ...$batches, $batch ) : $batches;
	}
}
