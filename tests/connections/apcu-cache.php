<?php
/** A persistent object cache in APCu. The command line has no APCu, or one of its own. */

declare( strict_types=1 );

final class Apcu_Test_Cache extends WP_Object_Cache {
	public function get( $key, $group = 'default', $force = false, &$found = null ) {
		$stored = apcu_fetch( "$group:$key", $found );
		return $found ? $stored : false;
	}

	public function add( $key, $data, $group = 'default', $expire = 0 ) {
		return apcu_add( "$group:$key", $data );
	}

	public function set( $key, $data, $group = 'default', $expire = 0 ) {
		return apcu_store( "$group:$key", $data );
	}

	public function delete( $key, $group = 'default', $deprecated = false ) {
		return apcu_delete( "$group:$key" );
	}
}

$GLOBALS['wp_object_cache'] = apcu_enabled() ? new Apcu_Test_Cache() : new WP_Object_Cache();
wp_using_ext_object_cache( true );
