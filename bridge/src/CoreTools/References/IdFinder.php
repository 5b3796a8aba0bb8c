<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\References;

use RespiraTui\Restore\Usage\Ids;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Serialized;

/**
 * Replaces the ids in a value, and no other number. Ids tells which ids a value holds, but not where. So it is shown a copy in which each
 * number is its own position: a page 12 and a width of 12 then come apart.
 */
final class IdFinder {
	private const NUMBER = '/(?:(?<![\w.#\\\\-])|(?<=wp-image-|wp-att-|attachment_))[1-9]\d{0,11}(?![\w.])/';
	/** Places in HTML that show nothing to a visitor, but that the block editor compares with a block's attributes. */
	private const IN_HTML = array(
		'/(?:wp-att-|"attachment_|<img\s[^>]*\bdata-id=")(\d+)/'                                => 'media',
		'/<a\s(?=[^>]*type="(?:post|page|product)")[^>]*?\s(?:data-)?id="(\d+)/'                => 'post',
		'/<a\s(?=[^>]*type="(?:category|post_tag|tag|product_cat)")[^>]*?\s(?:data-)?id="(\d+)/' => 'term',
	);

	/**
	 * @param string                        $name    The value's meta key or option name.
	 * @param ?string                       $sibling The value under that name with an underscore before it.
	 * @param callable(string, int): string $replace Gets a kind (post, media, term or user) and an id.
	 */
	public static function replace( string $text, string $name, ?string $sibling, callable $replace ): string {
		$count = 0;
		$probe = self::numbers( $text, static fn( int $position ): string => (string) $position, $count );
		$all   = Rules::get()->kind_of( $name );
		$kinds = $count && ! $all ? self::kinds( $probe, $name, $sibling ) : array();
		if ( ! $all && ! $kinds ) {
			return $text;
		}
		$change = static function ( int $position, string $number ) use ( $all, $kinds, $replace ): string {
			$kind = $all ?? $kinds[ $position ] ?? null;
			return $kind ? $replace( $kind, (int) $number ) : $number;
		};
		return self::numbers( $text, $change, $count );
	}

	/** @return array<int, string> By position. */
	private static function kinds( string $probe, string $name, ?string $sibling ): array {
		if ( strlen( $probe ) > Ids::MOST_DECODED_BYTES && preg_match( '/^([[{]|a:)/', $probe ) ) {
			throw new Refusal( 'respira_limit_exceeded', 'It is past the limit of ' . size_format( Ids::MOST_DECODED_BYTES ) . ' for structured data.' );
		}
		$declared = Ids::declared_in( array( $name => Serialized::read( $probe ), "_$name" => $sibling ) );
		$kinds    = array();
		foreach ( array_keys( $declared + Ids::in( $probe, $name, true ) ) as $key ) {
			list( $kind, $position ) = explode( ':', $key );

			$kinds[ (int) $position ] ??= $kind;
		}
		foreach ( self::IN_HTML as $pattern => $kind ) {
			$kinds += preg_match_all( $pattern, str_replace( '\"', '"', $probe ), $found ) ? array_fill_keys( $found[1], $kind ) : array();
		}
		// A link that is only a query, which leads to the page that it is on.
		foreach ( false === strpos( $probe, '"?' ) ? array() : Rules::get()->query_ids as $argument => $kind ) {
			$kinds += preg_match_all( "/\"\\?(?:[^\"\\s]*?[&;])?$argument=(\\d+)/", $probe, $found ) ? array_fill_keys( $found[1], $kind ) : array();
		}
		return $kinds;
	}

	/** @param callable(int, string): string $change Gets each number's position, from 1, and the number. */
	public static function numbers( string $text, callable $change, int &$count ): string {
		$count = 0;
		$each  = static function ( array $found ) use ( $change, &$count ): string {
			return $change( ++$count, $found[0] );
		};
		return Leaves::map( $text, static fn( string $leaf ): string => preg_replace_callback( self::NUMBER, $each, $leaf ) );
	}
}
