<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\References;

/**
 * Marks this site's addresses in text. A portable address has a `base` and the `rest`. That of a post, a term or a file of the library also
 * has a `reference`, since the other site may give that object any address.
 */
final class AddressMarker {
	private const SLASH = '\\\\{0,7}/';

	/** @var array[] */
	public array $list = array();

	private Marker $marker;
	private ?MediaFiles $files = null;
	/** @var array<string, string> Without their schemes, the longest first. */
	private array $bases;
	private string $pattern;
	/** @var array<string, ?int> */
	private array $positions = array();

	public function __construct( Marker $marker ) {
		$this->marker = $marker;
		$this->bases  = array_unique( preg_replace( '~^https?:~', '', Marks::bases() ) );
		uasort( $this->bases, static fn( string $left, string $right ): int => strlen( $right ) <=> strlen( $left ) );
		$spell = static fn( string $base ): string => str_replace( '/', self::SLASH, preg_quote( $base, '~' ) );
		$own   = implode( '|', array_map( $spell, $this->bases ) );
		// With a host, or from the root at the start of a value. JSON may spell a letter as \u00e9.
		$start         = "(?:https?:)?(?:$own)(?![\\w-]|\\.\\w|:\\d)|(?<![^\"'(])(?=" . self::SLASH . '[\w?])';
		$rest          = '(?:' . self::SLASH . '|[\w.\~%+@\x80-\xff-]|\\\\+u(?!00[0-7])[0-9a-f]{4})*+(?:\?[\w=&;%.+-]++)?';
		$this->pattern = "~(?:$start)$rest~";
	}

	public function mark( string $text ): string {
		$text = false === strpos( $text, '/' ) ? $text : preg_replace_callback( $this->pattern, fn( array $found ): string => $this->one( $found[0] ), $text );
		// An address inside another's query, as in a share button.
		foreach ( false === stripos( $text, '%2F' ) ? array() : array_keys( $this->bases ) as $base ) {
			$url     = Marks::bases()[ $base ];
			$mark    = fn(): string => Marks::address( $this->positions[ "e$base" ] ??= $this->add( array( 'base' => $base, 'was' => $url ) ), 'e' );
			$pattern = '~' . preg_quote( rawurlencode( $url ), '~' ) . '(?![\w-]|\.\w|%3A\d)~';
			$text    = preg_replace_callback( $pattern, $mark, $text );
		}
		return $text;
	}

	private function one( string $spelled ): string {
		$address = rtrim( $spelled, '.' );
		$escapes = preg_match( '~(\\\\*)/~', $address, $found ) ? strlen( $found[1] ) : 0;
		$url     = false === strpos( $address, '\\' ) ? $address : json_decode( '"' . preg_replace( '/\\\\+/', '\\\\', $address ) . '"' );
		if ( ! is_string( $url ) ) {
			return $spelled;
		}
		if ( ! array_key_exists( $url, $this->positions ) ) {
			$portable                = $this->portable( $url );
			$this->positions[ $url ] = $portable ? $this->add( $portable + array( 'was' => $url ) ) : null;
		}
		$position = $this->positions[ $url ];
		return null === $position ? $spelled : Marks::address( $position, (string) $escapes ) . substr( $spelled, strlen( $address ) );
	}

	private function add( array $address ): int {
		return array_push( $this->list, $address + array( 'rest' => '', 'relative' => false ) ) - 1;
	}

	/** Null for a path from the root that names no object, which is left as it is. */
	private function portable( string $url ): ?array {
		$relative = ! preg_match( '~^(https?:)?//~', $url );
		$whole    = $relative ? preg_replace( '~^(//[^/]+).*~s', '$1', $this->bases['home'] ) . $url : preg_replace( '~^https?:~', '', $url );
		foreach ( $this->bases as $base => $start ) {
			if ( $whole === $start || 0 === strpos( $whole, "$start/" ) || 0 === strpos( $whole, "$start?" ) ) {
				$rest   = (string) substr( $whole, strlen( $start ) );
				$object = 'uploads' === $base ? $this->file( $rest ) : $this->page( $whole, $rest );
				return $object || ! $relative ? $object + compact( 'base', 'rest', 'relative' ) : null;
			}
		}
		return null;
	}

	private function file( string $rest ): array {
		$path  = rawurldecode( ltrim( strtok( "$rest?", '?' ) ?: '', '/' ) );
		$owner = '' === $path ? null : ( $this->files ??= new MediaFiles() )->owner( $path );
		if ( $owner ) {
			return array( 'reference' => $this->marker->position( 'media', $owner[0] ), 'size' => $owner[1], 'query' => (string) strstr( $rest, '?' ) );
		}
		return '' !== $path && 0 === validate_file( $path ) && is_file( wp_get_upload_dir()['basedir'] . "/$path" ) ? array( 'file' => $path ) : array();
	}

	/** @param string $url Without its scheme. */
	private function page( string $url, string $rest ): array {
		$is_link = static fn( $link ): bool => is_string( $link ) && untrailingslashit( preg_replace( '~^https?:~', '', $link ) ) === untrailingslashit( $url );
		$kinds   = Rules::get()->query_ids;
		$object  = array();
		$mark    = function ( array $found ) use ( $kinds, $is_link, &$object ): string {
			$kind    = $kinds[ $found[1] ];
			$id      = (int) $found[2];
			$link    = 'post' === $kind ? get_permalink( $id ) : get_term_link( $id );
			$object += $is_link( $link ) ? array( 'reference' => $this->marker->position( $kind, $id ) ) : array();
			return "$found[1]=" . $this->marker->id( $kind, $id );
		};
		$marked  = preg_replace_callback( '~(?<=[?&;])(' . implode( '|', array_keys( $kinds ) ) . ')=(\d+)~', $mark, $rest, -1, $count );
		if ( $count ) {
			return array( 'rest' => $marked ) + $object;
		}
		$id = '' === trim( $rest, '/' ) ? 0 : url_to_postid( set_url_scheme( $url, wp_parse_url( get_option( 'home' ), PHP_URL_SCHEME ) ) );
		return $id && $is_link( get_permalink( $id ) ) ? array( 'reference' => $this->marker->position( 'post', $id ) ) : array();
	}
}
