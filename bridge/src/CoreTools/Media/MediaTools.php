<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Media;

use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Paging;
use RespiraTui\CoreTools\Posts\PostQuery;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Schema\Schema;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;

/** The tools for the media library. */
final class MediaTools {
	/** @return Tool[] */
	public static function tools(): array {
		$media   = Media::schema();
		$sized   = MediaSizes::schema();
		$subject = array( 'id' => Schema::integer( 'Which file.', Schema::picker( 'media' ) ) );
		$texts   = array(
			'title'       => Schema::text( 'The title.', Schema::HTML ),
			'alt'         => Schema::text( 'What the image shows, for those who cannot see it.', Schema::PLAIN ),
			'caption'     => Schema::text( 'The caption.', Schema::HTML ),
			'description' => Schema::text( 'A longer description.', Schema::HTML + Schema::ADVANCED ),
		);
		$file    = array( 'file' => Schema::text( 'A file from your disk, base64, a data URL or a web address.', array( 'format' => 'file' ) ) );
		$url     = array( 'url' => Schema::text( 'The image\'s public address.', array( 'format' => 'uri' ) ) );
		$naming  = array(
			'filename'    => Schema::text( 'The name to store it under; its own unless set.' ),
			'mime_type'   => Schema::text( 'Such as image/jpeg. A file of another type is refused.', Schema::ADVANCED ),
			'post_parent' => Schema::integer( 'The post to attach it to.', array( 'minimum' => 0 ) + Schema::picker( 'post' ) + Schema::ADVANCED ),
		);
		$filters = array(
			'missing_alt' => Schema::flag( 'Only images without alt text.' ),
			'mime_type'   => Schema::text( 'Only this type.', array( 'examples' => array( 'image', 'image/jpeg', 'application/pdf' ) ) ),
			'filename'    => Schema::text( 'Only the file with this name, or at this address.' ),
		);
		$update  = Schema::record( $subject + $texts, array( 'id' ) );
		$items   = array( 'items' => Schema::list( $update, 'One entry for each file.' ) );
		$batch   = array( 'media' => Schema::list( $media ), 'updated' => Schema::integer( 'How many have changed.' ) );
		$specs   = array(
			array(
				'name'        => 'respira_list_media',
				'label'       => 'List media',
				'description' => 'Finds files in the library that the user may edit, newest first.',
				'args'        => Schema::record( $filters + PostQuery::args() ),
				'result'      => Paging::schema( 'media', $media ),
				'read'        => array( Media::class, 'list' ),
			),
			array(
				'name'        => 'respira_get_media',
				'label'       => 'Read a media file',
				'description' => 'Gives one file\'s address, texts and size.',
				'args'        => Schema::record( $subject, array( 'id' ) ),
				'result'      => $sized,
				'read'        => static fn( array $args ): array => MediaSizes::added_to( Media::result( Media::get( $args['id'] ) ) ),
			),
			array(
				'name'           => 'respira_upload_media',
				'label'          => 'Upload a file',
				'description'    => 'Adds a file to the library, with its thumbnails.',
				'args'           => Schema::record( $file + $texts + $naming, array( 'file' ) ),
				'result'         => $sized,
				'overwrites'     => false,
				'writes_options' => false,
				'plan'           => static fn( array $args, StepContext $context ): Plan => MediaUpload::plan( $args['file'], $args, $context ),
			),
			array(
				'name'           => 'respira_sideload_image',
				'label'          => 'Fetch an image',
				'description'    => 'Downloads an image from a public address into the library.',
				'args'           => Schema::record( $url + $texts + array_diff_key( $naming, array( 'mime_type' => true ) ), array( 'url' ) ),
				'result'         => $sized,
				'overwrites'     => false,
				'writes_options' => false,
				'plan'           => array( MediaUpload::class, 'plan_sideload' ),
			),
			array(
				'name'           => 'respira_update_media',
				'label'          => 'Update a media file',
				'description'    => 'Changes the given texts of a file, and no others.',
				'args'           => Schema::record( $subject + $texts + Writes::overwrite_arg(), array( 'id' ) ),
				'writes_options' => false,
				'plan'           => array( MediaWrite::class, 'plan' ),
			),
			array(
				'name'           => 'respira_update_media_batch',
				'label'          => 'Update many media files',
				'description'    => 'Changes the texts of several files. All are checked before any is written.',
				'args'           => Schema::record( $items + Writes::overwrite_arg(), array( 'items' ) ),
				'result'         => Schema::record( $batch ),
				'writes_options' => false,
				'plan'           => array( MediaWrite::class, 'plan_batch' ),
			),
		);
		$aliases = array( 'media_id' => 'id', 'alt_text' => 'alt', 'file_name' => 'filename' );
		return Tool::several( array( 'group' => 'Media', 'capability' => 'upload_files', 'result' => $media, 'aliases' => $aliases ), $specs );
	}
}
