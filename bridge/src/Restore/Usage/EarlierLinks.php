<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Usage;

use RespiraTui\Journal\Entry;
use RespiraTui\Model\ObjectId;
use RespiraTui\Sessions\Session;
use RespiraTui\Storage\Db;
use RespiraTui\Support\RequestState;

/**
 * The posts that already linked to an address when a run filled it. Only the run can know them: a search and replace in SQL
 * moves no date, and rewrites revisions too. Where there is no record, a restore takes any link for later work.
 */
final class EarlierLinks {
	/** Looking reads every post, so bulk runs and large sites go without. */
	private const MOST_ADDRESSES = 4;
	private const MOST_POSTS     = 5000;
	private const MOST_LINKS     = 500;

	/** @var array<string, true> */
	private array $created = array();
	/** @var array<string, true> Those of them that have an address, and others that have a new one. */
	private array $public = array();

	/** @param Entry[] $entries */
	public static function note( array $entries ): void {
		global $wpdb;
		$new = RequestState::of( self::class );
		foreach ( count( $new->public ) > self::MOST_ADDRESSES ? array() : $entries as $entry ) {
			$is_post = $wpdb->posts === $entry->table && ! in_array( $entry->about['post_type'], Targets::UNUSABLE_TYPES, true );
			if ( ! $is_post && $wpdb->terms !== $entry->table ) {
				continue;
			}
			if ( ! $entry->before ) {
				$new->created[ $entry->object ] = true;
			}
			$is_public = ! $is_post || in_array( $entry->after['post_status'] ?? '', array( 'publish', 'future', 'private', 'inherit' ), true );
			$has_moved = $entry->before && $entry->after && Reference::ADDRESS === Moves::form( $entry->after + $entry->about, $entry->before );
			if ( $has_moved || ( $is_public && isset( $new->created[ $entry->object ] ) ) ) {
				$new->public[ $entry->object ] = true;
			}
		}
	}

	/** As a request's runs end. It is saved with the session's facts. */
	public static function record( Session $session ): void {
		$objects = array_keys( RequestState::of( self::class )->public );
		RequestState::drop( self::class );
		if ( ! $objects || count( $objects ) > self::MOST_ADDRESSES || self::has_many_posts() ) {
			return;
		}
		$marks = array_filter( array_combine( $objects, array_map( array( self::class, 'marks' ), $objects ) ) );
		// One pass for all of them, which mostly finds nothing.
		$any = $marks ? self::posts_holding( array_merge( ...array_values( $marks ) ) ) : array();
		foreach ( $any ? $marks : array() as $object => $own ) {
			$session->facts->earlier_links        ??= (object) array();
			$session->facts->earlier_links->$object = self::posts_holding( $own, $any );
		}
	}

	public static function has( Session $session, string $object, int $post_id ): bool {
		return in_array( $post_id, $session->facts->earlier_links->$object ?? array(), true );
	}

	private static function has_many_posts(): bool {
		$posts = "SELECT ID FROM {$GLOBALS['wpdb']->posts} WHERE post_type NOT IN ('revision', 'attachment')";
		return null !== Db::value( "$posts LIMIT 1 OFFSET " . self::MOST_POSTS );
	}

	/**
	 * @param string[] $marks
	 * @param int[]    $among Empty for all posts.
	 * @return int[]
	 */
	private static function posts_holding( array $marks, array $among = array() ): array {
		global $wpdb;
		$holds = static fn( string $column ): string => implode( ' OR ', array_map( static fn( string $m ): string => Db::contains( $column, $m ), $marks ) );
		$scope = $among ? 'ID IN ' . Db::list( $among ) : "post_type <> 'revision'";
		$posts = "SELECT ID FROM $wpdb->posts WHERE $scope AND ({$holds( 'post_content' )} OR {$holds( 'post_excerpt' )})";
		$items = "SELECT post_id FROM $wpdb->postmeta WHERE meta_key = '_menu_item_url' AND ({$holds( 'meta_value' )})";
		return array_map( 'intval', Db::column( "$posts UNION $items LIMIT " . self::MOST_LINKS ) );
	}

	/** @return string[] One of which a link to it holds. */
	private static function marks( string $object ): array {
		$id = ObjectId::parse( $object );
		if ( 'term' === $id->kind ) {
			$term = get_term( $id->number() );
			$name = isset( $term->slug ) && is_taxonomy_viewable( $term->taxonomy ) ? $term->slug : '';
		} elseif ( 'attachment' === get_post_type( $id->number() ) ) {
			$name = pathinfo( (string) wp_get_original_image_path( $id->number() ) ?: (string) get_attached_file( $id->number() ), PATHINFO_FILENAME );
		} else {
			$post = get_post( $id->number() );
			$name = $post && is_post_type_viewable( $post->post_type ) ? $post->post_name : '';
		}
		return '' === $name ? array() : array_unique( array( "/$name", '/' . rawurldecode( $name ) ) );
	}
}
