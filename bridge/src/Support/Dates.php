<?php
declare( strict_types=1 );

namespace RespiraTui\Support;

use DateTimeImmutable;

/** Dates in the site's time zone. Only formats with the year first are accepted, because 01/02/2030 is ambiguous. */
final class Dates {
	public static function parse( string $text ): ?DateTimeImmutable {
		$pattern = '/^(\d{4})-(\d\d)-(\d\d)(?:[T ](?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)? ?(?:Z|[+-](?:0\d|1[0-4]):?[0-5]\d)?)?$/iD';
		if ( ! preg_match( $pattern, $text, $parts ) || ! checkdate( (int) $parts[2], (int) $parts[3], (int) $parts[1] ) ) {
			return null;
		}
		return ( new DateTimeImmutable( $text, wp_timezone() ) )->setTimezone( wp_timezone() );
	}

	/** Moves by an amount such as "-7 days" or "+1 month 2 hours". A month from 31 January is the end of February. */
	public static function shift( DateTimeImmutable $date, string $amount ): ?DateTimeImmutable {
		$part = '([+-]?) *(\d{1,6}) *(second|minute|hour|day|week|month|year)s?';
		if ( ! preg_match( "/^(?: *$part)+ *$/iD", $amount ) ) {
			return null;
		}
		preg_match_all( "/$part/i", strtolower( $amount ), $parts, PREG_SET_ORDER );
		$sign = '+';
		foreach ( $parts as list( , $given_sign, $count, $unit ) ) {
			$sign      = $given_sign ?: $sign;
			$moved     = $date->modify( "$sign$count $unit" );
			$overflows = in_array( $unit, array( 'month', 'year' ), true ) && $moved->format( 'j' ) !== $date->format( 'j' );
			$date      = $overflows ? $moved->modify( 'last day of previous month' ) : $moved;
		}
		return $date;
	}
}
