<?php
declare( strict_types=1 );

namespace RespiraTui\Journal\Files;

use RespiraTui\Journal\Log;
use RespiraTui\Model\ObjectId;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;

/** Files in the uploads folder, by their path within it. Those that a step deletes are kept in the log, where no visitor can fetch them. */
final class Files {
	/** What WordPress adds to an upload's name for its thumbnails and other renderings, and plugins for a change of format: hero-jpg.webp. */
	public const SIZE_SUFFIXES = '(-(\d+x\d+|scaled|rotated|pdf|webp|avif|heic|(?:jpe?g|png|gif)(?=[-\w]*\.(?:webp|avif))))*';

	public static function absolute( string $path ): string {
		return wp_get_upload_dir()['basedir'] . '/' . $path;
	}

	public static function relative( string $file ): ?string {
		$root      = wp_normalize_path( self::absolute( '' ) );
		$file      = wp_normalize_path( $file );
		$is_inside = 0 === strncmp( $file, $root, strlen( $root ) ) && false === strpos( $file, '/../', strlen( $root ) - 1 );
		return $is_inside ? substr( $file, strlen( $root ) ) : null;
	}

	/** Keeps the file's present bytes in that log. Returns the `before` of its entry, or null where there is no file. */
	public static function keep( string $path, Log $log ): ?array {
		$found = self::read( $path );
		if ( ! $found ) {
			return null;
		}
		$before = KeptBytes::reference( $log, $found['hash'], $found['size'] ) + array( 'time' => filemtime( self::absolute( $path ) ) );
		( new KeptBytes( $before ) )->save( fopen( self::absolute( $path ), 'rb' ), $log );
		return $before;
	}

	/** @return array{hash: string, size: int}|null */
	public static function read( string $path ): ?array {
		$file = self::absolute( $path );
		clearstatcache( true, $file );
		if ( ! is_file( $file ) ) {
			return null;
		}
		if ( ! is_readable( $file ) ) {
			throw new Refusal( 'respira_write_failed', "This system user may not read the upload $path.", 500, 'Nothing is lost. Let it, then try again.' );
		}
		return array( 'hash' => sha1_file( $file ), 'size' => filesize( $file ) );
	}

	/** Null deletes it. PHP tells why it could not only in a warning. */
	public static function write( string $path, ?array $contents ): void {
		$cause = 'its folder cannot be made';
		set_error_handler(
			static function ( int $level, string $warning ) use ( &$cause ): void {
				$cause = preg_replace( '/^.*: /s', '', $warning );
			}
		);
		try {
			$is_done = null === $contents ? unlink( self::absolute( $path ) ) : self::put( $path, $contents );
		} finally {
			restore_error_handler();
		}
		if ( ! $is_done ) {
			$verb = null === $contents ? 'delete' : 'write';
			$hint = 'Nothing is lost. Let this system user write to the uploads folder, then restore again.';
			throw new Refusal( 'respira_write_failed', "The restore could not $verb the upload $path: $cause.", 500, $hint );
		}
	}

	/** Renamed into place, so that a restore that dies leaves no half file to conflict with. */
	private static function put( string $path, array $contents ): bool {
		$file    = self::absolute( $path );
		$folder  = dirname( $file );
		$partial = "$folder/.respira-" . md5( $file );
		$found   = self::read( $path );
		try {
			if ( ! wp_mkdir_p( $folder ) || ! self::fill( $partial, $contents ) ) {
				return false;
			}
			if ( sha1_file( $partial ) !== $contents['hash'] ) {
				throw new Refusal( 'respira_restore_unverified', "The session's copy of the upload $path is incomplete, so it was not put back.", 500 );
			}
			// A big file takes seconds, in which someone may upload another of its name.
			if ( self::read( $path ) !== $found ) {
				$hint = 'Nothing is lost. Restore again to see the conflict.';
				throw new Refusal( 'respira_restore_overtaken', "Someone changed the upload $path during the restore, so it stopped part way.", 409, $hint );
			}
			chmod( $partial, fileperms( $folder ) & 0666 );
			touch( $partial, $contents['time'] );
			return rename( $partial, $file );
		} finally {
			if ( file_exists( $partial ) ) {
				unlink( $partial );
			}
		}
	}

	private static function fill( string $file, array $contents ): bool {
		$stream = fopen( $file, 'wb' );
		if ( ! $stream ) {
			return false;
		}
		// Schema 1 kept the bytes in the entry itself.
		foreach ( isset( $contents['bytes'] ) ? array( $contents['bytes'] ) : ( new KeptBytes( $contents ) )->pieces() as $bytes ) {
			if ( fwrite( $stream, $bytes ) !== strlen( $bytes ) ) {
				return false;
			}
		}
		return fclose( $stream );
	}

	/**
	 * The attachment that has one of these files, or else an object for the file of that name.
	 *
	 * @param string[] $paths
	 */
	public static function owner( array $paths, string $name ): string {
		global $wpdb;
		$where = "meta_key = '_wp_attached_file' AND meta_value IN " . Db::list( $paths );
		$id    = Db::value( "SELECT post_id FROM $wpdb->postmeta WHERE $where ORDER BY meta_id DESC LIMIT 1" );
		return $id ? "post:$id" : (string) ObjectId::of( 'file', $name );
	}
}
