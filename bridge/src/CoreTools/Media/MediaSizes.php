<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Media;

use RespiraTui\Schema\Schema;
use stdClass;

/** An image's thumbnails and a file's length, for the results that are about one file. A long list has no room for them. */
final class MediaSizes {
	public static function schema(): stdClass {
		$size  = Schema::record( array( 'url' => Schema::text(), 'width' => Schema::integer(), 'height' => Schema::integer() ) );
		$sizes = array( 'properties' => (object) array_fill_keys( array( 'thumbnail', 'medium', 'large', 'full' ), $size ), 'additionalProperties' => $size );
		$more  = array(
			'sizes'    => Schema::of( 'object', 'An image at each of the site\'s sizes. One that it is too small for is the full image.', $sizes ),
			'filesize' => Schema::integer( 'In bytes, or 0.' ),
		);
		return Schema::record( (array) Media::schema()->properties + $more );
	}

	/** @param array $media As Media gives it. */
	public static function added_to( array $media ): array {
		$sizes = array();
		foreach ( wp_attachment_is_image( $media['id'] ) ? array( ...get_intermediate_image_sizes(), 'full' ) : array() as $name ) {
			$size           = ( 'full' === $name ? null : image_get_intermediate_size( $media['id'], $name ) ) ?: $media;
			$sizes[ $name ] = array( 'url' => (string) ( $size['url'] ?? $media['url'] ), 'width' => (int) $size['width'], 'height' => (int) $size['height'] );
		}
		$bytes = wp_get_attachment_metadata( $media['id'] )['filesize'] ?? wp_filesize( (string) get_attached_file( $media['id'] ) );
		return $media + array( 'sizes' => (object) $sizes, 'filesize' => (int) $bytes );
	}
}
