<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Sheets;

use RespiraTui\CoreTools\Media\Media;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Refusal;
use WP_Post;

/** The media library's texts. */
final class MediaSheet extends PostSheet {
	private const WRITTEN   = array( 'title', 'alt', 'caption', 'description' );
	private const ONLY_READ = array( 'filename', 'url', 'mime_type', 'width', 'height', 'date', 'post_parent' );

	public function __construct() {
		parent::__construct( 'attachment' );
		$this->name       = 'media';
		$this->has_custom = false;
	}

	public function defaults(): array {
		return array( 'id', 'filename', 'title', 'alt', 'caption', 'url' );
	}

	public function list_call(): array {
		return array( 'respira_list_media', array() );
	}

	public function calls( ?int $id, array $args ): array {
		if ( ! $id ) {
			$hint = 'Upload files with `respira-tui call respira_upload_media --each FILE`.';
			throw new Refusal( 'respira_invalid_args', 'A row of media needs an id, since a sheet holds no files.', 400, $hint );
		}
		return array( 'respira_update_media' => compact( 'id' ) + $args );
	}

	protected function own_columns(): array {
		$results = Media::schema()->properties;
		$columns = array();
		$last    = array( null, array() );
		foreach ( array_merge( self::WRITTEN, self::ONLY_READ ) as $name ) {
			$read = static function ( WP_Post $post ) use ( $name, &$last ) {
				$last = $last[0] === $post ? $last : array( $post, array( 'date' => $post->post_date ) + Media::result( $post ) );
				return $last[1][ $name ];
			};

			$columns[ $name ] = ( new Column( $results->$name, $read, ...( array_intersect( array( $name ), self::WRITTEN ) ) ) )->needing( 'meta' );
		}
		return $columns;
	}
}
