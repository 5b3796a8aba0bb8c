<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\References;

use RespiraTui\Journal\LongValues;
use RespiraTui\Model\Table;
use RespiraTui\Sessions\RowHistory;
use RespiraTui\Sessions\Session;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Limits;

/** The rows that a session changed, and through them the site as the session found it or left it. */
final class SessionRows {
	public const BEFORE = 0;
	public const AFTER  = 1;

	/** @var array<string, RowHistory[]> By object, in the session's order, without what has been restored. */
	public array $objects = array();
	/** How many objects have been restored. */
	public int $restored = 0;

	/** @param ?Session $session Null for the site as it is. */
	public function __construct( ?Session $session = null ) {
		$sizes = $session ? $session->log()->shown_objects() : array();
		Limits::enforce( 'result_bytes', array_sum( $sizes ), 'What the session changed' );
		$entries = array_fill_keys( array_keys( $sizes ), array() );
		foreach ( $sizes ? $session->log()->pending_entries( array_keys( $sizes ), null ) : array() as $entry ) {
			if ( $entry->shown ) {
				$entry->before               = LongValues::expand( $entry->before );
				$entry->after                = LongValues::expand( $entry->after );
				$entries[ $entry->object ][] = $entry;
			}
		}
		$this->objects  = array_map( array( RowHistory::class, 'gather' ), array_filter( $entries ) );
		$this->restored = count( $sizes ) - count( $this->objects );
	}

	/** @return RowHistory[] Those of one object in some of WordPress's tables. */
	public function in( string $object, string ...$roles ): array {
		$tables = array_map( static fn( string $role ): string => Table::core( $role )->name, $roles );
		return array_filter( $this->objects[ $object ] ?? array(), static fn( RowHistory $row ): bool => in_array( $row->first->table, $tables, true ) );
	}

	public function created( string $object ): bool {
		return (bool) array_filter( $this->in( $object, 'posts', 'terms' ), static fn( RowHistory $row ): bool => $row->created() );
	}

	/** A post's or term's columns; empty where there is none. What the session made is always as it left it. */
	public function columns( string $kind, int $id, int $side ): array {
		$present = 'post' === $kind ? get_post( $id ) : get_term( $id );
		$columns = $id > 0 && $present && ! is_wp_error( $present ) ? get_object_vars( $present ) : array();
		foreach ( $this->in( "$kind:$id", 'posts', 'terms', 'term_taxonomy' ) as $row ) {
			$columns = ( self::AFTER === $side || $row->created() ? $row->after() : $row->before() ) + $columns;
		}
		return $columns;
	}

	/** The first value of a post's or term's meta. */
	public function meta( string $kind, int $id, string $key, int $side ): string {
		$side  = $this->created( "$kind:$id" ) ? self::AFTER : $side;
		$value = null;
		foreach ( $this->in( "$kind:$id", "{$kind}meta" ) as $row ) {
			if ( $key === $row->about['meta_key'] ) {
				$value = $value ?: ( self::AFTER === $side ? $row->after() : $row->before() )['meta_value'] ?? '';
			}
		}
		return (string) ( $value ?? update_meta_cache( $kind, array( $id ) )[ $id ][ $key ][0] ?? '' );
	}

	/** @return int[] An object's terms in one taxonomy. */
	public function terms( string $kind, int $id, string $taxonomy, int $side ): array {
		$side = $this->created( "$kind:$id" ) ? self::AFTER : $side;
		$ids  = array_fill_keys( self::present_terms( $id, $taxonomy ), true );
		foreach ( $this->in( "$kind:$id", 'term_relationships' ) as $row ) {
			if ( ( $row->about['taxonomy'] ?? '' ) === $taxonomy ) {
				$ids[ (int) $row->about['term_id'] ] = ! ( self::AFTER === $side ? $row->deleted() : $row->created() );
			}
		}
		return array_keys( array_filter( $ids ) );
	}

	/** @return int[] Past the filters with which plugins hide terms, as by language. */
	public static function present_terms( int $id, string $taxonomy ): array {
		global $wpdb;
		$from = "$wpdb->term_relationships r JOIN $wpdb->term_taxonomy x ON x.term_taxonomy_id = r.term_taxonomy_id";
		return array_map( 'intval', Db::column( "SELECT x.term_id FROM $from WHERE r.object_id = $id AND x.taxonomy = " . Db::quote( $taxonomy ) ) );
	}
}
