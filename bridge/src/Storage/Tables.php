<?php
declare( strict_types=1 );

namespace RespiraTui\Storage;

use RespiraTui\Refusal;

/** The bridge's tables, made on the first write. Their text is ASCII, so any character set holds it. */
final class Tables {
	public const SCHEMA = 2;

	private const OPTION  = 'respira_tui_schema';
	private const NAME    = 'varchar(64) CHARACTER SET ascii COLLATE ascii_bin NOT NULL';
	private const COLUMNS = array(
		'playbooks' => 'id ' . self::NAME . ', version int NOT NULL, summary longtext NOT NULL,
			invocation_count bigint NOT NULL DEFAULT 0, last_invoked_at bigint NOT NULL DEFAULT 0, PRIMARY KEY (id)',
		'versions'  => 'playbook ' . self::NAME . ', version int NOT NULL, saved longtext NOT NULL, PRIMARY KEY (playbook, version)',
		'sessions'  => 'number bigint NOT NULL AUTO_INCREMENT, id ' . self::NAME . ', kind varchar(12) NOT NULL, status varchar(12) NOT NULL,
			playbook ' . self::NAME . ', user_id bigint NOT NULL, active_at bigint NOT NULL, stamp bigint NOT NULL,
			pinned tinyint NOT NULL DEFAULT 0, cancelled tinyint NOT NULL DEFAULT 0, facts longtext NOT NULL,
			PRIMARY KEY (number), UNIQUE KEY id (id), KEY status (status), KEY playbook (playbook), KEY stamp (stamp), KEY expiry (pinned, active_at)',
		'uploads'   => 'id ' . self::NAME . ', user_id bigint NOT NULL, position bigint NOT NULL, sent_at bigint NOT NULL,
			data longtext NOT NULL, PRIMARY KEY (id, user_id, position), KEY sent_at (sent_at)',
		// No AUTO_INCREMENT: it would change LAST_INSERT_ID() under the statement that is being journaled.
		// Its `object` key has all that counting and paging read, which spares them the long rows.
		'log'       => 'session bigint NOT NULL, seq int NOT NULL, run ' . self::NAME . ', kind varchar(8) NOT NULL,
			object varchar(160) CHARACTER SET ascii COLLATE ascii_bin NOT NULL, shown tinyint NOT NULL, undone tinyint NOT NULL,
			size int NOT NULL, data longtext NOT NULL, PRIMARY KEY (session, seq), KEY object (session, kind, object, seq, shown, undone, size), KEY run (run)',
	);

	public static function name( string $table ): string {
		return $GLOBALS['wpdb']->get_blog_prefix( SiteLock::blog() ) . 'respira_tui_' . $table;
	}

	public static function exist(): bool {
		return self::stored_schema() > 0;
	}

	public static function writable(): bool {
		return self::exist() && self::stored_schema() <= self::SCHEMA;
	}

	public static function prepare_for_writing(): void {
		$stored = self::stored_schema();
		if ( $stored > self::SCHEMA ) {
			throw new Refusal(
				'respira_schema_newer',
				"A newer bridge stored this site's playbooks (schema $stored; this one knows " . self::SCHEMA . '), so this one will not write.',
				409,
				'Update respira-tui, then run `respira-tui install` if the site has the plugin.'
			);
		}
		if ( self::SCHEMA === $stored ) {
			return;
		}
		SiteLock::with(
			static function (): void {
				global $wpdb;
				foreach ( self::COLUMNS as $table => $columns ) {
					Db::run( 'CREATE TABLE IF NOT EXISTS ' . self::name( $table ) . " ($columns) " . $wpdb->get_charset_collate() );
				}
				update_option( self::OPTION, self::SCHEMA, false );
			}
		);
	}

	private static function stored_schema(): int {
		return (int) get_option( self::OPTION, 0 );
	}
}
