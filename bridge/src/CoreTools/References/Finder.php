<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\References;

use RespiraTui\CoreTools\MetaIndex;
use RespiraTui\CoreTools\Posts\Duplicates;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;

/** Finds this site's object for an identity. It asks the database, since plugins hide posts and terms from WordPress's queries. */
final class Finder {
	private const PRESENT = "post_status NOT IN ('trash', 'auto-draft')";

	private Identity $here;
	private ?MediaFiles $media = null;
	/** @var array<string, int[]>|null By path. */
	private ?array $menu_items = null;

	public function __construct() {
		$this->here = new Identity( new SessionRows() );
	}

	/** It never guesses between two matches. */
	public function find( array $identity ): ?int {
		switch ( $identity['kind'] ) {
			case 'user':
				return get_user_by( 'login', $identity['path'] )->ID ?? null;
			case 'media':
				return ( $this->media ??= new MediaFiles() )->find( $identity );
		}
		$ids = array_filter( $this->candidates( $identity ), fn( int $id ): bool => $this->matches( $identity, $id ) );
		// A copy shares its original's meta, and a draft may share a published post's slug.
		if ( count( $ids ) > 1 && 'post' === $identity['kind'] ) {
			$ids = array_filter( $ids, static fn( int $id ): bool => ! in_array( Duplicates::original_of( $id ), $ids, true ) ) ?: $ids;
			$ids = array_filter( $ids, static fn( int $id ): bool => get_post_status( $id ) === ( $identity['status'] ?? '' ) ) ?: $ids;
		}
		if ( count( $ids ) > 1 ) {
			$message = 'This site has more than one ' . Identity::describe( $identity ) . ': ' . implode( ', ', array_slice( $ids, 0, 10 ) ) . '.';
			throw new Refusal( 'respira_ambiguous_match', $message, 409 );
		}
		return $ids ? reset( $ids ) : null;
	}

	/** @return int[] */
	private function candidates( array $identity ): array {
		global $wpdb;
		$type = Db::quote( $identity['type'] );
		$slug = Db::quote( (string) substr( strrchr( "/{$identity['path']}", '/' ), 1 ) );
		$of   = "SELECT ID FROM $wpdb->posts WHERE post_type = $type AND " . self::PRESENT;
		$key  = key( $identity['meta'] ?? array() );
		if ( 'term' === $identity['kind'] ) {
			$sql = "SELECT t.term_id FROM $wpdb->terms t JOIN $wpdb->term_taxonomy x ON x.term_id = t.term_id WHERE x.taxonomy = $type AND t.slug = $slug";
		} elseif ( null !== $key ) {
			$value = $identity['meta'][ $key ];
			$where = MetaIndex::condition( 'post', $key, array( $value ) ) . ' AND meta_value = ' . Db::quote( $value );
			$sql   = "$of AND ID IN (SELECT post_id FROM $wpdb->postmeta WHERE $where)";
		} elseif ( isset( Rules::get()->named_by_meta[ $identity['type'] ] ) ) {
			$parent = Db::quote( current( array_slice( explode( '/', "/{$identity['path']}" ), -2 ) ) );
			$sql    = "$of AND post_parent IN (SELECT ID FROM $wpdb->posts WHERE post_name = $parent)";
		} elseif ( 'nav_menu_item' === $identity['type'] ) {
			return ( $this->menu_items ??= $this->menu_items( $of ) )[ $identity['path'] ] ?? array();
		} else {
			$sql = "$of AND post_name = $slug" . ( isset( $identity['title'] ) ? ' AND post_title = ' . Db::quote( $identity['title'] ) : '' );
		}
		return array_map( 'intval', Db::column( $sql ) );
	}

	/** @return array<string, int[]> By path. */
	private function menu_items( string $sql ): array {
		$ids = array_map( 'intval', Db::column( $sql ) );
		_prime_post_caches( $ids, false );
		$paths = array();
		foreach ( $ids as $id ) {
			$paths[ $this->here->of( 'post', $id )['path'] ][] = $id;
		}
		return $paths;
	}

	private function matches( array $wanted, int $id ): bool {
		$found = $this->here->of( $wanted['kind'], $id );
		foreach ( array_intersect_key( $wanted['terms'] ?? array(), $found['terms'] ?? array() ) as $taxonomy => $slug ) {
			if ( $found['terms'][ $taxonomy ] !== $slug ) {
				return false;
			}
		}
		if ( ! empty( $wanted['meta'] ) ) {
			return ( $found['meta'] ?? null ) === $wanted['meta'];
		}
		return $found['path'] === $wanted['path'] && ( $found['title'] ?? null ) === ( $wanted['title'] ?? null );
	}
}
