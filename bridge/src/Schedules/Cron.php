<?php
declare( strict_types=1 );

namespace RespiraTui\Schedules;

use Closure;
use DateTimeImmutable;
use DateTimeZone;
use RespiraTui\Support\Refusal;

/** A crontab's five fields, read as the clocks of a time zone show them. */
final class Cron {
	private const FIELDS = array(
		'minute'  => array( 0, 59, '' ),
		'hour'    => array( 0, 23, '' ),
		'day'     => array( 1, 31, '' ),
		'month'   => array( 1, 12, 'jan feb mar apr may jun jul aug sep oct nov dec' ),
		'weekday' => array( 0, 7, 'sun mon tue wed thu fri sat' ),
	);
	private const NAMED  = array(
		'@hourly'  => '0 * * * *',
		'@daily'   => '0 0 * * *',
		'@weekly'  => '0 0 * * 0',
		'@monthly' => '0 0 1 * *',
		'@yearly'  => '0 0 1 1 *',
	);
	/** 29 February can be eight years away. */
	private const MOST_DAYS = 8 * 366;

	/** @var array<string, int[]> */
	private array $values = array();
	/** As in a crontab: where both the day and the weekday are given, either will do. */
	private bool $is_either_day;

	public function __construct( string $line ) {
		$line  = strtolower( trim( $line ) );
		$parts = preg_split( '/\s+/', self::NAMED[ $line ] ?? $line );
		if ( count( $parts ) !== count( self::FIELDS ) ) {
			throw self::refusal( 'It needs five fields: minute, hour, day, month and weekday.' );
		}
		foreach ( array_keys( self::FIELDS ) as $position => $field ) {
			$lists = array_map( static fn( string $term ): array => self::expand( $term, $field ), explode( ',', $parts[ $position ] ) );

			$this->values[ $field ] = array_unique( array_merge( ...$lists ) );
		}
		$this->is_either_day = '*' !== $parts[2][0] && '*' !== $parts[4][0];
	}

	/** A time that the clocks skip comes just after the change. One that they repeat comes once, unless the job is hourly. */
	public function next( int $after, DateTimeZone $zone ): int {
		return min( $this->nearest_day( $after, $zone, '+1 day', static fn( int $time ): bool => $time > $after ) );
	}

	public function last( int $until, DateTimeZone $zone ): int {
		return max( $this->nearest_day( $until, $zone, '-1 day', static fn( int $time ): bool => $time <= $until ) );
	}

	/** @return int[] The wanted times of the first day that has any. */
	private function nearest_day( int $from, DateTimeZone $zone, string $step, Closure $is_wanted ): array {
		$day = new DateTimeImmutable( self::local( $from, $zone, 'Y-m-d' ), new DateTimeZone( 'UTC' ) );
		for ( $away = 0; $away <= self::MOST_DAYS; $away++ ) {
			$times = $this->is_due_on( $day ) ? array_filter( $this->times_on( $day->format( 'Y-m-d' ), $zone ), $is_wanted ) : array();
			if ( $times ) {
				return $times;
			}
			$day = $day->modify( $step );
		}
		throw self::refusal( 'No such day ever comes.' );
	}

	private function is_due_on( DateTimeImmutable $day ): bool {
		$has        = fn( string $field, string $format ): bool => in_array( (int) $day->format( $format ), $this->values[ $field ], true );
		$is_weekday = $has( 'weekday', 'w' ) || $has( 'weekday', 'N' );
		return $has( 'month', 'n' ) && ( $this->is_either_day ? $has( 'day', 'j' ) || $is_weekday : $has( 'day', 'j' ) && $is_weekday );
	}

	/** @return int[] */
	private function times_on( string $day, DateTimeZone $zone ): array {
		$times = array();
		foreach ( $this->values['hour'] as $hour ) {
			foreach ( $this->values['minute'] as $minute ) {
				$clock = sprintf( '%s %02d:%02d', $day, $hour, $minute );
				$time  = ( new DateTimeImmutable( $clock, $zone ) )->getTimestamp();
				// PHP's versions differ in which of two such times they give.
				$twins = array_filter(
					array( $time - 3600, $time - 1800, $time, $time + 1800, $time + 3600 ),
					static fn( int $other ): bool => self::local( $other, $zone, 'Y-m-d H:i' ) === $clock
				) ?: array( $time );
				array_push( $times, ...( 24 === count( $this->values['hour'] ) ? $twins : array( min( $twins ) ) ) );
			}
		}
		return $times;
	}

	private static function local( int $time, DateTimeZone $zone, string $format ): string {
		return ( new DateTimeImmutable( "@$time" ) )->setTimezone( $zone )->format( $format );
	}

	/** @return int[] */
	private static function expand( string $term, string $field ): array {
		list( $least, $most ) = self::FIELDS[ $field ];
		if ( ! preg_match( '~^(?:\*|(\w+)(?:-(\w+))?)(?:/([1-9]\d?))?$~D', $term, $found ) ) {
			throw self::refusal( "\"$term\" is no $field, range or step." );
		}
		list( , $from, $to, $step ) = $found + array( '', '', '', '' );

		$first = '' === $from ? $least : self::number( $from, $field );
		$last  = '' !== $to ? self::number( $to, $field ) : ( '' === $from || '' !== $step ? $most : $first );
		// Sunday is both 0 and 7.
		$last = 'weekday' === $field && 0 === $last && $first > 0 ? 7 : $last;
		if ( $last < $first ) {
			throw self::refusal( "The range \"$term\" runs backwards." );
		}
		return array_values( array_filter( range( $first, $last ), static fn( int $value ): bool => 0 === ( $value - $first ) % ( (int) $step ?: 1 ) ) );
	}

	private static function number( string $text, string $field ): int {
		list( $least, $most, $names ) = self::FIELDS[ $field ];

		$position = array_search( $text, explode( ' ', $names ), true );
		if ( false !== $position ) {
			return $least + $position;
		}
		if ( ! preg_match( '/^\d{1,2}$/D', $text ) || $text < $least || $text > $most ) {
			throw self::refusal( "The $field must be from $least to $most, not \"$text\"." );
		}
		return (int) $text;
	}

	private static function refusal( string $cause ): Refusal {
		$hint = '"0 9 * * 1" is each Monday at 9:00.';
		return new Refusal( 'respira_invalid_schedule', "That is no cron line. $cause", 400, $hint, array( 'pointer' => '/cron' ) );
	}
}
