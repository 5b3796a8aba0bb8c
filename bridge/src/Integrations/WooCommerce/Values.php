<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\WooCommerce;

use DateTimeInterface;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Dates;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\StepContext;
use stdClass;

/** Amounts and dates, as the shop's tools take and give them. WooCommerce's own setters would make 150 of "1,50" and nothing of "n/a". */
final class Values {
	private const MOMENT = 'Y-m-d\TH:i:s';

	public static function amount_schema( string $description, array $more = array() ): stdClass {
		return Schema::of( array( 'string', 'number' ), $description, array( 'x-amount' => true ) + $more );
	}

	/**
	 * The old text where the amount is the same, so that 20 is no change from 20.00.
	 *
	 * @param string|int|float $given
	 * @param ?int             $decimals Null for those of the shop's prices.
	 */
	public static function amount( string $name, $given, string $old, StepContext $context, ?int $decimals = null ): string {
		$text = is_string( $given ) ? trim( $given ) : rtrim( rtrim( sprintf( '%.10F', $given ), '0' ), '.' );
		if ( '' === $text || self::same_amount( $text, $old ) ) {
			return '' === $text ? '' : $old;
		}
		if ( ! preg_match( '/^(\d{1,13}(\.\d*)?|\.\d+)$/D', $text ) ) {
			throw new Refusal( 'respira_invalid_args', "\"$name\" must be a number of 0 or more, such as 19.99, not \"$text\"." );
		}
		$places  = $decimals ?? wc_get_price_decimals();
		$rounded = preg_replace( null === $decimals ? '/\.0+$/D' : '/\.0+$|\.\d*[1-9]\K0+$/D', '', number_format( (float) $text, $places, '.', '' ) );
		if ( '0' === $rounded && (float) $text > 0 ) {
			throw new Refusal( 'respira_invalid_args', "\"$name\" is $text, which would be 0 with the shop's $places decimals." );
		}
		if ( ! self::same_amount( $rounded, $text ) ) {
			$context->note( "\"$name\" is rounded to $places decimals." );
		}
		return self::same_amount( $rounded, $old ) ? $old : $rounded;
	}

	public static function same_amount( string $one, string $other ): bool {
		return $one === $other || ( is_numeric( $one ) && is_numeric( $other ) && abs( (float) $one - (float) $other ) < 1e-9 );
	}

	/** In the site's time; empty for none. */
	public static function moment( ?DateTimeInterface $date ): string {
		return $date ? wp_date( self::MOMENT, $date->getTimestamp() ) : '';
	}

	/** @param bool $ends_day Whether a day without a time means its last second. */
	public static function date( string $name, string $given, bool $ends_day ): string {
		$text = trim( $given );
		$date = Dates::parse( $text );
		if ( '' !== $text && ! $date ) {
			throw new Refusal( 'respira_invalid_args', "\"$name\" must be a date like 2030-12-31 or 2030-12-31 14:30, not \"$text\"." );
		}
		return self::moment( $date && $ends_day && 10 === strlen( $text ) ? $date->setTime( 23, 59, 59 ) : $date );
	}

	public static function timestamp( string $moment ): ?int {
		return '' === $moment ? null : Dates::parse( $moment )->getTimestamp();
	}
}
