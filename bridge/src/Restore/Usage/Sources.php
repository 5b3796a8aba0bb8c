<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Usage;

use Generator;
use RespiraTui\Model\CoreTables;
use RespiraTui\Model\Table;
use RespiraTui\Storage\Db;

/** Lists the tables and columns in which this site keeps text. */
final class Sources {
	private const CORE = array(
		'postmeta'      => array( 'meta_value' ),
		'options'       => array( 'option_value' ),
		'term_taxonomy' => array( 'description' ),
		'termmeta'      => array( 'meta_value' ),
		'comments'      => array( 'comment_content' ),
		'commentmeta'   => array( 'meta_value' ),
		'usermeta'      => array( 'meta_value' ),
		'users'         => array( 'user_url' ),
		'links'         => array( 'link_url', 'link_image', 'link_notes' ),
	);

	/** @return Generator<Source> */
	public static function all( Targets $targets, ReferenceAge $age ): Generator {
		// Old posts are read too, since a search and replace changes them without moving their dates.
		$columns = array( 'post_content', 'post_excerpt' );
		$marked  = $age->recent_posts() . ' AND ' . $targets->marks->condition( $columns ) . ' OR ' . $targets->embedded_marks->condition( $columns );
		$marked .= $age->goes_by_dates() ? '' : ' OR ' . $targets->link_marks->condition( $columns );
		yield new Source( Table::core( 'posts' ), $columns, "post_type <> 'revision' AND ($marked)" );

		foreach ( self::CORE as $role => $columns ) {
			$where = 'options' === $role ? "SUBSTR(option_name, 1, 11) <> '_transient_' AND " : '';
			yield new Source( Table::core( $role ), $columns, $where . $targets->marks->condition( $columns ) );
		}
		$tables = self::plugin_tables();
		foreach ( $tables as $name ) {
			$table   = Db::rows( 'SELECT 1 FROM ' . Db::name( $name ) . ' LIMIT 1' ) ? Table::find( $name ) : null;
			$columns = $table ? self::text_columns( $table ) : array();
			$ids     = $table ? IdColumns::of( $table, $tables ) : array();
			if ( $columns || $ids ) {
				$tests = array( ...array_map( array( $targets, 'id_condition' ), $ids ), $targets->marks->condition( $columns ) );
				yield new Source( $table, $columns, '(' . implode( ' OR ', $tests ) . ')', $ids );
			}
		}
	}

	/** @return Source[] The text and meta of the posts that were added, or gained a revision, after that one. */
	public static function posts_above( int $id ): array {
		$posts = Table::core( 'posts' );
		$ids   = Db::list( Db::column( "SELECT CASE WHEN post_type = 'revision' THEN post_parent ELSE ID END AS post FROM $posts->name WHERE ID > $id" ) );
		return array(
			new Source( $posts, array( 'post_content', 'post_excerpt' ), "ID IN $ids" ),
			new Source( Table::core( 'postmeta' ), array( 'meta_value' ), "post_id IN $ids" ),
		);
	}

	/** @return string[] */
	private static function text_columns( Table $table ): array {
		$types   = array_column( Db::rows( 'SHOW COLUMNS FROM ' . Db::name( $table->name ) ), 'Type', 'Field' );
		$columns = array_keys( preg_grep( '/text|varchar|json/i', array_intersect_key( $types, $table->columns ) ) );
		$is_read = static fn( string $column ): bool => ! Noise::is_column( $table->name, $column );
		return array_values( array_filter( array_map( 'strval', $columns ), $is_read ) );
	}

	/** @return string[] */
	private static function plugin_tables(): array {
		global $wpdb;
		$names = array();
		foreach ( array_map( 'array_values', Db::rows( 'SHOW FULL TABLES' ) ) as list( $name, $type ) ) {
			if ( 'BASE TABLE' === $type && 0 === strpos( $name, $wpdb->prefix ) ) {
				$names[] = $name;
			}
		}
		// A staging copy, or another site of a network, can have a prefix that begins with ours.
		foreach ( preg_filter( '/postmeta$/D', '', $names ) as $prefix ) {
			if ( $prefix !== $wpdb->prefix && in_array( "{$prefix}options", $names, true ) ) {
				$names = array_filter( $names, static fn( string $name ): bool => 0 !== strpos( $name, $prefix ) );
			}
		}
		$is_read = static fn( string $name ): bool => ! Noise::is_table( substr( $name, strlen( $wpdb->prefix ) ) );
		return array_filter( array_diff( $names, CoreTables::names() ), $is_read );
	}
}
