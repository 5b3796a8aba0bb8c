<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Support\Serialized;

/** A site's old addresses and folders and their new ones, in each spelling that stored text gives them. */
final class AddressChange {
	/** @var array<string, string> */
	private array $replacements = array();
	/** @var array<string, string> Every spelling of either side, and a mark that is the same for both. */
	private array $marks = array();
	private string $pattern;

	/** @param array<array{string, string}> $pairs Old and new. */
	public function __construct( array $pairs ) {
		foreach ( $pairs as list( $old, $new ) ) {
			$this->add( $old, $new );
		}
		// The longest wins, as one address may begin with the other.
		uksort( $this->replacements, static fn( string $left, string $right ): int => strlen( $right ) <=> strlen( $left ) );
		$any_of        = implode( '|', array_map( static fn( string $old ): string => preg_quote( $old, '~' ), array_keys( $this->replacements ) ) );
		$this->pattern = "~(?:$any_of)(?![\\w-]|\\.[a-z0-9]|(:|%3A)\\d)~";
	}

	public function apply( string $text ): string {
		$new_one = fn( array $found ): string => $this->replacements[ $found[0] ];
		$replace = fn( string $plain ): string => preg_replace_callback( $this->pattern, $new_one, $plain );
		return preg_match( $this->pattern, $text ) ? Serialized::map_strings( $text, $replace ) : $text;
	}

	/** Whether nothing but the address differs. A search and replace may have skipped a column or a spelling, or changed mail addresses too. */
	public function same( string $left, string $right ): bool {
		$blur = fn( string $plain ): string => strtr( $plain, $this->marks );
		return $left === $right || Serialized::map_strings( $left, $blur ) === Serialized::map_strings( $right, $blur );
	}

	private function add( string $old, string $new ): void {
		$bare  = preg_replace( '~^https?://~', '', array( $old, $new ) );
		$forms = array( array( $old, $new ) );
		if ( $bare[0] !== $old && $bare[1] !== $new ) {
			$forms[] = array( "//$bare[0]", "//$bare[1]" );
		}
		foreach ( array( 'strval', static fn( string $text ): string => str_replace( '/', '\/', $text ), 'rawurlencode' ) as $spell ) {
			foreach ( $forms as list( $from, $to ) ) {
				$this->replacements += array( $spell( $from ) => $spell( $to ), $spell( $to ) => $spell( $to ) );
			}
			foreach ( array( '', 'http://', 'https://' ) as $scheme ) {
				$this->marks += array_fill_keys( array( $spell( $scheme . $bare[0] ), $spell( $scheme . $bare[1] ) ), "\0" );
			}
		}
	}
}
