<?php
/** Makes one object of each kind for each of $cases, past WordPress's filters, and returns their ids. */

$row = function ( $table, $values ) use ( $wpdb ) {
	if ( ! $wpdb->insert( $wpdb->$table, $values ) ) {
		throw new Exception( $wpdb->last_error );
	}
	return $wpdb->insert_id;
};
$set = fn ( $table, $values, $where ) => $wpdb->update( $wpdb->$table, $values, $where );
$meta = function ( $kind, $id, $rows ) use ( $row ) {
	foreach ( $rows as list( $key, $value ) ) {
		$stored = 'object' === $value ? serialize( new ArrayObject() ) : maybe_serialize( $value );
		$row( "{$kind}meta", array( "{$kind}_id" => $id, 'meta_key' => $key, 'meta_value' => $stored ) );
	}
};
$made = array();
foreach ( $cases as $n => $case ) {
	list( $a, $b, $c, $d ) = $case['texts'];
	$texts = array( 'post_title' => $a, 'post_content' => $b, 'post_excerpt' => $c );
	$terms = array();
	foreach ( array( 'category', 'nav_menu' ) as $taxonomy ) {
		$terms[] = $id = wp_insert_term( "t$n", $taxonomy )['term_id'];
		$set( 'terms', array( 'name' => esc_html( $a ?: 'x' ), 'slug' => $case['slug'] . $n ), array( 'term_id' => $id ) );
		$set( 'term_taxonomy', array( 'description' => $b, 'parent' => $case['lost'] ), array( 'term_id' => $id ) );
	}
	$meta( 'term', $terms[0], $case['meta'] );
	foreach ( array( 'post', 'page' ) as $type ) {
		$made[ $type ][] = $id = wp_insert_post( array( 'post_title' => 'x', 'post_type' => $type ) );
		$set( 'posts', $texts + $case['columns'], array( 'ID' => $id ) );
		$meta( 'post', $id, $case['meta'] );
	}
	$post = end( $made['post'] );
	wp_set_object_terms( $post, $n % 2 ? array( $terms[0] ) : array(), 'category' );
	$n % 3 || ( set_post_format( $post, 'aside' ) && stick_post( $post ) );
	$file = array( 'post_type' => 'attachment', 'post_mime_type' => 'image/png', 'post_status' => 'inherit' );
	$made['media'][] = $id = wp_insert_attachment( $file, "a$n.png" );
	$set( 'posts', $texts, array( 'ID' => $id ) );
	$meta( 'post', $id, array( array( '_wp_attachment_image_alt', $d ) ) );
	$link = $n % 2
		? array( 'menu-item-url' => 'https://a.test/' )
		: array( 'menu-item-type' => 'post_type', 'menu-item-object' => 'page', 'menu-item-object-id' => 2 );
	$made['menu_item'][] = $id = wp_update_nav_menu_item( $terms[1], 0, $link + array( 'menu-item-status' => 'publish' ) );
	$set( 'posts', $texts, array( 'ID' => $id ) );
	update_post_meta( $id, '_menu_item_classes', array( 'md:flex', 'w-1/2' ) );
	update_post_meta( $id, '_menu_item_menu_item_parent', $case['lost'] );
	$n % 2 && update_post_meta( $id, '_menu_item_url', $case['url'] );
	$comment = array( 'comment_post_ID' => 1, 'comment_content' => $b, 'comment_approved' => $case['approved'] );
	$made['comment'][] = $row( 'comments', $comment + array( 'comment_author' => $a ) );
	$made['option'][] = "case_$n";
	$row( 'options', array( 'option_name' => "case_$n", 'option_value' => maybe_serialize( $case['option'] ) ) );
	list( $made['term'][], $made['menu'][] ) = $terms;
}
$row( 'options', array( 'option_name' => 'case_object', 'option_value' => serialize( new ArrayObject() ) ) );
$set( 'options', array( 'option_value' => $cases[0]['texts'][0] ), array( 'option_name' => 'blogname' ) );
array_push( $made['option'], 'case_object', 'blogname', 'posts_per_page', 'sticky_posts', 'gmt_offset' );
return $made;
