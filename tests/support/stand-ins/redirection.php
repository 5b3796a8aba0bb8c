<?php
/** Stands in for Redirection: a table of exact redirects, in which each visit moves a counter. */

// phpcs:disable Generic.Files.OneObjectStructurePerFile -- A must-use plugin is one file.

define( 'REDIRECTION_VERSION', '5' );

function red_get_options(): array {
	return get_option( 'redirection_options' );
}

final class Red_Source_Flags {}

final class Red_Url_Match {
	private string $url;

	public function __construct( string $url ) {
		$this->url = rtrim( $url, '/' );
	}

	public function get_url(): string {
		return $this->url;
	}

	public function get_url_with_params(): string {
		return $this->url;
	}

	public function is_match( string $address ): bool {
		return rtrim( $address, '/' ) === $this->url;
	}
}
class_alias( Red_Url_Match::class, 'Red_Url' );

final class Red_Item {
	private object $row;

	public function __construct( object $row ) {
		$this->row = $row;
	}

	public static function install(): void {
		global $wpdb;
		$wpdb->query(
			"CREATE TABLE wp_redirection_items (id int AUTO_INCREMENT PRIMARY KEY, url text, match_url text, action_data text, action_code int,
			match_type varchar(9) DEFAULT 'url', status varchar(9) DEFAULT 'enabled', position int DEFAULT 0, last_count int DEFAULT 0)"
		);
		$wpdb->query( 'CREATE TABLE wp_redirection_groups (id int PRIMARY KEY, status text, module_id int)' );
		$wpdb->query( "INSERT INTO wp_redirection_groups VALUES (1, 'enabled', 1)" );
		update_option( 'redirection_options', array( 'database' => '4' ) );
	}

	public static function create( array $details ): self {
		$GLOBALS['wpdb']->insert( 'wp_redirection_items', self::columns( $details ) );
		return self::get_by_id( $GLOBALS['wpdb']->insert_id );
	}

	public static function get_by_id( int $id ): self {
		return new self( $GLOBALS['wpdb']->get_row( "SELECT * FROM wp_redirection_items WHERE id = $id" ) );
	}

	public function update( array $details ): void {
		$GLOBALS['wpdb']->update( 'wp_redirection_items', self::columns( $details ), array( 'id' => $this->row->id ) );
	}

	public function to_json(): array {
		$action = array( 'action_type' => 'url', 'action_data' => array( 'url' => $this->row->action_data ) );
		return $action + array( 'id' => $this->get_id(), 'enabled' => true, 'regex' => false, 'hits' => (int) $this->row->last_count ) + (array) $this->row;
	}

	public function __call( string $getter, array $none ) {
		return array( 'get_id' => (int) $this->row->id, 'get_url' => $this->row->url, 'is_enabled' => true, 'is_regex' => false )[ $getter ] ?? null;
	}

	private static function columns( array $details ): array {
		$action = array( 'action_data' => $details['action_data']['url'], 'action_code' => $details['action_code'] );
		return $action + array( 'url' => $details['url'], 'match_url' => rtrim( $details['url'], '/' ) );
	}
}

add_action(
	'parse_request',
	function ( WP $request ): void {
		global $wpdb;
		$row = $wpdb->get_row( $wpdb->prepare( 'SELECT * FROM wp_redirection_items WHERE match_url = %s', "/$request->request" ) );
		if ( $row ) {
			$wpdb->update( 'wp_redirection_items', array( 'last_count' => $row->last_count + 1 ), array( 'id' => $row->id ) );
			wp_safe_redirect( $row->action_data, (int) $row->action_code );
			exit;
		}
	}
);
