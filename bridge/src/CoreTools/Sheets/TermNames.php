<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Sheets;

use RespiraTui\CoreTools\Terms\TermLookup;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Html;

/** Terms as a cell names them, in a way that finds the same terms again. */
final class TermNames {
	/** @var array<int, string> */
	private array $names = array();
	/** @var array<string, array<int, int[]>> Term ids by taxonomy and post. */
	private array $of_posts = array();

	/** @param int[] $post_ids */
	public function load( string $taxonomy, array $post_ids ): void {
		global $wpdb;
		$from  = "$wpdb->term_relationships r JOIN $wpdb->term_taxonomy x ON x.term_taxonomy_id = r.term_taxonomy_id";
		$where = 'object_id IN (' . implode( ',', $post_ids ) . ') AND taxonomy = ' . Db::quote( $taxonomy );
		$rows  = Db::rows( "SELECT object_id, term_id FROM $from WHERE $where" );

		$this->of_posts[ $taxonomy ] = array();
		foreach ( $rows as $row ) {
			$this->of_posts[ $taxonomy ][ (int) $row['object_id'] ][] = (int) $row['term_id'];
		}
		_prime_term_caches( array_diff( array_unique( array_column( $rows, 'term_id' ) ), array_keys( $this->names ) ), false );
	}

	/** @return string[] Sorted, so that the same terms give the same cell. */
	public function of_post( int $id, string $taxonomy ): array {
		$names = array_map( array( $this, 'of' ), $this->of_posts[ $taxonomy ][ $id ] ?? array() );
		sort( $names, SORT_STRING );
		return $names;
	}

	/** Such as "Wear > Socks". Empty for 0. */
	public function of( int $id ): string {
		return $this->names[ $id ] ??= self::name( $id );
	}

	private static function name( int $id ): string {
		$term = $id ? get_term( $id ) : null;
		if ( ! isset( $term->name ) || ! is_taxonomy_hierarchical( $term->taxonomy ) ) {
			return Html::to_text( $term->name ?? '' );
		}
		$name = static fn( int $one ): string => str_replace( '>', '\>', Html::to_text( get_term( $one )->name ?? '' ) );
		$path = implode( ' > ', array_map( $name, array_reverse( array( $id, ...get_ancestors( $id, $term->taxonomy, 'taxonomy' ) ) ) ) );
		return ! $term->parent && count( TermLookup::candidates( $term->taxonomy, $path ) ) > 1 ? "> $path" : $path;
	}
}
