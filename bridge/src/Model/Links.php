<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** The columns in which one object names another by its id: a parent, an author, a featured image, the front page. */
final class Links {
	public const POST_OPTIONS = array( 'page_on_front', 'page_for_posts', 'wp_page_for_privacy_policy', 'site_icon', 'site_logo' );
	public const TERM_OPTIONS = array( 'default_category' );
	/** Where each kind of object has its row. */
	public const HOMES = array(
		'post' => array( 'table' => 'posts', 'key' => 'ID' ),
		'term' => array( 'table' => 'term_taxonomy', 'key' => 'term_id' ),
		'user' => array( 'table' => 'users', 'key' => 'ID' ),
	);

	private const POST_META = array( '_thumbnail_id', '_menu_item_menu_item_parent' );

	/**
	 * @param array $values Some of the row's columns.
	 * @return array<string, string> The objects that they name, such as post:12, by column.
	 */
	public static function in( Table $table, array $row, array $values ): array {
		$links = array();
		foreach ( self::columns( $table, $row ) as $column => $kind ) {
			$id = (int) ( $values[ $column ] ?? 0 );
			if ( $id > 0 ) {
				$links[ $column ] = "$kind:$id";
			}
		}
		return $links;
	}

	/** Empty where there is no such object. */
	public static function row_of( string $object ): array {
		list( $kind, $id ) = explode( ':', $object );

		$home = self::HOMES[ $kind ];
		return current( Table::core( $home['table'] )->where( "{$home['key']} = $id" ) ) ?: array();
	}

	/** @return array<string, string> The kind of object that each column names. */
	private static function columns( Table $table, array $row ): array {
		switch ( $table->role ) {
			case 'posts':
				return array( 'post_parent' => 'post', 'post_author' => 'user' );
			case 'term_taxonomy':
				return array( 'parent' => 'term' );
			case 'postmeta':
				return in_array( $row['meta_key'], self::POST_META, true ) ? array( 'meta_value' => 'post' ) : array();
			case 'options':
				if ( in_array( $row['option_name'], self::TERM_OPTIONS, true ) ) {
					return array( 'option_value' => 'term' );
				}
				return in_array( $row['option_name'], self::POST_OPTIONS, true ) ? array( 'option_value' => 'post' ) : array();
			default:
				return array();
		}
	}
}
