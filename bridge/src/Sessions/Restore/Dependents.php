<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Restore;

use RespiraTui\Sessions\Journal\Objects;
use RespiraTui\Sessions\Journal\Rules;
use RespiraTui\Sessions\Journal\Table;
use RespiraTui\Sessions\Labels;
use RespiraTui\Storage\Db;

/** Finds what people have attached to, or made use of, the things that a restore would delete. */
final class Dependents {
	private const DELETE        = 'delete';
	private const POST_SETTINGS = "('page_on_front', 'page_for_posts', 'wp_page_for_privacy_policy', 'site_icon', 'site_logo')";

	/**
	 * For each table, what points at its rows: the table and column, a further condition, the field to name,
	 * and what forcing does: delete the row, or set the column.
	 */
	private const LINKS = array(
		'posts'         => array(
			array( 'postmeta', 'post_id', '', 'meta', self::DELETE ),
			array( 'term_relationships', 'object_id', '', 'terms', self::DELETE ),
			array( 'comments', 'comment_post_ID', '', 'comments', self::DELETE ),
			array( 'posts', 'post_parent', "post_type = 'revision'", 'revisions', self::DELETE ),
			array( 'posts', 'post_parent', "post_type <> 'revision'", 'children', '0' ),
			array( 'postmeta', 'meta_value', "meta_key = '_thumbnail_id'", 'use as a featured image', self::DELETE ),
			array( 'postmeta', 'meta_value', "meta_key = '_menu_item_menu_item_parent'", 'submenu', '0' ),
			array( 'postmeta', 'meta_value', 'post_type', 'use in a menu', self::DELETE ),
			array( 'options', 'option_value', 'option_name IN ' . self::POST_SETTINGS, 'use in a setting', '0' ),
		),
		'terms'         => array(
			array( 'termmeta', 'term_id', '', 'meta', self::DELETE ),
			array( 'term_taxonomy', 'parent', '', 'children', '0' ),
			array( 'postmeta', 'meta_value', 'taxonomy', 'use in a menu', self::DELETE ),
			array( 'options', 'option_value', "option_name = 'default_category'", 'use in a setting', '1' ),
		),
		'term_taxonomy' => array(
			array( 'term_relationships', 'term_taxonomy_id', '', 'posts', self::DELETE ),
		),
		'comments'      => array(
			array( 'commentmeta', 'comment_id', '', 'meta', self::DELETE ),
			array( 'comments', 'comment_parent', '', 'replies', '0' ),
		),
		'users'         => array(
			array( 'usermeta', 'user_id', '', 'meta', self::DELETE ),
			array( 'posts', 'post_author', '', 'posts', '0' ),
			array( 'comments', 'user_id', '', 'comments', '0' ),
		),
	);

	private Page $page;

	private function __construct( Page $page ) {
		$this->page = $page;
	}

	public static function check( Page $page ): void {
		$check  = new self( $page );
		$doomed = array_filter( $page->edits, static fn( Edit $edit ): bool => $edit->deletes() && isset( self::LINKS[ $edit->role() ] ) );
		$check->find_mentions( $doomed );
		// What forcing deletes has dependents of its own, which follow it without a conflict each.
		for ( $is_first = true; $doomed; $is_first = false ) {
			$known = $page->edits;
			foreach ( self::LINKS as $role => $links ) {
				$owners = array();
				foreach ( array_filter( $doomed, static fn( Edit $edit ): bool => $edit->role() === $role ) as $edit ) {
					$owners[ reset( $edit->key ) ] = $edit->object;
				}
				foreach ( $owners ? $links : array() as $link ) {
					$check->follow( $link, $owners, $is_first );
				}
			}
			$doomed = array_filter( array_diff_key( $page->edits, $known ), static fn( Edit $edit ): bool => $edit->deletes() );
		}
	}

	/** @param array<int, string> $owners The object of each doomed row, by its id. */
	private function follow( array $link, array $owners, bool $conflicts ): void {
		global $wpdb;
		list( $role, $column, $condition, $field, $forced ) = $link;

		$table   = Table::core( $role );
		$in_menu = 'use in a menu' === $field;
		if ( $in_menu ) {
			$condition = "meta_key = '_menu_item_object_id' AND post_id IN "
				. "(SELECT post_id FROM $wpdb->postmeta WHERE meta_key = '_menu_item_type' AND meta_value = '$condition')";
		}
		$rows = $table->where( "`$column` IN " . Db::list( array_map( 'strval', array_keys( $owners ) ) ) . ( $condition ? " AND $condition" : '' ) );
		foreach ( $this->foreign( $table, $rows, $column ) as $place => $row ) {
			$object = $owners[ (int) $row[ $column ] ];
			if ( 'term_relationships' === $role && 'link_category' === ( Objects::context( $table, $row )['taxonomy'] ?? '' ) && 'object_id' === $column ) {
				continue; // Links number themselves apart from posts.
			}
			if ( $conflicts && $this->is_someones_work( $table, $row ) ) {
				$named = 'meta' === $field || 'terms' === $field ? Labels::field( $table, '', $row + Objects::context( $table, $row ) ) : $field;
				$owner = Objects::owning( $table, $row );
				$what  = $owner === $object ? '' : ' (' . Labels::object( $owner ) . ')';
				$this->page->conflict( $object, $named, "It has gained $named since$what." );
			}
			if ( $in_menu ) {
				$table = Table::core( 'posts' );
				$row   = current( $table->read( array( array( 'ID' => $row['post_id'] ) ) ) );
			}
			if ( $row ) {
				$target = self::DELETE === $forced ? null : array( $column => $forced ) + ( $this->page->edits[ $place ]->target ?? $row );
				$this->page->edits[ $table->place( $row ) ] = Edit::of_row( $table, $row, $target, $object );
			}
			$table = Table::core( $role );
		}
	}

	private function is_someones_work( Table $table, array $row ): bool {
		if ( 'revision' === ( $row['post_type'] ?? '' ) ) {
			// Publishing on schedule saves a revision of the text as it stands.
			$post = $this->page->edits[ $table->place( array( 'ID' => $row['post_parent'] ) ) ]->current;
			$text = array_flip( array( 'post_title', 'post_content', 'post_excerpt' ) );
			return array_intersect_key( $row, $text ) !== array_intersect_key( $post, $text );
		}
		return ! Rules::is_cache( $table, $row ) && ! Rules::is_passing( $table, $row ) && 'auto-draft' !== ( $row['post_status'] ?? '' );
	}

	/** Of rows that hold a reference, those that will still hold it after the restore. */
	private function foreign( Table $table, array $rows, string $column, ?callable $refers = null ): array {
		$refers ??= static fn( ?string $value, array $row ): bool => $value === $row[ $column ];
		foreach ( array_intersect_key( $this->page->edits, $rows ) as $place => $edit ) {
			if ( ! $edit->target || ! $refers( $edit->target[ $column ], $rows[ $place ] ) ) {
				unset( $rows[ $place ] );
			}
		}
		$elsewhere = array_map( static fn( array $row ): string => Objects::owning( $table, $row ), array_diff_key( $rows, $this->page->trails ) );
		foreach ( $this->page->trails_elsewhere( $elsewhere ) as $place => $trail ) {
			if ( ! isset( $elsewhere[ $place ], $trail->moves[ $column ] ) ) {
				continue;
			}
			if ( $trail->created() || ! $refers( $trail->before()[ $column ], $rows[ $place ] ) ) {
				unset( $rows[ $place ] );
			}
		}
		return $rows;
	}

	/**
	 * Images, patterns and menus that content or a theme's settings show by id. Forcing leaves such a mention as it is.
	 *
	 * @param Edit[] $doomed
	 */
	private function find_mentions( array $doomed ): void {
		$patterns = array();
		foreach ( $doomed as $edit ) {
			$type = $edit->current['post_type'] ?? $edit->current['taxonomy'] ?? '';
			$id   = $edit->current['ID'] ?? $edit->current['term_id'] ?? '';
			if ( 'attachment' === $type ) {
				$patterns['wp-image-'][ $edit->object ] = "/wp-image-$id\\b/";
			} elseif ( 'wp_block' === $type || 'wp_navigation' === $type ) {
				$patterns['"ref":'][ $edit->object ] = "/\"ref\":$id\\b/";
			} elseif ( 'nav_menu' === $type ) {
				$patterns['nav_menu_locations'][ $edit->object ] = "/nav_menu_locations\";a:\\d+:\\{[^}]*;i:$id;/";
			}
		}
		foreach ( $patterns as $needle => $by_object ) {
			list( $role, $column, $scope ) = 'nav_menu_locations' === $needle
				? array( 'options', 'option_value', 'option_name = ' . Db::quote( 'theme_mods_' . get_stylesheet() ) )
				: array( 'posts', 'post_content', "post_type <> 'revision'" );

			$table = Table::core( $role );
			$likes = array_map( static fn( string $object ): string => "$column LIKE '%$needle%" . substr( $object, 5 ) . "%'", array_keys( $by_object ) );
			$likes = 'posts' === $role ? str_replace( "$needle%", $needle, $likes ) : $likes;
			$rows  = $table->where( "$scope AND $column LIKE '%$needle%' AND (" . implode( ' OR ', $likes ) . ')' );
			foreach ( $by_object as $object => $pattern ) {
				$refers = static fn( ?string $value ): bool => (bool) preg_match( $pattern, (string) $value );
				$users  = array_filter( $rows, static fn( array $row ): bool => $refers( $row[ $column ] ) );
				foreach ( $this->foreign( $table, $users, $column, $refers ) as $row ) {
					$this->page->conflict( $object, 'use', 'It has been used since, in ' . Labels::object( Objects::owning( $table, $row ) ) . '.' );
				}
			}
		}
	}
}
