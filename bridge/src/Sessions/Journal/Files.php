<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Journal;

use RespiraTui\Refusal;
use RespiraTui\Sessions\Log;
use RespiraTui\Storage\Db;

/** Files in the uploads folder, by their path within it. Those that a step deletes are kept in the log, where no visitor can fetch them. */
final class Files {
	/** What WordPress adds to an upload's name for its thumbnails and other renderings. */
	public const SIZE_SUFFIXES = '(-(\d+x\d+|scaled|rotated|pdf|jpe?g|png|gif|webp|avif|heic))*';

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
		$stem = preg_replace( '/\.\w+$/D', '', $path );
		return array( 'path' => $path, 'stem' => $stem, 'older' => self::named_after( $stem ) );
	}

	/** @return string[] The files that have come of an upload. */
	public static function made_by( array $upload ): array {
		return array_values( array_diff( self::named_after( $upload['stem'] ), $upload['older'] ) );
	}

	/** @return Entry[] */
	public static function created( array $upload ): array {
		$paths   = self::made_by( $upload );
		$object  = self::owner( $paths, $upload['path'] );
		$entries = array();
		foreach ( $paths as $path ) {
			$entries[] = Entry::of_file( $path, $object, null, self::read( $path ) );
		}
		return $entries;
	}

	public static function deleted( string $file ): ?Entry {
		$path   = self::relative( $file );
		$before = null === $path ? null : self::read( $path, true );
		return $before ? Entry::of_file( $path, self::owner( array( $path ), $path ), $before, null ) : null;
	}

	/** Keeps the file's present bytes for that log's session. Returns the `before` of its entry, or null where there is no file. */
	public static function keep( string $path, Log $log ): ?array {
		return self::read( $path, true );
	}

	public static function read( string $path, bool $with_bytes = false ): ?array {
		$file = self::absolute( $path );
		clearstatcache( true, $file );
		if ( ! is_file( $file ) ) {
			return null;
		}
		$contents = array( 'hash' => sha1_file( $file ), 'size' => filesize( $file ) );
		if ( $with_bytes ) {
			$contents['bytes'] = file_get_contents( $file );
			$contents['time']  = filemtime( $file );
		}
		return $contents;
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
			$is_done = null === $contents ? unlink( self::absolute( $path ) ) : self::put( self::absolute( $path ), $contents );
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
	private static function put( string $file, array $contents ): bool {
		$folder  = dirname( $file );
		$partial = "$folder/.respira-" . md5( $file );
		if ( ! wp_mkdir_p( $folder ) || false === file_put_contents( $partial, $contents['bytes'] ) ) {
			return false;
		}
		chmod( $partial, fileperms( $folder ) & 0666 );
		touch( $partial, $contents['time'] );
		return rename( $partial, $file );
	}

	/** @return string[] */
	private static function named_after( string $stem ): array {
		$pattern = '/^' . preg_quote( $stem, '/' ) . self::SIZE_SUFFIXES . '(\.\w+){0,2}$/D';
		$paths   = array();
		foreach ( glob( addcslashes( self::absolute( $stem ), '\\*?[' ) . '*' ) ?: array() as $file ) {
			$path = (string) self::relative( $file );
			if ( is_file( $file ) && preg_match( $pattern, $path ) ) {
				$paths[] = $path;
			}
		}
		return $paths;
	}

	/** @param string[] $paths */
	private static function owner( array $paths, string $name ): string {
		global $wpdb;
		$where = "meta_key = '_wp_attached_file' AND meta_value IN " . Db::list( $paths );
		$id    = Db::value( "SELECT post_id FROM $wpdb->postmeta WHERE $where ORDER BY meta_id DESC LIMIT 1" );
		return $id ? "post:$id" : Objects::named( 'file', $name );
	}
}
