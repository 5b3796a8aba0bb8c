<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

use RespiraTui\Storage\Db;
use RespiraTui\Storage\TableNames;

/** What WordPress's rows mean for a restore: which are caches, which are derived, and which change in the ordinary life of a site. */
final class RowKinds {
	/** Options that hold many people's entries. A restore takes back only its own. */
	public const SHARED_OPTIONS = array( 'cron', 'sticky_posts', 'nav_menu_options' );

	private const DERIVED_OPTIONS = array( 'rewrite_rules', 'wp_calendar_block_has_published_posts', 'user_count' );
	private const VOLATILE        = array(
		'posts'         => array( 'post_modified', 'post_modified_gmt', 'comment_count', 'pinged', 'to_ping' ),
		'term_taxonomy' => array( 'count' ),
		'options'       => array( 'option_id', 'autoload' ),
	);

	/** Dropped on restore, never put back. */
	public static function is_cache( Table $table, array $row ): bool {
		if ( 'options' === $table->role || 'sitemeta' === $table->role ) {
			$name = (string) ( $row['option_name'] ?? $row['meta_key'] ?? '' );
			return preg_match( '/^_(site_)?transient_/', $name ) || PluginData::matches( Integrations::data()->cache_options, $name );
		}
		return 'postmeta' === $table->role && MetaKinds::is( MetaKinds::CACHE, (string) ( $row['meta_key'] ?? '' ) );
	}

	/** WordPress builds it again when it is missing. */
	public static function is_derived( Table $table, array $row ): bool {
		return 'options' === $table->role && self::is_derived_option( $row['option_name'] );
	}

	/** A plugin's table that is built again after a restore, so that a row which has changed since is left to that. */
	public static function is_rebuilt( Table $table ): bool {
		return ! $table->role && Integrations::data()->table_is( PluginData::DERIVED, $table->short_name );
	}

	public static function is_content_option( array $row ): bool {
		return in_array( $row['option_name'] ?? null, Integrations::data()->content_options, true );
	}

	public static function is_derived_option( string $name ): bool {
		return in_array( $name, self::DERIVED_OPTIONS, true ) || ( '_children' === substr( $name, -9 ) && taxonomy_exists( substr( $name, 0, -9 ) ) );
	}

	/** Meta that opening an editor, viewing a page or running cron adds and removes, or that a plugin derives. */
	public static function is_volatile_meta( Table $table, array $row ): bool {
		return ( 'postmeta' === $table->role && MetaKinds::is( MetaKinds::VOLATILE, (string) $row['meta_key'] ) ) || self::is_derived_meta( $table, $row );
	}

	public static function is_derived_meta( Table $table, array $row ): bool {
		foreach ( Integrations::data()->derived_meta[ $table->role ] ?? array() as $pattern => $types ) {
			if ( PluginData::matches( array( $pattern ), (string) $row['meta_key'] ) ) {
				$type = $types ? self::post_type( (int) ( $row['post_id'] ?? 0 ) ) : null;
				return null === $type || in_array( $type, $types, true );
			}
		}
		return false;
	}

	/** It may be asked in the middle of a statement, where WordPress's own functions must send none. */
	private static function post_type( int $id ): ?string {
		return wp_cache_get( $id, 'posts' )->post_type ?? Db::value( "SELECT post_type FROM {$GLOBALS['wpdb']->posts} WHERE ID = $id" );
	}

	/** Rows that are nobody's work: spam, the site's own pingbacks, the editor's empty footnotes, an abandoned new post. */
	public static function is_noise( Table $table, array $row ): bool {
		switch ( $table->role ) {
			case 'comments':
				$is_own_ping = 'pingback' === $row['comment_type'] && 0 === strpos( $row['comment_author_url'], home_url( '/' ) );
				return $is_own_ping || 'spam' === $row['comment_approved'];
			case 'postmeta':
				return ( 'footnotes' === $row['meta_key'] && '' === $row['meta_value'] ) || MetaKinds::is( MetaKinds::INCIDENTAL, (string) $row['meta_key'] );
			case 'posts':
				return 'auto-draft' === $row['post_status'];
			default:
				return false;
		}
	}

	public static function is_bookkeeping( Table $table, array $row ): bool {
		return self::is_derived( $table, $row ) || self::is_rebuilt( $table ) || self::is_volatile_meta( $table, $row )
			|| self::is_queue( $table ) || 'revision' === ( $row['post_type'] ?? null )
			|| ( 'options' === $table->role && self::is_bookkeeping_option( $row['option_name'] ) );
	}

	private static function is_bookkeeping_option( string $name ): bool {
		return PluginData::matches( array( 'cron', 'fresh_site', ...Integrations::data()->bookkeeping_options ), $name );
	}

	/** A column that moves along with any other edit. It goes back only if it is unchanged since, and never conflicts. */
	public static function is_volatile_column( Table $table, string $column, array $row ): bool {
		if ( ! $table->role ) {
			return $table->columns[ $column ]['stamped'] || preg_match( '/(^|_)(updated|modified)(_|$)/i', $column )
				|| in_array( $column, Integrations::data()->counters[ $table->short_name ] ?? array(), true );
		}
		return self::is_undated_draft( $column, $row ) || in_array( $column, self::VOLATILE[ $table->role ] ?? array(), true );
	}

	/** WordPress gives an undated draft the time of each save. */
	public static function is_undated_draft( string $column, array $row ): bool {
		return 'post_date' === $column && '0000-00-00 00:00:00' === ( $row['post_date_gmt'] ?? null );
	}

	/** A job queue: once a job has moved on, it is an outside effect, not someone's edit. */
	public static function is_queue( Table $table ): bool {
		return ! $table->role && Integrations::data()->table_is( PluginData::QUEUE, $table->short_name );
	}

	/** The bridge's own tables and audit logs are never journaled. */
	public static function is_kept( string $table ): bool {
		$kept = array_keys( array_filter( Integrations::data()->tables, static fn( int $flags ): bool => (bool) ( $flags & PluginData::KEPT ) ) );
		foreach ( array_merge( array( '*respira_tui_*' ), (array) apply_filters( 'respira_tui_kept_tables', $kept ) ) as $pattern ) {
			if ( fnmatch( $pattern, $table ) || fnmatch( TableNames::site_prefix() . $pattern, $table ) ) {
				return true;
			}
		}
		return false;
	}
}
