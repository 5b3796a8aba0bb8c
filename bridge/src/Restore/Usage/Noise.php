<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Usage;

use RespiraTui\Model\Integrations;
use RespiraTui\Model\Links;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\PluginData;
use RespiraTui\Model\RowKinds;
use RespiraTui\Model\Table;

/** The places where an address or an id is nobody's work: logs, caches, queues, and what plugins derive from content. */
final class Noise {
	private const WORDS = '[a-z]*cached?|caches|transients?|logs?|404s?|queued?|backups?';

	private const TABLES  = '/(^|_)(' . self::WORDS . '|sessions?|history|index|indexables?|lookup|expiring'
		. '|stats|statistics|analytics|visits?|visitors?|hits|views|submissions?|entry|entries|bak|tmp)(_|$)/i';
	private const COLUMNS = '/(^|_)(referr?er|sources?|match_url|url_from|old_url|user_agent|guid)(_|$)/i';
	private const OPTIONS = '/(^|[_-])(' . self::WORDS . '|sessions?|batch|stats|notifications|notices|respira_tui)([_-]|$)|^(cron|home|siteurl)$/i';
	private const META    = '/(^|[_-])(' . self::WORDS . '|page_assets)([_-]|$)/i';
	private const TYPES   = '/^(revision|oembed_cache|user_request)$|(^|[_-])logs?$/';

	/** @param string $name Without the site's prefix. */
	public static function is_table( string $name ): bool {
		return preg_match( self::TABLES, $name ) || Integrations::data()->table_is( PluginData::NO_USE, $name )
			|| RowKinds::is_kept( $GLOBALS['wpdb']->prefix . $name );
	}

	/** Where a visitor or a redirect comes from needs no page to be there. */
	public static function is_column( string $table, string $column ): bool {
		return preg_match( self::COLUMNS, $column ) || ( 'url' === $column && false !== strpos( $table, 'redirect' ) );
	}

	/** Also the options and meta that hold one id, which DependentsCheck follows. */
	public static function is_row( string $role, array $row ): bool {
		if ( 'options' === $role ) {
			$name = $row['option_name'];
			return ! preg_match( '/^(widget|theme_mods|options)_/', $name ) && (
				preg_match( self::OPTIONS, $name ) || RowKinds::is_derived_option( $name )
				|| Links::in( Table::core( 'options' ), $row, $row ) || PluginData::matches( Integrations::data()->without_uses['options'], $name )
			);
		}
		if ( 'comments' === $role ) {
			return ! in_array( $row['comment_approved'], array( '0', '1' ), true )
				|| in_array( $row['comment_type'], array( 'pingback', 'trackback', 'order_note', 'action_log' ), true );
		}
		$key = (string) ( $row['meta_key'] ?? '' );
		return preg_match( self::META, $key ) || MetaKinds::is( MetaKinds::NO_USE, $key );
	}

	/** Its meta is noise too. */
	public static function is_post( array $post ): bool {
		return in_array( $post['post_status'], array( 'trash', 'auto-draft' ), true ) || preg_match( self::TYPES, $post['post_type'] )
			|| PluginData::matches( Integrations::data()->without_uses['post_types'], $post['post_type'] )
			|| ( 'customize_changeset' === $post['post_type'] && 'publish' === $post['post_status'] );
	}

	/** A plugin's row that says which object it is about, such as a page's search data, is no use of that object. */
	public static function is_about( array $row, string $object ): bool {
		$id      = ObjectId::parse( $object );
		$columns = 'term' === $id->kind ? array( 'object_id', 'term_id' ) : array( 'object_id', 'post_id', 'product_id', 'attachment_id' );
		return in_array( $id->name(), array_intersect_key( $row, array_flip( $columns ) ), true );
	}
}
