<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Deleting;

use RespiraTui\CoreTools\Media\Media;
use RespiraTui\CoreTools\Posts\PostRow;
use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\ObjectId;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Sessions\Labels;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use WP_Post;

/** Plans the deletion of a post, a page or a media file. */
final class PostDeletion {
	private const SETTINGS = array(
		'page_on_front'              => 'the front page',
		'page_for_posts'             => 'the posts page',
		'wp_page_for_privacy_policy' => 'the privacy policy page',
		'site_logo'                  => 'the site\'s logo',
		'site_icon'                  => 'the site\'s icon',
	);

	public static function plan( array $args, StepContext $context ): Plan {
		return self::plan_for( Posts::fresh( $args['id'], $args['type'] ), empty( $args['skip_trash'] ), $context );
	}

	public static function plan_media( array $args, StepContext $context ): Plan {
		$post = Media::get( $args['id'] );
		$plan = self::plan_for( $post, MEDIA_TRASH && empty( $args['skip_trash'] ), $context );
		self::note_uses( $post, $context );
		return $plan;
	}

	private static function plan_for( WP_Post $post, bool $to_trash, StepContext $context ): Plan {
		Refusal::unless_allowed( "delete $post->post_type $post->ID", 'delete_post', $post->ID );
		Baseline::post( $post );
		foreach ( self::SETTINGS as $option => $role ) {
			if ( (int) get_option( $option ) === $post->ID ) {
				$context->note( "It is $role, so the site is left without one." );
			}
		}
		$object = ObjectId::of( 'post', $post->ID );
		if ( $to_trash && EMPTY_TRASH_DAYS ) {
			return Deletions::trashing( $object, $post->post_status, static fn() => self::trash( $post ) );
		}
		$fields = array( 'title' => $post->post_title, 'status' => $post->post_status, 'content' => $post->post_content );
		return Deletions::deleting( $object, $fields, static fn() => wp_delete_post( $post->ID, true ) );
	}

	/**
	 * WordPress saves the whole post again, which would strip what this user may not write.
	 *
	 * @return mixed
	 */
	private static function trash( WP_Post $post ) {
		$untouched = wp_slash( array_intersect_key( get_object_vars( $post ), PostRow::HTML ) );
		$keep      = static fn( array $data, array $given ): array => (int) $given['ID'] === $post->ID ? $untouched + $data : $data;
		return Writes::with_filter( 'wp_insert_post_data', $keep, static fn() => wp_trash_post( $post->ID ) );
	}

	private static function note_uses( WP_Post $file, StepContext $context ): void {
		global $wpdb;
		$path     = preg_replace( '/(-scaled|-rotated)?\.\w+$/D', '', (string) get_post_meta( $file->ID, '_wp_attached_file', true ) );
		$shows    = static fn( string $column, string $start ): string => "$column LIKE " . Db::quote( '%/' . $wpdb->esc_like( $start ) . '.%' )
			. " OR $column LIKE " . Db::quote( '%/' . $wpdb->esc_like( $start ) . '-%x%' );
		$in_meta  = "meta_key = '_thumbnail_id' AND meta_value = '$file->ID'";
		// A builder's JSON escapes slashes and accents, and its backgrounds are not in the post's content.
		$escaped = trim( wp_json_encode( $path ), '"' );
		foreach ( array_keys( Integrations::data()->builders ) as $key ) {
			$in_meta .= ' OR meta_key = ' . Db::quote( $key ) . " AND ({$shows( 'meta_value', $path )} OR {$shows( 'meta_value', $escaped )})";
		}
		$by_meta  = "SELECT post_id FROM $wpdb->postmeta WHERE $in_meta";
		$where    = "post_status NOT IN ('inherit', 'trash', 'auto-draft') AND (ID IN ($by_meta) OR {$shows( 'post_content', $path )})";
		$users    = '' === $path ? array() : Db::column( "SELECT ID FROM $wpdb->posts WHERE $where LIMIT 6" );
		if ( $users ) {
			$labels = array_map( static fn( $id ): string => Labels::object( "post:$id" ), array_slice( $users, 0, 5 ) );
			$context->note( 'It seems to be in use, in ' . implode( ', ', $labels ) . ( isset( $users[5] ) ? ' and more.' : '.' ) );
		}
	}
}
