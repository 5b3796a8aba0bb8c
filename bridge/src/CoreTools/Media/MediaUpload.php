<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Media;

use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Schema\FileValue;
use RespiraTui\Schema\Schema;
use RespiraTui\Sessions\Labels;
use RespiraTui\Storage\Uploads;
use RespiraTui\Support\Html;
use RespiraTui\Support\Limits;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;

/** Adds one file to the library, through WordPress's own checks of type, name and quota. */
final class MediaUpload {
	private const DOWNLOAD_SECONDS = 25;

	private FileValue $file;
	private array $args;
	private string $name;
	/** The MIME type that the file must have, or a prefix of it. */
	private string $wanted_type;

	public static function plan_sideload( array $args, StepContext $context ): Plan {
		if ( ! preg_match( '#^https?://#i', $args['url'] ) ) {
			throw new Refusal( 'respira_invalid_args', '"url" must begin with http:// or https://.' );
		}
		return self::plan( $args['url'], $args + array( 'mime_type' => 'image/' ), $context );
	}

	public static function plan( string $file, array $args, StepContext $context ): Plan {
		$context->secrets()->learn( $file, Schema::text( '', array( 'format' => 'file' ) ) );
		$upload = new self( new FileValue( $file ), $args );
		$texts  = MediaWrite::texts( $args );
		$size   = null === $upload->file->size ? '' : ' (' . size_format( $upload->file->size ) . ')';
		$shown  = array( 'file' => $upload->file->url ?? $upload->name . $size ) + $texts + Writes::pick( $args, array( 'post_parent' ) );
		$label  = Labels::named( 'New media file', $texts['title'] ?? Html::escape( $upload->name ) );
		$change = Changes::created( 'post', $label, Plan::pairs( array(), $shown, MediaWrite::LABELS + array( 'post_parent' => 'parent' ) ) );
		$write  = static fn(): array => MediaSizes::added_to( MediaWrite::finish( $upload->add(), $args, $context ) );
		return Plan::of_one( $change, $write, array(), $texts );
	}

	private function __construct( FileValue $file, array $args ) {
		$this->file        = $file;
		$this->args        = $args;
		$this->wanted_type = str_replace( 'image/jpg', 'image/jpeg', strtolower( trim( $args['mime_type'] ?? '' ) ) );
		$this->name        = $this->with_extension( wp_basename( trim( $args['filename'] ?? '' ) ?: $file->name ) ?: 'upload', $this->wanted_type );
		if ( 0 === $file->size ) {
			throw new Refusal( 'respira_invalid_file', 'The file is empty.' );
		}
		Limits::enforce( 'file_bytes', $file->size ?? 0, 'The file' );
		if ( $file->url ) {
			self::check_address( $file->url );
		} elseif ( self::has_extension( $this->name ) ) {
			$this->check_type( $this->name, wp_check_filetype( $this->name )['type'] );
		}
		if ( $args['post_parent'] ?? 0 ) {
			Posts::get_any( $args['post_parent'] );
		}
	}

	/** A name without an extension takes that of the file, or of its type. */
	private function with_extension( string $name, string $type ): string {
		if ( self::has_extension( $name ) ) {
			return $name;
		}
		$own = self::has_extension( $this->file->name ) ? pathinfo( $this->file->name, PATHINFO_EXTENSION ) : '';
		return rtrim( "$name." . ( $own ?: wp_get_default_extension_for_mime_type( $type ) ), '.' );
	}

	private static function has_extension( string $name ): bool {
		return (bool) preg_match( '/\.([a-z][a-z0-9]{1,6}|7z|3gp|3g2)$/iD', $name );
	}

	private static function check_address( string $url ): void {
		if ( ! wp_http_validate_url( $url ) ) {
			throw new Refusal( 'respira_unsafe_url', 'WordPress will not fetch that address: its host is unknown or private, or its port unusual.' );
		}
	}

	/** @param string|false $type */
	private function check_type( string $name, $type ): void {
		if ( ! $type ) {
			$hint = 'Its extension must match its content, and the site must allow that type.';
			throw new Refusal( 'respira_file_type_refused', "WordPress does not accept \"$name\" as an upload.", 400, $hint );
		}
		if ( '' !== $this->wanted_type && 'application/octet-stream' !== $this->wanted_type && 0 !== strpos( $type, $this->wanted_type ) ) {
			throw new Refusal( 'respira_file_type_refused', "\"$name\" is $type, not " . rtrim( $this->wanted_type, '/' ) . '.' );
		}
	}

	private function add(): int {
		require_once ABSPATH . 'wp-admin/includes/file.php';
		require_once ABSPATH . 'wp-admin/includes/image.php';
		require_once ABSPATH . 'wp-admin/includes/media.php';
		if ( is_multisite() ) {
			require_once ABSPATH . 'wp-admin/includes/ms.php';
		}
		$temporary = wp_tempnam( 'respira' );
		try {
			$this->fill( $temporary );
			$name = $this->name_for( $temporary );
			$this->check_type( $name, wp_check_filetype_and_ext( $temporary, $name )['type'] );
			$file = array( 'name' => $name, 'tmp_name' => $temporary, 'size' => filesize( $temporary ), 'error' => 0 );
			// WordPress checks a network's quota only for uploads from a browser.
			$error = is_multisite() ? check_upload_size( $file )['error'] : 0;
			if ( $error ) {
				throw new Refusal( 'respira_upload_refused', Html::to_text( $error ) );
			}
			$columns = wp_slash( MediaWrite::columns( MediaWrite::texts( $this->args ) ) );
			return Refusal::unless_error( media_handle_sideload( $file, $this->args['post_parent'] ?? 0, null, $columns ) );
		} finally {
			clearstatcache();
			if ( is_file( $temporary ) ) {
				unlink( $temporary );
			}
		}
	}

	/** An address may end in anything, such as photo.php, so an image's extension comes from its content. */
	private function name_for( string $temporary ): string {
		if ( wp_check_filetype( $this->name )['type'] ) {
			return $this->name;
		}
		$image = wp_get_image_mime( $temporary );
		if ( $image && $this->file->url ) {
			return pathinfo( $this->name, PATHINFO_FILENAME ) . '.' . wp_get_default_extension_for_mime_type( $image );
		}
		return $this->with_extension( $this->name, (string) ( $image ?: ( extension_loaded( 'fileinfo' ) ? mime_content_type( $temporary ) : '' ) ) );
	}

	private function fill( string $temporary ): void {
		if ( $this->file->url ) {
			self::download( $this->file->url, $temporary );
		} elseif ( $this->file->upload ) {
			Uploads::copy( $this->file->upload, $this->file->size, $temporary );
		} else {
			Uploads::append( $temporary, $this->file->bytes );
		}
		clearstatcache();
		Limits::enforce( 'file_bytes', (int) filesize( $temporary ), 'The file' );
	}

	private static function download( string $url, string $temporary ): void {
		$options = array(
			'timeout'             => self::DOWNLOAD_SECONDS,
			'stream'              => true,
			'filename'            => $temporary,
			'limit_response_size' => Limits::ALL['file_bytes'] + 1,
		);
		$status  = (int) wp_remote_retrieve_response_code( Refusal::unless_error( wp_safe_remote_get( $url, $options ) ) );
		if ( 200 !== $status ) {
			throw new Refusal( 'respira_download_failed', wp_parse_url( $url, PHP_URL_HOST ) . " answered with the status $status." );
		}
	}
}
