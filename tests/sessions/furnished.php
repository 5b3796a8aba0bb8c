<?php
/** A site on which every tool has something to do, with a plugin that writes in its hooks. */

declare( strict_types=1 );

add_action(
	'init',
	static function (): void {
		register_post_type( 'book', array( 'public' => true, 'hierarchical' => true, 'supports' => array( 'title', 'editor', 'revisions' ) ) );
		register_taxonomy( 'genre', array( 'book', 'post' ), array( 'hierarchical' => true ) );
		register_nav_menu( 'primary', 'Primary' );
	}
);

add_action(
	'save_post',
	static function ( int $id, WP_Post $post ): void {
		$GLOBALS['wpdb']->replace( 'wp_index', array( 'post_id' => $id, 'title' => $post->post_title, 'packed' => gzdeflate( $post->post_excerpt ) ) );
	},
	10,
	2
);

// Sideloading gets its picture from here, not from the network.
add_filter(
	'pre_http_request',
	static function ( $answer, array $request ): array {
		imagepng( imagecreatetruecolor( 200, 200 ), $request['filename'] ?? '/dev/null' );
		return array( 'response' => array( 'code' => 200, 'message' => 'OK' ), 'headers' => array(), 'body' => '', 'cookies' => array() );
	},
	99,
	2
);

add_action(
	'wp_abilities_api_init',
	static fn() => wp_register_ability(
		'acme/count',
		array(
			'label'               => 'Count',
			'description'         => 'Counts its calls.',
			'category'            => 'site',
			'input_schema'        => array( 'type' => 'object', 'default' => array() ),
			'permission_callback' => '__return_true',
			'execute_callback'    => static fn(): array => array( 'saved' => update_option( 'acme_count', get_option( 'acme_count', 0 ) + 1 ) ),
			'meta'                => array( 'annotations' => array( 'destructive' => false ) ),
		)
	)
);
