<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

use RespiraTui\Storage\Db;
use RespiraTui\Support\RequestState;

/** Which meta is machinery, and of what kind: WordPress's own here, and plugins' from their integrations. */
final class MetaKinds {
	/** A rendering. It is never journaled, and is dropped when its source changes. */
	public const CACHE = 1;
	/** Page views, cron and open editors add and change it. It is left out of diffs, and is never a conflict. */
	public const VOLATILE = 2;
	/** An editor adds it just by opening a post, so it does not keep a restore from deleting that post. */
	public const INCIDENTAL = 4;
	/** Ids, stamps and switches, which find and replace leaves alone. */
	public const MACHINERY = 8;
	/** A copy of the post does not get it. */
	public const NOT_COPIED = 16;
	/** An address or an id in it is nobody's use of that object. */
	public const NO_USE = 32;
	/** No step may write it through `meta`, or find and replace. */
	public const READ_ONLY = 64;
	/** A running total, such as stock. Back at its old value, it has been counted down or up to there, which is a conflict. */
	public const TALLY = 128;

	private const CORE = array(
		'_edit_(lock|last)'                       => self::VOLATILE | self::NOT_COPIED,
		'_edit_\w+|_wp_page_template'             => self::MACHINERY,
		'_menu_item_(?!url)\w+'                   => self::MACHINERY,
		'_pingme|_encloseme'                      => self::VOLATILE | self::NOT_COPIED,
		'_trackbackme'                            => self::VOLATILE,
		'views|\w*post_views?(_count)?'           => self::VOLATILE,
		'enclosure'                               => self::VOLATILE | self::NO_USE,
		'_oembed_\w+'                             => self::VOLATILE | self::MACHINERY | self::NO_USE,
		'_wp_(old|trash)_\w+'                     => self::MACHINERY | self::NOT_COPIED,
		'_wp_desired_post_slug'                   => self::NOT_COPIED,
		'_respira_tui_(original|staged|share)'    => self::NOT_COPIED,
		'_respira_tui_(start|row)'                => self::NOT_COPIED | self::VOLATILE | self::NO_USE,
		// A restore follows a featured image with a check of its own.
		'_thumbnail_id'                           => self::MACHINERY | self::NO_USE,
		'_wp_attachment_metadata|_source_url'     => self::NO_USE,
		'session_tokens'                          => self::NO_USE,
		// These name files on the server, or are the bridge's own. The database ignores case.
		'(?i:_wp_(attached_file|font_face_file))' => self::READ_ONLY,
		'(?i:_wp_attachment_metadata)'            => self::READ_ONLY,
		'(?i:_wp_attachment_backup_sizes)'        => self::READ_ONLY,
		'(?i:_respira_tui_.*)'                    => self::READ_ONLY,
	);

	/** @var array<string, int> */
	private array $known = array();

	public static function is( int $flag, string $key ): bool {
		$kinds = RequestState::of( self::class );
		return (bool) ( $flag & ( $kinds->known[ $key ] ??= self::flags( $key ) ) );
	}

	/** Whether a page builder renders from this meta. */
	public static function feeds_cache( string $key ): bool {
		return PluginData::matches( Integrations::data()->cache_sources, $key );
	}

	/** @return string[] */
	public static function cache_keys(): array {
		return Integrations::data()->cache_keys;
	}

	public static function drop_caches( int ...$post_ids ): void {
		$where = 'post_id IN ' . Db::list( $post_ids ) . ' AND meta_key IN ' . Db::list( self::cache_keys() );
		// Most posts have none, and delete_metadata would look for each key by itself.
		foreach ( $post_ids ? Db::rows( "SELECT DISTINCT post_id, meta_key FROM {$GLOBALS['wpdb']->postmeta} WHERE $where" ) : array() as $row ) {
			delete_metadata( 'post', (int) $row['post_id'], $row['meta_key'] );
		}
	}

	private static function flags( string $key ): int {
		$found = 0;
		foreach ( array( self::CORE, Integrations::data()->meta ) as $kinds ) {
			foreach ( $kinds as $pattern => $flags ) {
				$found |= PluginData::matches( array( $pattern ), $key ) ? $flags : 0;
			}
		}
		return $found;
	}
}
