<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Redirects;

use RankMath\Redirections\DB as Store;
use RankMath\Redirections\Watcher;
use RespiraTui\Model\BaseIntegration;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\PluginData;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Serialized;

/** Rank Math's module Redirections. One row can have several sources, each a path within the site. */
final class RankMathRedirects extends BaseIntegration implements RedirectPlugin {
	private const PATTERNS = array( 'regex', 'contains', 'start', 'end' );

	public function name(): string {
		return 'rank-math-redirections';
	}

	public function label(): string {
		return 'Rank Math';
	}

	public function is_active(): bool {
		return defined( 'RANK_MATH_VERSION' );
	}

	public function has_redirects(): bool {
		return class_exists( 'RankMath\Helper' ) && \RankMath\Helper::is_module_active( 'redirections' );
	}

	public function capability(): string {
		return 'rank_math_redirections';
	}

	public function table(): string {
		return 'rank_math_redirections';
	}

	public function row_noun(): string {
		return 'Redirect';
	}

	public function row_name( array $row ): string {
		return implode( ', ', array_map( array( self::class, 'address' ), self::sources( $row ) ) );
	}

	public function column_labels(): array {
		return array( 'url_to' => 'to', 'header_code' => 'code' );
	}

	public function describe( PluginData $data ): void {
		$data->counters( $this->table(), 'hits', 'last_accessed' );
		// It checks each row of its cache against the redirect before it uses that row.
		$data->tables( PluginData::DERIVED | PluginData::NO_USE, 'rank_math_redirections_cache' );
		if ( $this->is_active() ) {
			MovedObjects::watch();
			add_action( MovedObjects::HOOK, array( self::class, 'follow' ), 10, 2 );
		}
	}

	/**
	 * Set to redirect changed addresses, it switches WordPress's own redirects of old slugs off. But it watches for changes only in wp-admin
	 * and in some REST requests.
	 */
	public static function follow( string $old, string $new ): void {
		$plugin     = new self();
		$callbacks  = array_column( array_merge( array(), ...$GLOBALS['wp_filter']['post_updated']->callbacks ), 'function' );
		$is_watcher = static fn( $callback ): bool => is_array( $callback ) && $callback[0] instanceof Watcher;
		$is_wanted  = $plugin->has_redirects() && \RankMath\Helper::get_settings( 'general.redirections_post_redirect' );
		if ( ! $is_wanted || array_filter( $callbacks, $is_watcher ) || '' === self::path( $old ) || false !== strpos( $old . $new, '?' ) ) {
			return;
		}
		// One from an earlier move would now make a loop.
		foreach ( $plugin->find( rawurldecode( $new ) ) as $earlier ) {
			$earlier->enabled = false;
			$plugin->save( $earlier );
		}
		$redirect     = new Redirect( rawurldecode( $old ), $new, 301 );
		$redirect->id = $plugin->find( $redirect->from )[0]->id ?? 0;
		$plugin->save( $redirect );
	}

	public function owner_of( string $table, array $row ): ?ObjectId {
		$sources = $this->table() === $table ? self::sources( $row ) : array();
		$owners  = array_map( static fn( array $source ): ?ObjectId => MovedObjects::owner_of( self::address( $source ) ), $sources );
		return current( array_filter( $owners ) ) ?: null;
	}

	/** It keeps the query of a visit, and matches without it. */
	public function catches( string $from, string $address ): bool {
		return self::path( $from ) === self::path( explode( '?', $address )[0] );
	}

	public function find( string $from ): array {
		$found = array();
		foreach ( $this->rows( "status <> 'trashed' AND " . self::mentions( $from ) ) as $row ) {
			foreach ( self::sources( $row ) as $source ) {
				if ( 'exact' === $source['comparison'] && Store::compare_sources( array( $source ), self::path( $from ) ) ) {
					$found[] = self::of( $row, $source );
				}
			}
		}
		return $found;
	}

	/** A row in its cache comes first, and then the redirect that was saved last. */
	public function answer( string $address ): ?Redirect {
		$path    = self::path( explode( '?', $address )[0] );
		$inexact = array_map( static fn( string $kind ): string => Db::contains( 'sources', "\"$kind\"" ), self::PATTERNS );
		$where   = implode( ' OR ', array( self::mentions( $address ), ...$inexact ) );
		$rows    = '' === $path ? array() : $this->rows( "status = 'active' AND ($where)" );
		$cached  = $rows ? Db::value( "SELECT redirection_id FROM {$this->name_of( '_cache' )} WHERE from_url = " . Db::quote( $path ) ) : null;
		foreach ( array_merge( array_filter( $rows, static fn( array $row ): bool => $row['id'] === $cached ), $rows ) as $row ) {
			foreach ( self::sources( $row ) as $source ) {
				if ( Store::compare_sources( array( $source ), $path ) ) {
					return self::of( $row, $source );
				}
			}
		}
		return null;
	}

	public function check( Redirect $new ): void {
		if ( '' === self::path( $new->from ) || false !== strpos( $new->from, '?' ) ) {
			throw new Refusal( 'respira_invalid_args', 'Rank Math cannot redirect the home page, or an address by its query.' );
		}
	}

	public function save( Redirect $redirect ): int {
		$path    = self::path( $redirect->from );
		$row     = $redirect->id ? $this->rows( "id = $redirect->id" )[0] : array();
		$is_ours = static fn( array $source ): bool => 'exact' === $source['comparison'] && Store::compare_sources( array( $source ), $path );
		$ours    = array_values( array_filter( self::sources( $row ), $is_ours ) );
		$others  = array_values( array_diff_key( self::sources( $row ), array_filter( self::sources( $row ), $is_ours ) ) );
		$pattern = substr( $redirect->from, strlen( Address::home() ) + 1 );
		$data    = array(
			'sources'     => $ours ?: array( array( 'ignore' => '', 'pattern' => $pattern, 'comparison' => 'exact' ) ),
			'url_to'      => Address::full( $redirect->to ),
			'header_code' => $redirect->code,
			'status'      => $redirect->enabled ? 'active' : 'inactive',
		);
		// The row's other sources keep their target.
		if ( $others ) {
			Store::update( array( 'sources' => $others ) + array_intersect_key( $row, $data + array( 'id' => true, 'updated' => true ) ) );
		}
		$id = $row && ! $others ? $redirect->id : (int) Store::add( $data );
		if ( $id === $redirect->id ) {
			Store::update( compact( 'id' ) + $data );
		}
		// The cache is what puts this redirect ahead of a pattern that matches too.
		$GLOBALS['wpdb']->delete( $this->name_of( '_cache' ), array( 'from_url' => $path ) );
		if ( $redirect->enabled && ( $this->answer( $redirect->from )->id ?? 0 ) !== $id ) {
			\RankMath\Redirections\Cache::add( array( 'from_url' => $path, 'redirection_id' => $id, 'object_id' => 0, 'object_type' => 'any' ) );
		}
		return $id;
	}

	public function all(): array {
		return array_merge( array(), ...array_map( array( $this, 'of_row' ), $this->rows( "status <> 'trashed'", 'id' ) ) );
	}

	public function of_row( array $row ): array {
		return array_map( static fn( array $source ): Redirect => self::of( $row, $source ), self::sources( $row ) );
	}

	private static function of( array $row, array $source ): Redirect {
		$is_exact = 'exact' === $source['comparison'];
		$target   = Address::stored( $row['url_to'] ) ?? $row['url_to'];
		$redirect = new Redirect( $is_exact ? self::address( $source ) : $source['pattern'], $target, (int) $row['header_code'] );

		$redirect->id         = (int) $row['id'];
		$redirect->enabled    = 'active' === $row['status'];
		$redirect->is_pattern = ! $is_exact;
		$redirect->hits       = (int) $row['hits'];
		return $redirect;
	}

	private function rows( string $where, string $order = 'updated DESC, id' ): array {
		return Db::rows( "SELECT * FROM {$this->name_of()} WHERE $where ORDER BY $order" );
	}

	private function name_of( string $suffix = '' ): string {
		return $GLOBALS['wpdb']->prefix . $this->table() . $suffix;
	}

	/** Its own search reads every row for an address that has no redirect. */
	private static function mentions( string $address ): string {
		return 'LOWER(sources) LIKE LOWER(' . Db::quote( '%' . $GLOBALS['wpdb']->esc_like( self::path( explode( '?', $address )[0] ) ) . '%' ) . ')';
	}

	private static function sources( array $row ): array {
		return array_values( Serialized::read_array( $row['sources'] ?? null ) ?? array() );
	}

	private static function address( array $source ): string {
		return Address::home() . '/' . ltrim( $source['pattern'], '/' );
	}

	private static function path( string $address ): string {
		return trim( (string) substr( $address, strlen( Address::home() ) ), '/' );
	}
}
