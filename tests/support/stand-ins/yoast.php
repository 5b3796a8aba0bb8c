<?php
/** Stands in for Yoast SEO: the title comes from a table that is derived on a save, and it loses its tags as it is printed. */

define( 'WPSEO_VERSION', '28' );

function YoastSEO(): object {
	return (object) array( 'classes' => new Stand_In_Yoast() );
}

final class Stand_In_Yoast {
	public function get(): self {
		return $this;
	}

	public function find_by_multiple_ids_and_type( array $ids, string $type ): array {
		return array_map( fn( int $id ): object => (object) array( 'object_id' => $id, 'object_type' => $type, 'permalink' => '' ), $ids );
	}

	public function build_for_id_and_type( int $id, string $type ): void {
		global $wpdb;
		$of_term = get_option( 'wpseo_taxonomy_meta' )['category'][ $id ]['wpseo_title'] ?? '';
		$title   = array( 'title' => 'post' === $type ? get_post_meta( $id, '_yoast_wpseo_title', true ) : $of_term );
		$object  = array( 'object_id' => $id, 'object_type' => $type, 'object_sub_type' => get_object_subtype( $type, $id ) );
		null === self::title( $id, $type ) ? $wpdb->insert( 'wp_yoast_indexable', $object + $title ) : $wpdb->update( 'wp_yoast_indexable', $title, $object );
	}

	public function find_children(): array {
		return array();
	}

	public function remove_post_id(): void {}

	public static function title( int $id, string $type ): ?string {
		return $GLOBALS['wpdb']->get_row( "SELECT title FROM wp_yoast_indexable WHERE object_id = $id AND object_type = '$type'" )->title ?? null;
	}

	public static function install(): void {
		$texts = 'object_type object_sub_type title description canonical primary_focus_keyword is_robots_noindex';
		$texts = explode( ' ', "$texts open_graph_title open_graph_description twitter_title twitter_description" );
		$texts = implode( ' text, ', $texts ) . ' text';
		$GLOBALS['wpdb']->query( "CREATE TABLE wp_yoast_indexable (id int AUTO_INCREMENT PRIMARY KEY, object_id int, incoming_link_count int, $texts)" );
	}
}

add_action( 'edited_term', fn( int $id ) => ( new Stand_In_Yoast() )->build_for_id_and_type( $id, 'term' ) );
add_filter( 'pre_get_document_title', fn() => strip_tags( (string) Stand_In_Yoast::title( get_queried_object_id(), is_category() ? 'term' : 'post' ) ) );
