<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Restore;

use RespiraTui\Sessions\Journal\Objects;
use RespiraTui\Sessions\Journal\Rules;
use RespiraTui\Sessions\Journal\Table;
use RespiraTui\Sessions\Labels;

/** Checks that what a restore puts back still has its place: its parent exists, and nothing newer has taken its key or its slug. */
final class Vacancies {
	/** For each table, the parents of its rows: the column, the parent's table and key, and what people call it. */
	private const PARENTS = array(
		'postmeta'           => array( array( 'post_id', 'posts', 'ID', 'post' ) ),
		'termmeta'           => array( array( 'term_id', 'terms', 'term_id', 'term' ) ),
		'commentmeta'        => array( array( 'comment_id', 'comments', 'comment_ID', 'comment' ) ),
		'usermeta'           => array( array( 'user_id', 'users', 'ID', 'user' ) ),
		'comments'           => array( array( 'comment_post_ID', 'posts', 'ID', 'post' ) ),
		'term_relationships' => array( array( 'object_id', 'posts', 'ID', 'post' ), array( 'term_taxonomy_id', 'term_taxonomy', 'term_taxonomy_id', 'term' ) ),
	);

	public static function check( Page $page ): void {
		$by_table = array();
		foreach ( $page->edits as $place => $edit ) {
			if ( $edit->table && $edit->target ) {
				$by_table[ $edit->table->name ][ $place ] = $edit;
			}
		}
		foreach ( $by_table as $edits ) {
			$table   = reset( $edits )->table;
			$inserts = array_filter( $edits, static fn( Edit $edit ): bool => $edit->inserts() );
			foreach ( $inserts ? ( self::PARENTS[ $table->role ] ?? array() ) : array() as $parent ) {
				self::check_parents( $page, $inserts, ...$parent );
			}
			if ( $inserts && isset( self::PARENTS[ $table->role ], $table->columns['meta_key'] ) ) {
				self::check_meta( $page, $table, $inserts );
			}
			foreach ( array_filter( $table->uniques, static fn( array $columns ): bool => $columns !== $table->key ) as $columns ) {
				self::check_unique( $page, $table, $edits, $columns, 'options' !== $table->role );
			}
			if ( 'posts' === $table->role ) {
				self::check_slugs( $page, $table, $edits );
			}
		}
	}

	/** @param Edit[] $inserts */
	private static function check_parents( Page $page, array $inserts, string $column, string $role, string $key, string $kind ): void {
		$parents = Table::core( $role );
		$key_of  = static fn( Edit $edit ): array => array( $key => $edit->target[ $column ] );
		$present = $parents->read( array_values( array_map( $key_of, $inserts ) ) );
		$orphans = array();
		foreach ( $inserts as $place => $edit ) {
			$home = $parents->place( $key_of( $edit ) );
			if ( $edit->target[ $column ] && ! isset( $present[ $home ] ) && ! isset( $page->edits[ $home ]->target ) ) {
				$orphans[ $home ][ $place ] = "$kind:" . ( 'term' === $kind ? ( $edit->about['term_id'] ?? '' ) : $edit->target[ $column ] );
			}
		}
		foreach ( $page->trails_elsewhere( array_map( 'current', $orphans ) ) as $home => $trail ) {
			if ( $trail->deleted() && ! $trail->created() ) {
				unset( $orphans[ $home ] );
			}
		}
		foreach ( array_merge( ...array_values( $orphans ) ) as $place => $parent ) {
			$edit = $inserts[ $place ];
			$field = $parent === $edit->object ? '' : $kind;
			$page->conflict( $edit->object, $field, ( $field ? "Its $field" : 'It' ) . ' has been deleted since.' );
			unset( $page->edits[ $place ] );
		}
	}

	/**
	 * Meta has no unique key, so a value that was set again after the run deleted it would end up doubled.
	 *
	 * @param Edit[] $inserts
	 */
	private static function check_meta( Page $page, Table $table, array $inserts ): void {
		$owner  = self::PARENTS[ $table->role ][0][0];
		$name   = static fn( array $row ): string => "$row[$owner] {$row['meta_key']}";
		$wanted = array_combine( array_map( $name, array_column( $inserts, 'target' ) ), $inserts );
		$keys   = array_map( static fn( Edit $edit ): array => array( $owner => $edit->target[ $owner ] ), $inserts );
		foreach ( array_diff_key( $table->read( array_values( $keys ) ), $page->trails ) as $place => $row ) {
			$edit = $wanted[ $name( $row ) ] ?? null;
			if ( ! $edit || $row[ $table->counter ] <= max( $edit->about['highest'] ?? 0, (int) $edit->target[ $table->counter ] ) ) {
				continue;
			}
			if ( Rules::is_passing( $table, $row ) ) {
				unset( $page->edits[ $edit->place ] );
				continue;
			}
			$field = Labels::field( $table, '', $row );
			$page->conflict( $edit->object, $field, "Its $field has been set again since." );
			$page->edits[ $place ] = Edit::of_row( $table, $row, null, $edit->object );
		}
	}

	/**
	 * @param Edit[]   $edits
	 * @param string[] $columns
	 */
	private static function check_unique( Page $page, Table $table, array $edits, array $columns, bool $matters ): void {
		$values = static fn( array $row ): array => array_intersect_key( $row, array_flip( $columns ) );
		$wanted = array();
		foreach ( $edits as $edit ) {
			if ( $values( $edit->changed() ) && count( array_filter( $values( $edit->target ), 'is_string' ) ) === count( $columns ) ) {
				$wanted[ serialize( $values( $edit->target ) ) ] = $edit;
			}
		}
		foreach ( $table->read( array_map( $values, array_column( $wanted, 'target' ) ) ) as $place => $row ) {
			$edit = $wanted[ serialize( $values( $row ) ) ] ?? null;
			if ( ! $edit || self::vacates( $page, $table, $row, $columns ) ) {
				continue;
			}
			if ( $matters ) {
				$field = implode( ' and ', $columns );
				$page->conflict( $edit->object, $field, "Another row has taken its $field since." );
				$page->edits[ $place ] = Edit::of_row( $table, $row, null, $edit->object );
			} else {
				$edit->target = array_diff_key( $edit->target, $values( $row ) );
			}
		}
	}

	/**
	 * Two posts with one address would leave one of them out of reach. Forcing puts the old slug back all the same.
	 *
	 * @param Edit[] $edits
	 */
	private static function check_slugs( Page $page, Table $table, array $edits ): void {
		$wanted = array();
		foreach ( $edits as $edit ) {
			$address = self::address( $edit->target );
			if ( $address && ( ! $edit->current || self::address( $edit->current ) !== $address ) ) {
				$wanted[ $address ] = $edit;
			}
		}
		$slugs = array_map( static fn( Edit $edit ): array => array( 'post_name' => $edit->target['post_name'] ), $wanted );
		foreach ( $table->read( $slugs ) as $row ) {
			$edit = $wanted[ self::address( $row ) ] ?? null;
			if ( $edit && ! self::vacates( $page, $table, $row, array( 'post_name', 'post_status', 'post_parent' ) ) ) {
				$page->conflict( $edit->object, 'slug', 'Its old slug has been taken since, by ' . Labels::object( "post:{$row['ID']}" ) . '.' );
			}
		}
	}

	/** Empty for a post that needs no address of its own. */
	private static function address( array $post ): string {
		$is_unlisted = in_array( $post['post_status'], array( 'draft', 'pending', 'auto-draft', 'inherit' ), true );
		if ( '' === $post['post_name'] || $is_unlisted || 'nav_menu_item' === $post['post_type'] ) {
			return '';
		}
		return "{$post['post_type']} " . ( is_post_type_hierarchical( $post['post_type'] ) ? $post['post_parent'] : '' ) . " {$post['post_name']}";
	}

	/**
	 * Whether this restore also deletes the row, or changes one of these columns in it.
	 *
	 * @param string[] $columns
	 */
	private static function vacates( Page $page, Table $table, array $row, array $columns ): bool {
		$place = $table->place( $row );
		$trail = $page->trails[ $place ] ?? iterator_to_array( $page->trails_elsewhere( array( Objects::owning( $table, $row ) ) ) )[ $place ] ?? null;
		return $trail && array_intersect( array_keys( $trail->moves ), $columns );
	}
}
