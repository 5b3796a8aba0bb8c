<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Support\RequestState;
use stdClass;

/** The rows of a batch that are still to run, for a tool that can read ahead for them. */
final class UpcomingRows {
	/** @var stdClass[] */
	private array $inputs = array();
	private int $current  = 0;

	/** @param stdClass[] $inputs All of the request's. */
	public static function note( array $inputs, int $current ): void {
		$rows          = RequestState::of( self::class );
		$rows->inputs  = $inputs;
		$rows->current = $current;
	}

	/** @return string[] From the current row on, the values of the column in which it has this one. They are only a guess at what will be asked for. */
	public static function values_like( string $value, int $most ): array {
		$rows    = RequestState::of( self::class );
		$text_of = static fn( $cell ): string => is_string( $cell ) || is_int( $cell ) ? trim( (string) $cell ) : '';
		$next    = array_map( 'get_object_vars', array_slice( $rows->inputs, $rows->current, $most ) );
		$column  = array_search( $value, array_map( $text_of, $next[0] ?? array() ), true );
		return false === $column ? array() : array_values( array_unique( array_filter( array_map( $text_of, array_column( $next, $column ) ), 'strlen' ) ) );
	}
}
