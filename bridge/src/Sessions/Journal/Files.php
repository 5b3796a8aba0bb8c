<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Journal;

use RespiraTui\Storage\Db;

/** Files in the uploads folder, by their path within it. Those that a step deletes are kept in the log, where no visitor can fetch them. */
final class Files {
	/** What WordPress adds to an upload's name for its thumbnails and other renderings. */
	private const RENDERINGS = '(-(\d+x\d+|scaled|rotated|pdf|jpe?g|png|gif|webp|avif|heic))*(\.\w+){0,2}';

	public static function absolute( string $path ): string {
		return wp_get_upload_dir()['basedir'] . '/' . $path;
	}

	public static function relative( string $file ): ?string {
		$root = wp_normalize_path( self::absolute( '' ) );
		$file = wp_normalize_path( $file );
		$is_inside = 0 === strncmp( $file, $root, strlen( $root ) ) && false === strpos( $file, '/../', strlen( $root ) - 1 );
		return $is_inside ? substr( $file, strlen( $root ) ) : null;
	}

	/** The record that is saved when WordPress hands out a name, before any file has it. */
	public static function expect( string $file ): ?array {
		$path = self::relative( $file );
		if ( null === $path ) {
			return null;
		}
		$upload = array( 'stem' => preg_replace( '/\.\w+$/D', '', $path ), 'older' => array(), 'path' => $path );
		return array( 'older' => self::named_after( $upload ) ) + $upload;
	}

	/** @return string[] The files that have come of an upload. */
	public static function named_after( array $upload ): array {
		$files = glob( addcslashes( self::absolute( $upload['stem'] ), '\\*?[' ) . '*' ) ?: array();
		$paths = array_map( array( self::class, 'relative' ), array_filter( $files, 'is_file' ) );
		$paths = preg_grep( '/^' . preg_quote( $upload['stem'], '/' ) . self::RENDERINGS . '$/D', $paths );
		return array_values( array_diff( $paths, $upload['older'] ) );
	}

	/** @return Entry[] */
	public static function created( array $upload ): array {
		$paths  = self::named_after( $upload );
		$object = self::owner( $paths, $upload['path'] );
		return array_map( static fn( string $path ): Entry => Entry::of_file( $path, $object, null, self::read( $path ) ), $paths );
	}

	public static function deleted( string $file ): ?Entry {
		$path   = self::relative( $file );
		$before = null === $path ? null : self::read( $path, true );
		return $before ? Entry::of_file( $path, self::owner( array( $path ), $path ), $before, null ) : null;
	}

	public static function read( string $path, bool $with_bytes = false ): ?array {
		$file = self::absolute( $path );
		clearstatcache( true, $file );
		if ( ! is_file( $file ) ) {
			return null;
		}
		return array( 'hash' => sha1_file( $file ) ) + ( $with_bytes ? array( 'bytes' => file_get_contents( $file ), 'time' => filemtime( $file ) ) : array() );
	}

	public static function write( string $path, ?array $contents ): void {
		$file = self::absolute( $path );
		if ( null === $contents ) {
			unlink( $file );
			return;
		}
		// Renamed into place, so that a restore that dies leaves no half file to conflict with.
		$partial = dirname( $file ) . '/.respira-' . md5( $path );
		if ( wp_mkdir_p( dirname( $file ) ) && false !== file_put_contents( $partial, $contents['bytes'] ) ) {
			chmod( $partial, fileperms( dirname( $file ) ) & 0666 );
			touch( $partial, $contents['time'] );
			rename( $partial, $file );
		}
	}

	/** @param string[] $paths */
	private static function owner( array $paths, string $name ): string {
		global $wpdb;
		$where = "meta_key = '_wp_attached_file' AND meta_value IN " . Db::list( $paths );
		$id    = Db::value( "SELECT post_id FROM $wpdb->postmeta WHERE $where ORDER BY meta_id DESC LIMIT 1" );
		return $id ? "post:$id" : Objects::named( 'file', rawurlencode( $name ) );
	}
}
