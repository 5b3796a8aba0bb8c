<?php
declare( strict_types=1 );

namespace RespiraTui\Templates;

use RespiraTui\Schema\Secrets;
use RespiraTui\Support\BlockSyntax;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;

/** Text that is the whole of a post's content. It may hold what any author may write, and fails rather than lose the rest. */
final class TextDocument {
	private const HOW_TO_ALLOW = 'If you trust it, add | raw to the template, or give the input "contentMediaType": "text/html".';

	public static function accept( string $text, Secrets $secrets ): string {
		$clean = wp_kses_post( $text );
		if ( $clean === $text || self::tidy( $clean ) === self::tidy( $text ) ) {
			return $text;
		}
		// kses would mend these by guessing.
		foreach ( ( new BlockSyntax( $text ) )->faults as $fault ) {
			throw BlockSyntax::refusal( $text, ...$fault );
		}
		$given = serialize_blocks( parse_blocks( $text ) );
		if ( self::substance( $given ) !== self::substance( $clean ) ) {
			// No mask would find a piece of a secret.
			$lost    = $secrets->scrub( $text ) === $text ? self::losses( $given, $clean ) : 'some of its markup';
			$message = "The content is plain text to this playbook, so it would lose $lost.";
			throw new Refusal( 'respira_unsafe_html', $message, 400, self::HOW_TO_ALLOW );
		}
		return $clean;
	}

	/** Without the respellings of kses that no browser reads differently. Where it made no others, the text keeps its bytes. */
	private static function tidy( string $html ): string {
		return (string) preg_replace( array( '/(&|\\\\u0026)amp;(?!#|\w++;)/', '~ ?/>~', '/;(?=")|(?<=;) /' ), array( '$1', '/>', '' ), $html );
	}

	private static function substance( string $html ): string {
		return strtolower( Html::normalize( strtr( $html, array( '\u0026' => '&', '\u003c' => '<', '\u003e' => '>' ) ) ) );
	}

	private static function losses( string $given, string $clean ): string {
		// An element's attributes go with it, so they are named only where no element goes.
		$kinds = array( '/<([a-z][^\s\/>]*)/i' => '<%s>', '/\s([\w:-]+)\s*=\s*["\']/' => 'the attribute %s', '/([\w-]+):/' => '"%s:"' );
		foreach ( $kinds as $pattern => $wording ) {
			$count = static fn( string $html ): array => preg_match_all( $pattern, strtolower( $html ), $found ) ? array_count_values( $found[1] ) : array();
			$lost  = array_slice( array_keys( array_diff_assoc( $count( $given ), $count( $clean ) ) ), 0, 8 );
			if ( $lost ) {
				return implode( ', ', array_map( static fn( $name ): string => sprintf( $wording, $name ), $lost ) );
			}
		}
		$given = self::tidy( $given );
		return 'part of "' . mb_substr( wp_check_invalid_utf8( substr( $given, strspn( $given ^ self::tidy( $clean ), "\0" ), 200 ), true ), 0, 60 ) . '"';
	}
}
