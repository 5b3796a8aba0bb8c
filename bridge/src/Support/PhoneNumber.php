<?php
declare( strict_types=1 );

namespace RespiraTui\Support;

/** A phone number in its usual spellings: with any spaces, dots, dashes and brackets, and with or without its country's code. */
final class PhoneNumber {
	/** The first digits of a country's code tell its length. */
	private const COUNTRY = '(?:[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3})';
	private const GAP     = '(?:[ .\/()-]|%20){0,3}';
	private const ABROAD  = '(?:\+|%2[bB]|00)';
	/** What comes before a number that a link dials. The last ones take a country's code without its plus. */
	private const DIALS   = '(?:tel|sms|callto|fax):(?:\/\/)?|' . self::NO_PLUS;
	private const NO_PLUS = 'wa\.me\/|[?&;]phone=';

	/** Without the country's code and the 0 that is dialled inside the country. */
	public string $digits;

	private string $typed;
	private string $country = '';
	private bool $has_zero;

	public function __construct( string $typed ) {
		$this->typed = trim( $typed );
		$number      = preg_replace( '/\(0\)|\s*(ext\.?|x)\s*\d+$|[^\d+]/iD', '', $this->typed );
		if ( preg_match( '/^(?|(?:\+|00)(' . self::COUNTRY . ')|(1)(?=[2-9]\d{9}$))(\d+)$/D', $number, $parts ) ) {
			list( , $this->country, $number ) = $parts;
		}
		$this->has_zero = '0' === substr( $number, 0, 1 );
		$this->digits   = (string) substr( $number, (int) $this->has_zero );
		if ( ! preg_match( '/^\d{5,15}$/D', $this->digits ) ) {
			throw new Refusal( 'respira_invalid_args', "\"$typed\" is not a phone number." );
		}
	}

	public function pattern(): string {
		$gap     = self::GAP;
		$country = $this->country ?: self::COUNTRY;
		$starts  = array(
			self::ABROAD . " ?$country{$gap}(?:0$gap)?",
			"(?:(?<=wa\.me\/)|(?<=phone=))$country",
		);
		// A short number is a local one. After other digits, it is the end of someone else's.
		if ( ! $this->country && ! $this->has_zero && strlen( $this->digits ) < 9 ) {
			$starts[] = '(?<!\d[ .\/)-])(?<!\d\) )(?<!\d - )';
		} else {
			$starts[] = $this->has_zero ? "0$gap" : "(?:[01]$gap)?";
		}
		$bracket = '(?:\((?=[+\d ]{1,8}\)))?';
		return "(?<![\d+])$bracket(?:" . implode( '|', $starts ) . ')' . implode( $gap, str_split( $this->digits ) ) . '(?!\d)';
	}

	/** Whether a link dials the number that follows this text. */
	public static function is_dialled( string $before ): bool {
		return (bool) preg_match( '/(?:' . self::DIALS . ')$/iD', $before );
	}

	/** This number in the place of another: with a country's code where that had one, and as bare digits in a link. */
	public function in_place_of( string $old, string $before, bool $is_link ): string {
		$no_plus = preg_match( '/(?:' . self::NO_PLUS . ')$/D', $before );
		preg_match( '/^\(?' . self::ABROAD . ( $no_plus ? '?' : '' ) . ' ?(' . self::COUNTRY . ')/', $old, $found );
		$country = $this->country ?: ( $found[1] ?? '' );
		if ( $is_link ) {
			// Italy keeps its 0 after the country's code.
			$zero = $this->has_zero && in_array( $country, array( '', '39' ), true ) ? '0' : '';
			return ( $country && ! $no_plus ? '+' : '' ) . $country . $zero . $this->digits;
		}
		if ( $this->country || ! $country ) {
			return $this->typed;
		}
		return "+$country " . ( '39' === $country ? $this->typed : preg_replace( '/^(?|\(0(\d+)\)|0())/', '$1', $this->typed ) );
	}
}
