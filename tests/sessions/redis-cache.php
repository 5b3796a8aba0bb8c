<?php
/** A persistent object cache on Redis, with a layer in memory, as hosts' drop-ins have. */

declare( strict_types=1 );

final class Redis_Test_Cache extends WP_Object_Cache {
	private Redis $redis;

	public function __construct() {
		parent::__construct();
		$this->redis = new Redis();
		$this->redis->connect( trim( file_get_contents( WP_CONTENT_DIR . '/redis-socket' ) ) );
	}

	public function get( $key, $group = 'default', $force = false, &$found = null ) {
		$group = $group ?: 'default';
		if ( $force || ! $this->_exists( $key, $group ) ) {
			$stored = $this->redis->get( "$group:$key" );
			false === $stored ? parent::delete( $key, $group ) : parent::set( $key, unserialize( $stored ), $group );
		}
		return parent::get( $key, $group, false, $found );
	}

	public function add( $key, $data, $group = 'default', $expire = 0 ) {
		$this->get( $key, $group, false, $found );
		return ! $found && $this->set( $key, $data, $group );
	}

	public function set( $key, $data, $group = 'default', $expire = 0 ) {
		$this->redis->set( ( $group ?: 'default' ) . ":$key", serialize( $data ) );
		return parent::set( $key, $data, $group );
	}

	public function flush() {
		// WordPress's own wp_cache_flush_runtime() comes here too, and a drop-in's would leave Redis alone.
		in_array( 'wp_cache_flush_runtime', array_column( debug_backtrace( DEBUG_BACKTRACE_IGNORE_ARGS, 3 ), 'function' ), true ) || $this->redis->flushDb();
		return parent::flush();
	}

	public function delete( $key, $group = 'default', $deprecated = false ) {
		parent::delete( $key, $group );
		return (bool) $this->redis->del( ( $group ?: 'default' ) . ":$key" );
	}
}

$GLOBALS['wp_object_cache'] = new Redis_Test_Cache();
wp_using_ext_object_cache( true );
