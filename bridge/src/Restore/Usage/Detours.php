<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Usage;

use RespiraTui\Sessions\RowHistory;
use RespiraTui\Support\Serialized;

/** The redirects that a session wrote. They go with it, so a link to where one starts is a use of the page where it ends. */
final class Detours {
	/** @var array<array{from: string[], to: string}> */
	private array $redirects = array();

	/** @param RowHistory $history Of any plugin's row. */
	public function add( RowHistory $history ): void {
		if ( false === stripos( $history->first->table, 'redirect' ) ) {
			return;
		}
		$redirect = array( 'from' => array(), 'to' => '' );
		foreach ( array_filter( $history->after(), 'is_string' ) as $column => $value ) {
			if ( Noise::is_column( $history->first->table, (string) $column ) ) {
				array_push( $redirect['from'], ...self::paths( Serialized::read( $value ) ) );
			} else {
				$redirect['to'] .= " $value";
			}
		}
		$this->redirects[] = $redirect;
	}

	/**
	 * @param callable(string): ?string      $leads_to The object that a text links to.
	 * @param callable(string, string): void $on_found Hears of each path and its object, which may let another redirect lead there.
	 */
	public function follow( callable $leads_to, callable $on_found ): void {
		do {
			$waiting = count( $this->redirects );
			foreach ( $this->redirects as $index => $redirect ) {
				$object = $leads_to( $redirect['to'] );
				if ( $object ) {
					unset( $this->redirects[ $index ] );
					array_map( static fn( string $path ) => $on_found( $path, $object ), $redirect['from'] );
				}
			}
		} while ( count( $this->redirects ) < $waiting );
	}

	/**
	 * @param mixed $source An address, or a list of patterns from the site's folder.
	 * @return string[]
	 */
	private static function paths( $source ): array {
		$paths = array();
		foreach ( is_array( $source ) ? array_column( $source, 'pattern' ) : array( $source ) as $address ) {
			// Where a query picks the redirect, the path alone is another page.
			if ( is_string( $address ) && false === strpos( $address, '?' ) && '' !== trim( $address, '/' ) ) {
				$paths[] = Addresses::path_key( preg_match( '~^(/|https?:)~', $address ) ? $address : home_url( "/$address" ) );
			}
		}
		return array_filter( $paths );
	}
}
