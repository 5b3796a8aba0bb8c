<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Copies;

use RespiraTui\CoreTools\RawMeta;
use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Model\Table;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Html;
use WP_Post;

/** The fields that a copy can hand back to its original, named as in column:post_title, meta:color and terms:category. */
final class CopyFields {
	private const COLUMNS = array(
		'post_title', 'post_content', 'post_excerpt', 'post_name', 'post_parent', 'post_password', 'post_author', 'post_date_gmt', 'menu_order',
		'comment_status', 'ping_status',
	);

	/** @return array<string, string[]> Each field's values. One with none is left out. */
	public static function of( WP_Post $post ): array {
		$fields = array();
		foreach ( self::COLUMNS as $column ) {
			$fields[ "column:$column" ] = array( (string) $post->$column );
		}
		foreach ( RawMeta::of( 'post', $post->ID ) as $key => $rows ) {
			if ( RawMeta::is_content( (string) $key ) && ! MetaKinds::is( MetaKinds::NOT_COPIED, (string) $key ) ) {
				$fields[ "meta:$key" ] = $rows;
			}
		}
		foreach ( Baseline::term_ids( $post->ID, self::taxonomies( $post ), true ) as $taxonomy => $ids ) {
			sort( $ids );
			$fields[ "terms:$taxonomy" ] = $ids;
		}
		return array_filter( $fields );
	}

	/** @return array<string, string> What a copy keeps, to tell later which side has changed a field. */
	public static function digests( array $fields ): array {
		return array_map( static fn( array $values ): string => substr( md5( serialize( $values ) ), 0, 16 ), $fields );
	}

	/** @return string[] The taxonomies whose terms a copy gets. Hidden ones are left out, since plugins use them to link translations. */
	public static function taxonomies( WP_Post $post ): array {
		$needed    = Integrations::data()->copied_taxonomies;
		$is_copied = static fn( string $name ): bool => get_taxonomy( $name )->show_ui || is_taxonomy_viewable( $name ) || in_array( $name, $needed, true );
		return array_filter( array_intersect( get_object_taxonomies( $post ), array_merge( Terms::taxonomies(), array( 'post_format' ) ) ), $is_copied );
	}

	/** @return array<string, string[]> Those of one kind, under their own names. */
	public static function of_kind( string $kind, array $fields ): array {
		$found = array();
		foreach ( preg_grep( "/^$kind:/", array_keys( $fields ) ) as $field ) {
			$found[ substr( $field, strlen( $kind ) + 1 ) ] = $fields[ $field ];
		}
		return $found;
	}

	public static function label( string $field ): string {
		list( $kind, $name ) = explode( ':', $field, 2 );
		if ( 'column' === $kind ) {
			return Labels::field( Table::core( 'posts' ), $name, array() );
		}
		return 'meta' === $kind ? Labels::meta( $name ) : Labels::taxonomy( $name );
	}

	/**
	 * @param string[] $values
	 * @return string|string[]|null
	 */
	public static function shown( string $field, array $values ) {
		if ( $values && 0 === strpos( $field, 'terms:' ) ) {
			return implode( ', ', array_map( static fn( string $id ): string => Html::to_text( get_term( (int) $id )->name ), $values ) );
		}
		return RawMeta::shown( $values );
	}
}
