<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Sharing;

use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\ObjectId;
use RespiraTui\Schema\Schema;
use RespiraTui\Sessions\Labels;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Package;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\Tool;

/** The tools that make, list and revoke share links. */
final class ShareTools {
	private const USUAL_DAYS = 7;
	private const MOST_DAYS  = 90;

	/** @return Tool[] */
	public static function tools(): array {
		$link  = array(
			'link_id'    => Schema::text( 'Names the link, for revoking it.' ),
			'post_id'    => Schema::integer( 'The draft that it shows.' ),
			'title'      => Schema::text( 'That draft\'s title.', Schema::HTML ),
			'expires_at' => Schema::text( 'When it stops working.', array( 'format' => 'date-time' ) ),
			'created_by' => Schema::text( 'The login of its maker.' ),
		);
		$url   = array( 'url' => Schema::text( 'The link. The site cannot list it again.', array( 'format' => 'uri' ) ) );
		$days  = Schema::integer( 'For how many days; ' . self::USUAL_DAYS . ' unless set.', array( 'minimum' => 1, 'maximum' => self::MOST_DAYS ) );
		$post  = static fn( string $description ): array => array( 'post_id' => Schema::integer( $description, Schema::picker( 'post' ) ) );
		$specs = array(
			array(
				'name'        => 'respira_create_share_link',
				'label'       => 'Share a draft',
				'description' => 'Makes a secret link that shows one draft without a login, until it expires or is revoked.',
				'args'        => Schema::record( $post( 'The draft.' ) + array( 'ttl_days' => $days ), array( 'post_id' ) ),
				'result'      => Schema::record( $url + $link ),
				'plain'       => true,
				'overwrites'  => false,
				'plan'        => array( self::class, 'create' ),
			),
			array(
				'name'        => 'respira_list_share_links',
				'label'       => 'List share links',
				'description' => 'Lists the share links that have not expired, of the posts that the user may edit.',
				'args'        => Schema::record( $post( 'Only this post\'s.' ) ),
				'result'      => Schema::record( array( 'links' => Schema::list( Schema::record( $link ) ) ) ),
				'read'        => array( self::class, 'list' ),
			),
			array(
				'name'        => 'respira_revoke_share_link',
				'label'       => 'Revoke share links',
				'description' => 'Ends one share link, or all of a post\'s.',
				'args'        => Schema::record( array( 'link_id' => Schema::text( 'One link.' ) ) + $post( 'All links of this post.' ) ),
				'result'      => Schema::record( array( 'revoked' => Schema::integer( 'How many links it has ended.' ) ) ),
				'plan'        => array( self::class, 'revoke' ),
			),
		);
		$aliases = array( 'id' => 'post_id', 'page_id' => 'post_id' );
		$shared  = array( 'group' => 'Review', 'capability' => 'edit_posts', 'plain' => false, 'writes_options' => false, 'aliases' => $aliases );
		return Tool::several( $shared, $specs );
	}

	public static function create( array $args ): Plan {
		$post   = Posts::get_any( $args['post_id'] );
		$object = ObjectId::of( 'post', $post->ID );
		$label  = Labels::object( (string) $object );
		if ( ! Package::is_installed() ) {
			throw new Refusal( 'respira_not_installed', 'Only the bridge plugin can answer a share link.', 400, 'Run `respira-tui install`.' );
		}
		if ( ! in_array( $post->post_status, ShareLink::STATUSES, true ) ) {
			$message = "$label has the status \"$post->post_status\". Only a draft, or a pending or scheduled post, can be shared.";
			throw new Refusal( 'respira_not_a_draft', $message, 400, 'To show changes to a live page, edit a copy and share that.' );
		}
		if ( ! is_post_type_viewable( $post->post_type ) ) {
			throw new Refusal( 'respira_not_viewable', "$label has no page of its own to show." );
		}
		$days   = $args['ttl_days'] ?? self::USUAL_DAYS;
		$change = Changes::updated( $object, array( Labels::meta( ShareLink::META ) => array( null, 1 === $days ? 'for 1 day' : "for $days days" ) ) );
		$write  = static function () use ( $post, $days ): array {
			list( $link, $url ) = ShareLink::make( $post, time() + $days * DAY_IN_SECONDS );
			if ( ! add_post_meta( $post->ID, ShareLink::META, $link->row ) ) {
				throw new Refusal( 'respira_write_failed', 'WordPress did not save the link.' );
			}
			return compact( 'url' ) + $link->result();
		};
		return Plan::of_one( $change, $write, array(), Writes::pick( $args, array( 'post_id' ) ) )->editing( array() );
	}

	public static function list( array $args ): array {
		$ids = isset( $args['post_id'] )
			? array( Posts::get_any( $args['post_id'] )->ID )
			: array_map( 'intval', Db::column( "SELECT DISTINCT post_id FROM {$GLOBALS['wpdb']->postmeta} WHERE meta_key = '" . ShareLink::META . "'" ) );
		_prime_post_caches( $ids, false );
		$editable = array_filter( $ids, static fn( int $id ): bool => current_user_can( 'edit_post', $id ) );
		$links    = array_merge( array(), ...array_map( array( ShareLink::class, 'of_post' ), $editable ) );
		$current  = array_filter( $links, static fn( ShareLink $link ): bool => $link->expires > time() );
		return array( 'links' => array_values( array_map( static fn( ShareLink $link ): array => $link->result(), $current ) ) );
	}

	public static function revoke( array $args ): Plan {
		if ( isset( $args['link_id'] ) === isset( $args['post_id'] ) ) {
			throw new Refusal( 'respira_invalid_args', 'Give one of "link_id" and "post_id".' );
		}
		$id    = $args['post_id'] ?? (int) $args['link_id'];
		$links = array_filter( ShareLink::of_post( $id ), static fn( ShareLink $link ): bool => ( $args['link_id'] ?? $link->id() ) === $link->id() );
		if ( ! $links && isset( $args['link_id'] ) ) {
			throw new Refusal( 'respira_share_link_not_found', "There is no share link \"{$args['link_id']}\".", 404, 'respira_list_share_links lists them.' );
		}
		Posts::get_any( $id );
		$names  = implode( ', ', array_map( static fn( ShareLink $link ): string => $link->id(), $links ) );
		$change = Changes::updated( ObjectId::of( 'post', $id ), array( Labels::meta( ShareLink::META ) => array( $names ?: null, null ) ) );
		$write  = static function () use ( $links ): array {
			foreach ( $links as $link ) {
				if ( ! delete_post_meta( $link->post_id, ShareLink::META, $link->row ) ) {
					throw new Refusal( 'respira_write_failed', "WordPress did not remove the link {$link->id()}." );
				}
			}
			return array( 'revoked' => count( $links ) );
		};
		return Plan::of_one( $change, $write, array( 'revoked' => 0 ), array( 'revoked' => count( $links ) ) )->editing( array() );
	}
}
