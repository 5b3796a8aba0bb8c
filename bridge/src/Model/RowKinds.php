<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

use RespiraTui\Journal\Sql\Statement;
use RespiraTui\Storage\SiteLock;

/** What WordPress's rows mean for a restore: which are caches, which are derived, and which change in the ordinary life of a site. */
final class RowKinds {
	/** Options that hold many people's entries. A restore takes back only its own. */
	public const SHARED_OPTIONS = array( 'cron', 'sticky_posts', 'nav_menu_options' );

	private const DERIVED_OPTIONS = array( 'rewrite_rules', 'wp_calendar_block_has_published_posts', 'user_count' );
	private const DERIVED_TABLES  = '/yoast_(indexable|indexable_hierarchy|seo_links)$/D';
	/** What Elementor's editor adds as it opens. */
	private const OPENING_META    = '/^_elementor_(edit_mode|template_type|(pro_)?version|migrations_state_\w*|controls_usage|global_class_usage_\w+)$/D';
	private const PASSING_META    = '/^(_edit_lock|_edit_last|_pingme|_encloseme|_trackbackme|enclosure|_oembed_\w+|_elementor_page_assets'
		. '|views|\w*post_views?(_count)?)$/D';
	/** In plugins' tables: times of change, and what visitors and other posts' links count up. */
	private const MOVING_COLUMNS  = '/(^|_)(updated|modified)(_|$)|^(incoming_link_count|last_count|last_access)$/iD';
	private const DRIFTING        = array(
		'posts'         => array( 'post_modified', 'post_modified_gmt', 'comment_count', 'pinged', 'to_ping' ),
		'term_taxonomy' => array( 'count' ),
		'options'       => array( 'option_id', 'autoload' ),
	);

	/** Counts are never journaled and never compared: a restore counts again. */
	public static function only_counts( Statement $statement ): bool {
		global $wpdb;
		if ( $statement->joined || 1 !== count( $statement->assignments ) || get_current_blog_id() !== SiteLock::blog() ) {
			return false;
		}
		$counts = array( $wpdb->term_taxonomy => 'count', $wpdb->posts => 'comment_count' );
		return ( $counts[ current( $statement->targets ) ] ?? null ) === $statement->assignments[0]['column'];
	}

	/** Dropped on restore, never put back. */
	public static function is_cache( Table $table, array $row ): bool {
		if ( 'options' === $table->role || 'sitemeta' === $table->role ) {
			return (bool) preg_match( '/^_(site_)?transient_/', (string) ( $row['option_name'] ?? $row['meta_key'] ?? '' ) );
		}
		return 'postmeta' === $table->role && in_array( $row['meta_key'] ?? null, Caches::BUILDER_META, true );
	}

	/** WordPress builds it again when it is missing. */
	public static function is_derived( Table $table, array $row ): bool {
		return 'options' === $table->role && self::is_derived_option( $row['option_name'] );
	}

	/** A plugin's table that is built again after a restore, so that a row which has changed since is left to that. */
	public static function is_rebuilt( Table $table ): bool {
		return (bool) preg_match( self::DERIVED_TABLES, $table->name );
	}

	public static function is_derived_option( string $name ): bool {
		return in_array( $name, self::DERIVED_OPTIONS, true ) || ( '_children' === substr( $name, -9 ) && taxonomy_exists( substr( $name, 0, -9 ) ) );
	}

	/** Meta that opening an editor, viewing a page or running cron adds and removes. */
	public static function is_passing( Table $table, array $row ): bool {
		return 'postmeta' === $table->role && preg_match( self::PASSING_META, (string) $row['meta_key'] );
	}

	/** What lands on a post with nobody meaning it: spam, the site's own pingbacks, the editor's empty footnotes, an abandoned new post. */
	public static function is_nobodys( Table $table, array $row ): bool {
		switch ( $table->role ) {
			case 'comments':
				$is_own_ping = 'pingback' === $row['comment_type'] && 0 === strpos( $row['comment_author_url'], home_url( '/' ) );
				return $is_own_ping || 'spam' === $row['comment_approved'];
			case 'postmeta':
				return ( 'footnotes' === $row['meta_key'] && '' === $row['meta_value'] ) || preg_match( self::OPENING_META, (string) $row['meta_key'] );
			case 'posts':
				return 'auto-draft' === $row['post_status'];
			default:
				return false;
		}
	}

	public static function is_bookkeeping( Table $table, array $row ): bool {
		return self::is_derived( $table, $row ) || self::is_rebuilt( $table ) || self::is_passing( $table, $row )
			|| 'revision' === ( $row['post_type'] ?? null )
			|| ( 'options' === $table->role && in_array( $row['option_name'], array( 'cron', 'fresh_site' ), true ) );
	}

	/** A column that moves along with any other edit. It goes back only if it is unchanged since, and never conflicts. */
	public static function drifts( Table $table, string $column, array $row ): bool {
		if ( ! $table->role ) {
			return $table->columns[ $column ]['stamped'] || preg_match( self::MOVING_COLUMNS, $column );
		}
		return self::floats( $column, $row ) || in_array( $column, self::DRIFTING[ $table->role ] ?? array(), true );
	}

	/** WordPress gives an undated draft the time of each save. */
	public static function floats( string $column, array $row ): bool {
		return 'post_date' === $column && '0000-00-00 00:00:00' === ( $row['post_date_gmt'] ?? null );
	}

	/** A job queue: once a job has moved on, it is an outside effect, not someone's edit. */
	public static function is_queue( Table $table ): bool {
		return false !== strpos( $table->name, 'actionscheduler_' );
	}

	/** Audit logs must go on saying what happened. */
	public static function is_kept( string $table ): bool {
		$kept = array( '*simple_history*', '*_stream', '*_stream_meta', '*wsal_*', '*aryo_activity_log' );
		foreach ( array_merge( array( '*respira_tui_*' ), (array) apply_filters( 'respira_tui_kept_tables', $kept ) ) as $pattern ) {
			if ( fnmatch( $pattern, $table ) ) {
				return true;
			}
		}
		return false;
	}
}
