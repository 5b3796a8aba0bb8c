<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Media;

use RespiraTui\CoreTools\MetaIndex;
use RespiraTui\CoreTools\Posts\PostQuery;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Schema\Schema;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;
use stdClass;
use WP_Post;

/** Finds attachments, and gives them as results. */
final class Media {
	public const ALT = '_wp_attachment_image_alt';

	public static function get( int $id ): WP_Post {
		$post = $id > 0 ? get_post( $id ) : null;
		if ( ! $post || 'attachment' !== $post->post_type ) {
			throw new Refusal( 'respira_media_not_found', "There is no media file with the id $id.", 404 );
		}
		Refusal::unless_allowed( "edit media file $id", 'edit_post', $id );
		return $post;
	}

	public static function list( array $args ): array {
		global $wpdb;
		$query = array( 'post_status' => array( 'inherit', 'private' ), 'post_mime_type' => $args['mime_type'] ?? '' );
		$where = '';
		if ( $args['missing_alt'] ?? false ) {
			$described = "SELECT post_id FROM $wpdb->postmeta WHERE meta_key = '" . self::ALT . "' AND TRIM(meta_value) <> ''";
			$where    .= " AND $wpdb->posts.post_mime_type LIKE 'image/%' AND $wpdb->posts.ID NOT IN ($described)";
		}
		if ( isset( $args['filename'] ) ) {
			$where .= " AND $wpdb->posts.ID IN " . Db::list( self::named( trim( $args['filename'] ) ) );
		}
		return PostQuery::page( get_post_type_object( 'attachment' ), 'media', $args, $query, array( self::class, 'result' ), $where );
	}

	public static function schema(): stdClass {
		return Schema::record(
			array(
				'id'          => Schema::integer( 'Its id.' ),
				'title'       => Schema::text( 'Its title.', Schema::HTML ),
				'url'         => Schema::text( 'The file\'s address.', array( 'format' => 'uri' ) ),
				'sourceUrl'   => Schema::text( 'The same as url.', array( 'format' => 'uri' ) ),
				'alt'         => Schema::text( 'Its alt text.' ),
				'caption'     => Schema::text( 'Its caption.', Schema::HTML ),
				'description' => Schema::text( 'Its description.', Schema::HTML ),
				'filename'    => Schema::text( 'The file\'s name.' ),
				'mime_type'   => Schema::text( 'Such as image/jpeg.' ),
				'mimeType'    => Schema::text( 'The same as mime_type.' ),
				'width'       => Schema::integer( 'In pixels, or 0.' ),
				'height'      => Schema::integer( 'In pixels, or 0.' ),
				'date'        => Schema::text( 'When it was added, in the site\'s time.', array( 'format' => 'date-time' ) ),
				'post_parent' => Schema::integer( 'The post that it is attached to, or 0.' ),
			)
		);
	}

	public static function result( WP_Post $post ): array {
		Reads::post( $post, array( 'post_title', 'post_excerpt', 'post_content', 'post_date_gmt', 'post_parent' ) );
		Reads::meta( 'post', $post->ID, array( self::ALT ) );
		$url     = (string) wp_get_attachment_url( $post->ID );
		$details = (array) wp_get_attachment_metadata( $post->ID );
		return array(
			'id'          => $post->ID,
			'title'       => $post->post_title,
			'url'         => $url,
			'sourceUrl'   => $url,
			'alt'         => (string) get_post_meta( $post->ID, self::ALT, true ),
			'caption'     => $post->post_excerpt,
			'description' => $post->post_content,
			'filename'    => wp_basename( (string) get_post_meta( $post->ID, '_wp_attached_file', true ) ),
			'mime_type'   => $post->post_mime_type,
			'mimeType'    => $post->post_mime_type,
			'width'       => (int) ( $details['width'] ?? 0 ),
			'height'      => (int) ( $details['height'] ?? 0 ),
			'date'        => strtr( $post->post_date, ' ', 'T' ),
			'post_parent' => (int) $post->post_parent,
		);
	}

	/**
	 * The attachments that a name or an address stands for. A crawler's report gives thumbnails' addresses, and
	 * WordPress renames large images, so those variants match if no file has the exact name.
	 *
	 * @return string[]
	 */
	private static function named( string $given ): array {
		$path   = preg_match( '#^(https?:)?/#i', $given ) ? rawurldecode( (string) wp_parse_url( $given, PHP_URL_PATH ) ) : $given;
		$folder = preg_match( '#\d{4}/\d\d/(?=[^/]*$)#D', $path, $month ) ? $month[0] : '';
		$name   = wp_basename( $path );
		$clean  = sanitize_file_name( $name );
		$whole  = preg_replace( '/-\d+x\d+(?=\.\w+$)/D', '', $clean );
		foreach ( array_unique( array( $name, $clean, $whole ) ) as $spelling ) {
			$marked = static fn( string $mark ): string => $folder . preg_replace( '/\.\w+$/D', "$mark\$0", $spelling );
			$ids    = self::with_file( array_map( $marked, array( '', '-scaled', '-rotated' ) ) );
			if ( $ids ) {
				return $ids;
			}
		}
		return array();
	}

	/**
	 * @param string[] $files The ends of paths.
	 * @return string[]
	 */
	private static function with_file( array $files ): array {
		global $wpdb;
		$ends_in = static fn( string $file ): string => 'meta_value = ' . Db::quote( $file )
			. ' OR meta_value LIKE ' . Db::quote( '%/' . $wpdb->esc_like( $file ) );
		$where   = MetaIndex::condition( 'post', '_wp_attached_file', $files ) . ' AND (' . implode( ' OR ', array_map( $ends_in, $files ) ) . ')';
		return Db::column( "SELECT post_id FROM $wpdb->postmeta WHERE $where" );
	}
}
