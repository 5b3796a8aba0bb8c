<?php
declare( strict_types=1 );

namespace RespiraTui\Support;

/** Which characters read the same to a visitor. WordPress curls quotes and joins dashes and dots as it shows a text. */
final class Reading {
	/** Each plain spelling, with the others. Longer ones come first. */
	public const ALIKE = array(
		'...' => array( '…' ),
		"'"   => array( '’', '‘', '′', '‚', 'ʼ' ),
		'"'   => array( '“', '”', '″', '„' ),
		'-'   => array( '---', '--', '–', '—', "\u{2010}", "\u{2011}" ),
		'x'   => array( '×' ),
		''    => array( "\u{ad}", "\u{200b}" ),
		' '   => array( "\u{a0}", "\u{202f}", "\u{2009}", "\n", "\r", "\t" ),
	);

	/** The same for all texts that read the same. */
	public static function plain( string $text ): string {
		foreach ( self::ALIKE as $plain => $others ) {
			$text = str_replace( $others, $plain, $text );
		}
		return preg_replace( '/ +/', ' ', Accents::joined( $text ) );
	}

	/** Its longest run of plain letters and digits, which every spelling of it contains. It may be empty. */
	public static function anchor( string $text ): string {
		$words = preg_split( '/[^A-Za-z0-9]+|(?<=\d)x|(?<![A-Za-z])x(?![A-Za-z])/', $text );
		usort( $words, static fn( string $one, string $other ): int => strlen( $other ) <=> strlen( $one ) );
		return $words[0];
	}

	public static function of_html( string $html ): string {
		return trim( self::plain( Html::to_text( $html ) ) );
	}
}
