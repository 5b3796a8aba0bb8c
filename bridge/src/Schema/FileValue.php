<?php
declare( strict_types=1 );

namespace RespiraTui\Schema;

use RespiraTui\Support\Refusal;

/**
 * A value whose schema says `format: "file"`. It is the bytes, as base64 or a data URL; a web address; or
 * upload:<id>/<size>/<name>, for bytes that were uploaded earlier. It never names a file on the server.
 */
final class FileValue {
	public const REQUIREMENT = 'must be a file (@path on the command line), base64, a data URL or a web address, not a path on the server';
	public const OMITTED     = '‹a file›';

	private const UPLOAD = '#^upload:([a-z0-9]{1,64})/(\d{1,12})/([^/]*)$#D';

	public string $name = '';
	public ?int $size = null;
	public ?string $url = null;
	public ?string $upload = null;
	public ?string $bytes = null;

	public static function is_valid( string $text ): bool {
		return self::is_url( $text ) || preg_match( self::UPLOAD, $text ) || self::is_inline( $text );
	}

	public static function is_inline( string $text ): bool {
		if ( 0 === strncmp( $text, 'data:', 5 ) ) {
			return false !== strpos( $text, ',' );
		}
		$is_base64 = preg_match( '#^[A-Za-z0-9+/\r\n]++={0,2}\s*+$#D', $text );
		return $is_base64 && 0 === ( strlen( rtrim( $text, ' ' ) ) - substr_count( $text, "\n" ) - substr_count( $text, "\r" ) ) % 4;
	}

	/** @param string $text One that is_valid() accepts. */
	public function __construct( string $text ) {
		if ( preg_match( self::UPLOAD, $text, $parts ) ) {
			$this->upload = $parts[1];
			$this->size   = (int) $parts[2];
			$this->name   = rawurldecode( $parts[3] );
		} elseif ( self::is_url( $text ) ) {
			$this->url  = $text;
			$this->name = rawurldecode( wp_basename( (string) wp_parse_url( $text, PHP_URL_PATH ) ) );
		} else {
			$this->bytes = self::decode( $text );
			$this->size  = strlen( $this->bytes );
		}
	}

	private static function is_url( string $text ): bool {
		return (bool) preg_match( '#^https?://\S+$#iD', $text );
	}

	private static function decode( string $text ): string {
		list( $header, $data ) = 0 === strncmp( $text, 'data:', 5 ) ? explode( ',', $text, 2 ) : array( ';base64', $text );

		$bytes = ';base64' === substr( $header, -7 ) ? base64_decode( $data, true ) : rawurldecode( $data );
		if ( false === $bytes ) {
			throw new Refusal( 'respira_invalid_file', 'The file is not valid base64.' );
		}
		return $bytes;
	}
}
