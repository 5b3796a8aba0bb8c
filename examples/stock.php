<?php
/**
 * Plugin Name: Example Stock
 * Description: A small plugin with tables of its own, and its integration with respira-tui. CONTRIBUTING.md walks through it.
 */

declare( strict_types=1 );

namespace ExampleStock;

// The plugin itself, which knows nothing of respira-tui.

function install(): void {
	global $wpdb;
	$wpdb->query( "CREATE TABLE {$wpdb->prefix}stock (item bigint NOT NULL, quantity int NOT NULL, views int NOT NULL DEFAULT 0, PRIMARY KEY (item))" );
	$wpdb->query( "CREATE TABLE {$wpdb->prefix}stock_total (id int NOT NULL, total int NOT NULL, PRIMARY KEY (id))" );
}

function quantity( int $post_id ): int {
	global $wpdb;
	return (int) $wpdb->get_var( $wpdb->prepare( "SELECT quantity FROM {$wpdb->prefix}stock WHERE item = %d", $post_id ) );
}

function set_quantity( int $post_id, int $quantity ): void {
	global $wpdb;
	$upsert = "INSERT INTO {$wpdb->prefix}stock (item, quantity) VALUES (%d, %d) ON DUPLICATE KEY UPDATE quantity = VALUES(quantity)";
	$wpdb->query( $wpdb->prepare( $upsert, $post_id, $quantity ) );
	add_up();
}

function add_up(): void {
	global $wpdb;
	$total = (int) $wpdb->get_var( "SELECT SUM(quantity) FROM {$wpdb->prefix}stock" );
	$wpdb->replace( "{$wpdb->prefix}stock_total", array( 'id' => 1, 'total' => $total ) );
}

/** Counts the view, too. */
function show( string $content ): string {
	global $wpdb;
	$wpdb->query( $wpdb->prepare( "UPDATE {$wpdb->prefix}stock SET views = views + 1 WHERE item = %d", get_the_ID() ) );
	$total = (int) $wpdb->get_var( "SELECT total FROM {$wpdb->prefix}stock_total" );
	return $content . '<p>' . quantity( get_the_ID() ) . " of $total in stock</p>";
}

register_activation_hook( __FILE__, __NAMESPACE__ . '\install' );
add_filter( 'the_content', __NAMESPACE__ . '\show' );

// Over SSH the bridge arrives after plugins have loaded, so the class is loaded only when the bridge asks.
add_filter(
	'respira_tui_integrations',
	static function ( array $integrations ): array {
		require_once __DIR__ . '/StockIntegration.php';
		return array( ...$integrations, new StockIntegration() );
	}
);
