<?php
declare( strict_types=1 );

namespace RespiraTui\Tools\Media;

use RespiraTui\Playbooks\Shape;
use RespiraTui\Runs\Execution;
use RespiraTui\Tools\Paging;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\Posts\PostQuery;
use RespiraTui\Tools\Tool;
use RespiraTui\Tools\Writes;

/** The tools for the media library. */
final class MediaTools {
	/** @return Tool[] */
	public static function tools(): array {
		$media   = Media::schema();
		$subject = array( 'id' => Shape::integer( 'Which file.', Shape::picker( 'media' ) ) );
		$texts   = array(
			'title'       => Shape::text( 'The title.', Shape::HTML ),
			'alt'         => Shape::text( 'What the image shows, for those who cannot see it.', Shape::PLAIN ),
			'caption'     => Shape::text( 'The caption.', Shape::HTML ),
			'description' => Shape::text( 'A longer description.', Shape::HTML + Shape::ADVANCED ),
		);
		$file    = array( 'file' => Shape::text( 'A file from your disk, base64, a data URL or a web address.', array( 'format' => 'file' ) ) );
		$url     = array( 'url' => Shape::text( 'The image\'s public address.', array( 'format' => 'uri' ) ) );
		$naming  = array(
			'filename'    => Shape::text( 'The name to store it under; its own unless set.' ),
			'mime_type'   => Shape::text( 'Such as image/jpeg. A file of another type is refused.', Shape::ADVANCED ),
			'post_parent' => Shape::integer( 'The post to attach it to.', array( 'minimum' => 0 ) + Shape::picker( 'post' ) + Shape::ADVANCED ),
		);
		$filters = array(
			'missing_alt' => Shape::flag( 'Only images without alt text.' ),
			'mime_type'   => Shape::text( 'Only this type.', array( 'examples' => array( 'image', 'image/jpeg', 'application/pdf' ) ) ),
			'filename'    => Shape::text( 'Only the file with this name, or at this address.' ),
		);
		$update  = Shape::record( $subject + $texts, array( 'id' ) );
		$items   = array( 'items' => Shape::list( $update, 'One entry for each file.' ) );
		$batch   = array( 'media' => Shape::list( $media ), 'updated' => Shape::integer( 'How many have changed.' ) );
		$specs   = array(
			array(
				'name'        => 'respira_list_media',
				'label'       => 'List media',
				'description' => 'Finds files in the library that the user may edit, newest first.',
				'args'        => Shape::record( $filters + PostQuery::args() ),
				'result'      => Paging::schema( 'media', $media ),
				'read'        => array( Media::class, 'list' ),
			),
			array(
				'name'        => 'respira_get_media',
				'label'       => 'Read a media file',
				'description' => 'Gives one file\'s address, texts and size.',
				'args'        => Shape::record( $subject, array( 'id' ) ),
				'read'        => static fn( array $args ): array => Media::result( Media::get( $args['id'] ) ),
			),
			array(
				'name'        => 'respira_upload_media',
				'label'       => 'Upload a file',
				'description' => 'Adds a file to the library, with its thumbnails.',
				'args'        => Shape::record( $file + $texts + $naming, array( 'file' ) ),
				'plan'        => static fn( array $args, Execution $run ): Plan => MediaUpload::plan( $args['file'], $args, $run ),
			),
			array(
				'name'        => 'respira_sideload_image',
				'label'       => 'Fetch an image',
				'description' => 'Downloads an image from a public address into the library.',
				'args'        => Shape::record( $url + $texts + array_diff_key( $naming, array( 'mime_type' => true ) ), array( 'url' ) ),
				'plan'        => array( MediaUpload::class, 'plan_sideload' ),
			),
			array(
				'name'        => 'respira_update_media',
				'label'       => 'Update a media file',
				'description' => 'Changes the given texts of a file, and no others.',
				'args'        => Shape::record( $subject + $texts + Writes::overwrite_arg(), array( 'id' ) ),
				'plan'        => array( MediaWrite::class, 'plan' ),
			),
			array(
				'name'        => 'respira_update_media_batch',
				'label'       => 'Update many media files',
				'description' => 'Changes the texts of several files. All are checked before any is written.',
				'args'        => Shape::record( $items + Writes::overwrite_arg(), array( 'items' ) ),
				'result'      => Shape::record( $batch ),
				'plan'        => array( MediaWrite::class, 'plan_batch' ),
			),
		);
		$aliases = array( 'media_id' => 'id', 'alt_text' => 'alt', 'file_name' => 'filename' );
		return Tool::several( array( 'group' => 'Media', 'capability' => 'upload_files', 'result' => $media, 'aliases' => $aliases ), $specs );
	}
}
