<?php
declare( strict_types=1 );

namespace RespiraTui\Journal\Files;

use RespiraTui\Journal\Journal;
use RespiraTui\Support\Refusal;

/** Follows a step's uploads through WordPress's hooks, from the handing out of a name to the last thumbnail. */
final class NewFiles {
	public const HOOKS = array(
		'wp_handle_upload_prefilter'   => 'on_file',
		'wp_handle_sideload_prefilter' => 'on_file',
		'wp_upload_bits'               => 'on_bits',
		'wp_unique_filename'           => 'on_name',
		'pre_move_uploaded_file'       => 'on_move',
		'wp_handle_upload'             => 'on_written',
		'image_make_intermediate_size' => 'on_rendering',
	);

	private Journal $journal;
	/** @var Upload[] */
	private array $uploads = array();
	/** What WordPress is about to write under the next name that it hands out. */
	private ?array $source = null;
	/** @var array<string, string> Empty files that hold a name until WordPress writes there. */
	private array $reserved = array();
	/** The last name that was in use when it was handed out. */
	private string $in_use = '';

	public function __construct( Journal $journal ) {
		$this->journal = $journal;
	}

	public function made( string $path ): bool {
		return (bool) array_filter( $this->uploads, static fn( Upload $upload ): bool => $upload->made( $path ) );
	}

	public function finish_step(): void {
		array_map( 'unlink', array_filter( $this->reserved, array( self::class, 'is_empty' ) ) );
		$uploads        = $this->uploads;
		$this->uploads  = array();
		$this->reserved = array();
		$this->source   = null;
		if ( $uploads ) {
			$this->journal->record( Upload::entries( $uploads, $this->journal->log() ) );
		}
	}

	/**
	 * @param mixed $file
	 * @return mixed
	 */
	public function on_file( $file ) {
		$temporary    = (string) ( $file['tmp_name'] ?? '' );
		$is_accepted  = empty( $file['error'] ) && is_file( $temporary ) && is_readable( $temporary );
		$this->source = $is_accepted ? Upload::describe( fopen( $temporary, 'rb' ) ) : null;
		return $file;
	}

	/**
	 * @param mixed $upload
	 * @return mixed
	 */
	public function on_bits( $upload ) {
		$this->source = null;
		if ( is_array( $upload ) ) {
			$stream = fopen( 'php://temp', 'w+b' );
			fwrite( $stream, (string) $upload['bits'] );
			rewind( $stream );
			$this->source = Upload::describe( $stream );
		}
		return $upload;
	}

	/**
	 * WordPress writes over whatever has taken the name since it looked. Listing the folder and saving the record both give others time.
	 *
	 * @param mixed $chooser A plugin's function that chose the name, in place of WordPress.
	 */
	public function on_name( string $filename, string $extension, string $folder, $chooser = null ): string {
		$file = "$folder/$filename";
		$path = Files::relative( $file );
		if ( null === $path ) {
			return $filename;
		}
		$was_free = ! file_exists( $file );
		// A plugin that means to write there gives the same name when it is asked again.
		if ( ! $was_free && ! $chooser && $file !== $this->in_use ) {
			$this->in_use = $file;
			return wp_unique_filename( $folder, $filename );
		}
		$this->in_use = '';
		$upload       = Upload::expect( $path, $this->source );
		$this->journal->save_ahead( 'upload', $upload->record() );
		if ( $was_free && ! $this->reserve( $file ) ) {
			return wp_unique_filename( $folder, $filename, $chooser );
		}
		$this->source    = null;
		$this->uploads[] = $upload;
		return $filename;
	}

	/**
	 * @param mixed $moved Null unless a plugin has moved the file itself.
	 * @return mixed
	 */
	public function on_move( $moved, array $upload, string $file ) {
		if ( null === $moved && isset( $this->reserved[ $file ] ) && ! self::is_empty( $file ) && is_file( $file ) ) {
			// Their request was given the name first, and has written there since.
			$this->uploads = array_filter( $this->uploads, static fn( Upload $upload ): bool => Files::relative( $file ) !== $upload->path );
			throw new Refusal( 'respira_upload_refused', 'Someone uploaded another "' . wp_basename( $file ) . '" at the same moment.', 409, 'Run it again.' );
		}
		return $moved;
	}

	/**
	 * @param mixed $upload
	 * @return mixed
	 */
	public function on_written( $upload ) {
		unset( $this->reserved[ $upload['file'] ?? '' ] );
		return $upload;
	}

	/**
	 * @param mixed $file
	 * @return mixed
	 */
	public function on_rendering( $file ) {
		foreach ( $this->uploads as $upload ) {
			$upload->saw_rendered( (string) Files::relative( (string) $file ) );
		}
		return $file;
	}

	/** False where the name has been taken. Only WordPress's own functions are known to write over an empty file. */
	private function reserve( string $file ): bool {
		// phpcs:ignore WordPress.PHP.NoSilencedErrors -- It warns where the file exists, which is what is being asked.
		if ( $this->source && @fopen( $file, 'x' ) ) {
			$this->reserved[ $file ] = $file;
			return true;
		}
		clearstatcache( true, $file );
		return ! file_exists( $file );
	}

	private static function is_empty( string $file ): bool {
		clearstatcache( true, $file );
		return is_file( $file ) && 0 === filesize( $file );
	}
}
