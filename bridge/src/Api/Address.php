<?php
declare( strict_types=1 );

namespace RespiraTui\Api;

use RespiraTui\Support\Refusal;

/** WordPress answers for any address below its own, so a mistyped /staging would reach the live site. */
final class Address {
	/** @param mixed $address What the client was asked to connect to. */
	public static function confirm( $address ): void {
		if ( ! is_string( $address ) ) {
			return;
		}
		$meant = self::path( $address );
		$home  = (string) get_option( 'home' );
		$own   = array( self::path( $home ), self::path( (string) get_option( 'siteurl' ) ) );
		if ( 0 === strpos( $meant, $own[0] ) && ! in_array( $meant, $own, true ) ) {
			throw new Refusal( 'respira_no_such_subsite', "There is no site at $address. The one that answered is $home.", 404, 'Correct the address.' );
		}
	}

	private static function path( string $address ): string {
		$path = (string) wp_parse_url( false === strpos( $address, '//' ) ? "//$address" : $address, PHP_URL_PATH );
		return strtolower( trailingslashit( preg_replace( '~/index\.php$~', '', $path ) ) );
	}
}
