<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\References;

use RespiraTui\Storage\Db;

/** A file of the library is the same on two sites where its name and its bytes are. A name alone says little: every site has a logo.png. */
final class MediaFiles {
	/** @var array<string, array<int, string>> The files' paths, by their names' stems and their ids. */
	private array $stems = array();

	public function __construct() {
		foreach ( Db::rows( "SELECT post_id, meta_value FROM {$GLOBALS['wpdb']->postmeta} WHERE meta_key = '_wp_attached_file'" ) as $row ) {
			$this->stems[ self::stem( (string) $row['meta_value'] ) ][ (int) $row['post_id'] ] = (string) $row['meta_value'];
		}
	}

	public static function identity( int $id ): array {
		$path = (string) get_post_meta( $id, '_wp_attached_file', true );
		return array( 'kind' => 'media', 'path' => $path, 'hash' => self::hash( $id ), 'date' => get_post( $id )->post_date_gmt );
	}

	/** The file as it was uploaded, before WordPress scaled it. Null where it is not in this server's uploads folder. */
	public static function original( int $id ): ?string {
		$file = realpath( (string) ( wp_get_original_image_path( $id ) ?: get_attached_file( $id ) ) );
		return $file && is_file( $file ) && 0 === strpos( $file, realpath( wp_get_upload_dir()['basedir'] ) . DIRECTORY_SEPARATOR ) ? $file : null;
	}

	public function find( array $identity ): ?int {
		$paths = array_filter( $this->stems[ self::stem( $identity['path'] ) ] ?? array(), array( self::class, 'is_present' ), ARRAY_FILTER_USE_KEY );
		$here  = array_keys( $paths, $identity['path'], true );
		// On a copy of the site it is the same upload, even if an optimiser has changed its bytes, or they are kept elsewhere.
		foreach ( $here as $id ) {
			if ( get_post( $id )->post_date_gmt === ( $identity['date'] ?? null ) ) {
				return $id;
			}
		}
		foreach ( empty( $identity['hash'] ) ? array() : array_unique( array_merge( $here, array_reverse( array_keys( $paths ) ) ) ) as $id ) {
			if ( self::hash( $id ) === $identity['hash'] ) {
				return $id;
			}
		}
		return null;
	}

	/**
	 * @param string $path Within the uploads folder.
	 * @return array{int, string}|null The attachment that has this file, and the name of its size.
	 */
	public function owner( string $path ): ?array {
		foreach ( $this->stems[ self::stem( $path ) ] ?? array() as $id => $own ) {
			if ( dirname( $own ) !== dirname( $path ) || ! self::is_present( $id ) ) {
				continue;
			}
			$data  = wp_get_attachment_metadata( $id, true ) ?: array();
			$files = array( 'full' => wp_basename( $own ), 'original' => $data['original_image'] ?? '' ) + wp_list_pluck( $data['sizes'] ?? array(), 'file' );
			$size  = array_search( wp_basename( $path ), $files, true );
			if ( false !== $size ) {
				return array( $id, (string) $size );
			}
		}
		return null;
	}

	public static function url( int $id, string $size ): string {
		if ( 'original' === $size ) {
			return (string) ( wp_get_original_image_url( $id ) ?: wp_get_attachment_url( $id ) );
		}
		return (string) ( image_get_intermediate_size( $id, $size )['url'] ?? wp_get_attachment_url( $id ) );
	}

	private static function is_present( int $id ): bool {
		return 'attachment' === get_post_type( $id ) && 'trash' !== get_post( $id )->post_status;
	}

	private static function hash( int $id ): string {
		$file = self::original( $id );
		return $file ? sha1_file( $file ) : '';
	}

	/** Without what WordPress adds to a name: a number to make it unique, a size, and the marks of scaling and editing. */
	private static function stem( string $path ): string {
		return strtolower( preg_replace( '/(-(\d{1,3}|\d+x\d+|scaled|rotated|e\d{13}|pdf))*(\.\w+)?$/D', '', wp_basename( $path ) ) );
	}
}
