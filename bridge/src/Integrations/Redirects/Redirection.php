<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Redirects;

use Red_Item;
use RespiraTui\Model\BaseIntegration;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\PluginData;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;

/** The plugin Redirection. */
final class Redirection extends BaseIntegration implements RedirectPlugin {
	/** A group's redirects are served by WordPress, or written into .htaccess. */
	private const WORDPRESS = 1;
	private const APACHE    = 2;

	public function name(): string {
		return 'redirection';
	}

	public function label(): string {
		return 'Redirection';
	}

	public function is_active(): bool {
		return defined( 'REDIRECTION_VERSION' );
	}

	/** It makes its tables only when someone completes its set-up. */
	public function has_redirects(): bool {
		return class_exists( 'Red_Item' ) && ! empty( get_option( 'redirection_options' )['database'] );
	}

	public function capability(): string {
		return apply_filters( 'redirection_capability_check', apply_filters( 'redirection_role', 'manage_options' ), 'redirection_cap_redirect_add' );
	}

	public function table(): string {
		return 'redirection_items';
	}

	public function row_noun(): string {
		return 'Redirect';
	}

	public function row_name( array $row ): string {
		return (string) ( $row['url'] ?? '' );
	}

	public function column_labels(): array {
		return array( 'url' => 'from', 'action_data' => 'to', 'action_code' => 'code' );
	}

	public function describe( PluginData $data ): void {
		$data->counters( $this->table(), 'last_count', 'last_access' );
		if ( $this->is_active() ) {
			MovedObjects::watch();
		}
	}

	public function owner_of( string $table, array $row ): ?ObjectId {
		return $this->table() === $table ? MovedObjects::owner_of( (string) ( $row['url'] ?? '' ) ) : null;
	}

	public function rebuild( array $objects ): void {
		if ( ! in_array( "row:{$this->table()}", array_map( 'strval', $objects ), true ) || ! $this->has_redirects() ) {
			return;
		}
		if ( ! empty( \red_get_options()['modules'][ self::APACHE ]['location'] ) ) {
			\Red_Module::flush_by_module( self::APACHE );
		}
		self::drop_cache();
	}

	public function catches( string $from, string $address ): bool {
		return ( new \Red_Url( $from ) )->is_match( $address, new \Red_Source_Flags( \red_get_options() ) );
	}

	public function find( string $from ): array {
		$match = new \Red_Url_Match( $from );
		$where = 'match_url IN ' . Db::list( array( $match->get_url(), $match->get_url_with_params() ) ) . " AND match_type = 'url'";
		$query = static fn( string $address ): string => explode( '?', $address, 2 )[1] ?? '';
		$is_it = static fn( Red_Item $item ): bool => self::matches( $item, $from ) && ! $query( $from ) === ! $query( $item->get_url() );
		return array_map( array( self::class, 'of' ), array_values( array_filter( $this->items( $where ), $is_it ) ) );
	}

	public function answer( string $address ): ?Redirect {
		$item = $this->first_for( $address );
		if ( ! $item ) {
			return null;
		}
		$redirect = self::of( $item );
		if ( $item->is_regex() && '' !== $redirect->to ) {
			$redirect->to = ( new \Red_Regex( $item->get_url(), self::flags( $item )->is_ignore_case() ) )->replace( $redirect->to, $address );
		}
		return $redirect;
	}

	public function check( Redirect $new ): void {
		$rival = $this->rival( $new );
		if ( $rival && $rival->get_position() < 1 ) {
			$message = "The redirect from {$rival->get_url()} answers $new->from first.";
			throw new Refusal( 'respira_redirect_shadowed', $message, 409, 'Give that one a higher position in Tools > Redirection.' );
		}
	}

	public function save( Redirect $redirect ): int {
		$item    = $redirect->id ? Red_Item::get_by_id( $redirect->id ) : null;
		$rival   = $redirect->enabled ? $this->rival( $redirect ) : null;
		$details = array(
			'action_type' => '' === $redirect->to ? 'error' : 'url',
			'action_code' => $redirect->code,
			'action_data' => array( 'url' => $redirect->to ),
		);
		if ( ! $item ) {
			// It decodes what it is given.
			$source = array( 'url' => str_replace( '%', '%25', $redirect->from ), 'match_type' => 'url', 'group_id' => $this->group() );
			$item   = Refusal::unless_error( Red_Item::create( $source + $details ) );
		}
		if ( $redirect->id || $rival ) {
			$kept = array_diff_key( $item->to_json(), array( 'hits' => true, 'last_access' => true ) );
			Refusal::unless_error( $item->update( $details + ( $rival ? array( 'position' => $rival->get_position() - 1 ) : array() ) + $kept ) );
		}
		if ( $item->is_enabled() !== $redirect->enabled ) {
			$redirect->enabled ? $item->enable() : $item->disable();
			\Red_Module::flush( $item->get_group_id() );
		}
		self::drop_cache();
		return $item->get_id();
	}

	public function all(): array {
		return array_map( array( self::class, 'of' ), $this->items( '1 = 1', 'id' ) );
	}

	public function of_row( array $row ): array {
		return array( self::of( new Red_Item( (object) $row ) ) );
	}

	private static function of( Red_Item $item ): Redirect {
		$data     = $item->to_json();
		$target   = 'url' === $data['action_type'] ? (string) ( $data['action_data']['url'] ?? '' ) : '';
		$redirect = new Redirect( $data['url'], Address::stored( $target ) ?? $target, (int) $data['action_code'] );

		$redirect->id         = $data['id'];
		$redirect->enabled    = $data['enabled'];
		$redirect->is_pattern = $data['regex'] || 'url' !== $data['match_type'];
		$redirect->hits       = $data['hits'];
		return $redirect;
	}

	/** Not by its own search, which counts a hit and may be cached. A redirect with conditions answers only some visitors. */
	private function first_for( string $address ): ?Red_Item {
		$match = new \Red_Url_Match( $address );
		$urls  = Db::list( array( $match->get_url(), $match->get_url_with_params(), 'regex' ) );
		$where = "match_url IN $urls AND status = 'enabled' AND match_type = 'url'";
		return current( array_filter( $this->items( $where ), static fn( Red_Item $item ): bool => self::matches( $item, $address ) ) ) ?: null;
	}

	/** Another redirect that answers the address now, such as one with a pattern. */
	private function rival( Redirect $redirect ): ?Red_Item {
		$first = $this->first_for( $redirect->from );
		return $first && $first->get_id() !== $redirect->id ? $first : null;
	}

	/** @return Red_Item[] */
	private function items( string $where, string $order = 'position, id' ): array {
		$rows = Db::rows( "SELECT * FROM {$GLOBALS['wpdb']->prefix}{$this->table()} WHERE $where ORDER BY $order" );
		return array_map( static fn( array $row ): Red_Item => new Red_Item( (object) $row ), $rows );
	}

	private function group(): int {
		$where = "status = 'enabled' AND module_id = " . self::WORDPRESS;
		$id    = Db::value( "SELECT id FROM {$GLOBALS['wpdb']->prefix}redirection_groups WHERE $where ORDER BY id LIMIT 1" );
		if ( ! $id ) {
			throw new Refusal( 'respira_no_redirect_group', 'Redirection has no enabled WordPress group.', 409, 'Add one in Tools > Redirection.' );
		}
		return (int) $id;
	}

	private static function matches( Red_Item $item, string $address ): bool {
		return ( new \Red_Url( $item->get_url() ) )->is_match( $address, self::flags( $item ) );
	}

	private static function flags( Red_Item $item ): \Red_Source_Flags {
		return new \Red_Source_Flags( array( 'flag_regex' => $item->is_regex() ) + ( $item->get_match_data()['source'] ?? array() ) );
	}

	/** Its cache of answers, where that is on, is keyed by a setting. */
	private static function drop_cache(): void {
		$key = get_option( 'redirection_options' )['cache_key'] ?? 0;
		if ( $key > 0 ) {
			\red_set_options( array( 'cache_key' => random_int( 2, 2 ** 31 - 1 ) ) );
		}
	}
}
