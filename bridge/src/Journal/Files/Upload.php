<?php
declare( strict_types=1 );

namespace RespiraTui\Journal\Files;

use RespiraTui\Journal\Entry;
use RespiraTui\Journal\Log;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\Table;
use RespiraTui\Storage\Db;

/**
 * A name that WordPress handed out to a step, and which of the files named after it are that step's own. Other people upload to
 * the same folder, so a like name proves nothing. A file in doubt gets a hash that nothing matches, which makes it a conflict.
 */
final class Upload {
	public const IN_DOUBT = array( 'hash' => 'in doubt', 'size' => 0 );

	private const HEAD_BYTES = 4096;

	public string $path;
	private string $stem;
	/** @var string[] The files of a like name that were there already. */
	private array $older;
	/** The highest post id when the name was handed out. */
	private int $mark = 0;
	/** @var array{hash: string, size: int, head: string}|null What was about to be written there, where that is known. */
	private ?array $source = null;
	/** @var string[] The extensions that WordPress gives its renderings. */
	private array $extensions = array();
	/** @var string[]|null The renderings that this process saw itself save. Null once that process is dead. */
	private ?array $rendered = null;

	/** @param ?array $source From describe(). */
	public static function expect( string $path, ?array $source ): self {
		$upload             = new self();
		$upload->path       = $path;
		$upload->stem       = preg_replace( '/\.\w+$/D', '', $path );
		$upload->older      = $upload->named_alike();
		$upload->mark       = Table::core( 'posts' )->highest();
		$upload->source     = $source;
		$upload->extensions = self::extensions_of( $path );
		$upload->rendered   = array();
		return $upload;
	}

	/** @param resource $stream The bytes that are about to be uploaded. */
	public static function describe( $stream ): array {
		$head   = (string) stream_get_contents( $stream, self::HEAD_BYTES );
		$digest = hash_init( 'sha1' );
		hash_update( $digest, $head );
		$size = strlen( $head ) + hash_update_stream( $digest, $stream );
		return array( 'hash' => hash_final( $digest ), 'size' => $size, 'head' => sha1( $head ) );
	}

	/** What is saved ahead of the file. */
	public function record(): array {
		return array(
			'path'       => $this->path,
			'stem'       => $this->stem,
			'older'      => $this->older,
			'mark'       => $this->mark,
			'source'     => $this->source,
			'extensions' => $this->extensions,
		);
	}

	/** Schema 1 stored only the first three. */
	public static function from_stored( array $stored ): self {
		$upload             = new self();
		$upload->path       = $stored['path'];
		$upload->stem       = $stored['stem'];
		$upload->older      = $stored['older'];
		$upload->mark       = $stored['mark'] ?? 0;
		$upload->source     = $stored['source'] ?? null;
		$upload->extensions = $stored['extensions'] ?? self::extensions_of( $upload->path );
		return $upload;
	}

	public function saw_rendered( string $path ): void {
		$this->rendered[] = $path;
	}

	/** Whether the file has come of this upload, going by its name. */
	public function made( string $path ): bool {
		return $this->is_named_alike( $path ) && ! in_array( $path, $this->older, true ) && $this->is_derived( $path );
	}

	/**
	 * @param self[] $uploads Those of one step, whose rows are in the log already.
	 * @return Entry[]
	 */
	public static function entries( array $uploads, Log $log ): array {
		$entries = array();
		foreach ( $uploads as $upload ) {
			foreach ( $upload->claim( $log ) as $entry ) {
				// What one upload doubts, another may have made.
				if ( self::IN_DOUBT !== $entry->after || ! isset( $entries[ $entry->place ] ) ) {
					$entries[ $entry->place ] = $entry;
				}
			}
		}
		return array_values( $entries );
	}

	/** @return Entry[] */
	private function claim( Log $log ): array {
		$paths = array_values( array_diff( $this->named_alike(), $this->older ) );
		if ( ! $paths ) {
			return array();
		}
		list( $own, $others ) = $this->attachments( $paths, $log );
		$is_contested = (bool) array_filter( $others, array( $this, 'is_derived' ) );
		if ( $is_contested && ! $own ) {
			return array();
		}
		$is_proven = ! $is_contested && $this->wrote_original( (bool) $own );
		$derived   = array_filter( $paths, array( $this, 'is_derived' ) );
		$object    = array_key_last( $own ) ?? Files::owner( $derived, $this->path );
		$entries   = array();
		foreach ( $paths as $path ) {
			if ( in_array( $path, $derived, true ) ) {
				$entries[] = Entry::of_file( $path, $object, null, $is_proven ? Files::read( $path ) : self::IN_DOUBT );
			} elseif ( ! $others ) {
				$entries[] = Entry::of_file( $path, (string) ObjectId::of( 'file', $path ), null, self::IN_DOUBT );
			}
		}
		return array_filter( $entries, static fn( Entry $entry ): bool => null !== $entry->after );
	}

	/**
	 * @param string[] $paths
	 * @return array<array<string, string>> The file of each new attachment that has one of these, by object: the step's own, then other people's.
	 */
	private function attachments( array $paths, Log $log ): array {
		global $wpdb;
		$where = "post_id > $this->mark AND meta_key = '_wp_attached_file' AND meta_value IN " . Db::list( $paths );
		$files = array();
		foreach ( Db::rows( "SELECT post_id, meta_value FROM $wpdb->postmeta WHERE $where" ) as $row ) {
			$files[ "post:{$row['post_id']}" ] = $row['meta_value'];
		}
		$own = array();
		foreach ( $log->shown_entries( array_keys( $files ) ) as $entry ) {
			if ( '_wp_attached_file' === ( $entry->about['meta_key'] ?? null ) ) {
				$own[ $entry->object ] = $files[ $entry->object ];
			}
		}
		return array( array_filter( $own, array( $this, 'is_derived' ) ), array_diff_key( $files, $own ) );
	}

	private function wrote_original( bool $is_attached ): bool {
		if ( null !== $this->rendered ) {
			return true;
		}
		$file = Files::read( $this->path );
		if ( ! $file || ! $this->source ) {
			return $is_attached;
		}
		if ( 0 === $file['size'] || $file['hash'] === $this->source['hash'] ) {
			return true;
		}
		// The process may have died half way through the copy.
		$head = (string) file_get_contents( Files::absolute( $this->path ), false, null, 0, self::HEAD_BYTES );
		return ! $is_attached && $file['size'] < $this->source['size'] && sha1( $head ) === $this->source['head'];
	}

	/**
	 * While hero.png exists, WordPress gives nobody else hero-150x150.png, nor hero.webp if it converts to that. Plugins add
	 * hero.png.webp. But hero.jpg and its sizes may be anyone's.
	 */
	private function is_derived( string $path ): bool {
		$extensions = implode( '|', array_map( 'preg_quote', $this->extensions ) );
		$pattern    = '/^' . preg_quote( $this->stem, '/' ) . "(-(\\d+x\\d+|scaled|rotated))*\\.($extensions)(\\.\\w+)?$/D";
		$is_preview = "$this->stem.pdf" === $this->path && 0 === strpos( $path, "$this->stem-pdf" );
		return $path === $this->path || $is_preview || in_array( $path, $this->rendered ?? array(), true ) || preg_match( $pattern, $path );
	}

	/** @return string[] */
	private static function extensions_of( string $path ): array {
		$type    = (string) wp_check_filetype( $path )['type'];
		$file    = Files::absolute( $path );
		$formats = function_exists( 'wp_get_image_editor_output_format' )
			? wp_get_image_editor_output_format( $file, $type )
			: apply_filters( 'image_editor_output_format', array(), $file, $type );
		return array_filter( array( pathinfo( $path, PATHINFO_EXTENSION ), wp_get_default_extension_for_mime_type( $formats[ $type ] ?? '' ) ) );
	}

	private function is_named_alike( string $path ): bool {
		return (bool) preg_match( '/^' . preg_quote( $this->stem, '/' ) . Files::SIZE_SUFFIXES . '(\.\w+){0,2}$/D', $path );
	}

	/** @return string[] */
	private function named_alike(): array {
		$paths = array();
		foreach ( glob( addcslashes( Files::absolute( $this->stem ), '\\*?[' ) . '*' ) ?: array() as $file ) {
			$path = (string) Files::relative( $file );
			if ( is_file( $file ) && $this->is_named_alike( $path ) ) {
				$paths[] = $path;
			}
		}
		return $paths;
	}
}
