<?php
declare( strict_types=1 );

namespace RespiraTui\Storage;

use RespiraTui\Support\Refusal;
use RespiraTui\Support\RequestState;

/** The bridge's tables, made on the first write. Their text is ASCII, so any character set holds it. */
final class Tables {
	public const SCHEMA = 3;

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

		'proposals'      => 'number bigint NOT NULL AUTO_INCREMENT, id ' . self::NAME . ', status varchar(12) NOT NULL, user_id bigint NOT NULL,
			expires_at bigint NOT NULL, stamp bigint NOT NULL, facts longtext NOT NULL,
			PRIMARY KEY (number), UNIQUE KEY id (id), KEY status (status, expires_at), KEY stamp (stamp)',
		'proposal_parts' => 'proposal ' . self::NAME . ', name varchar(12) NOT NULL, position int NOT NULL, data longtext NOT NULL,
			PRIMARY KEY (proposal, name, position)',

		'schedules' => 'number bigint NOT NULL AUTO_INCREMENT, id ' . self::NAME . ', user_id bigint NOT NULL, next_at bigint NOT NULL,
			paused tinyint NOT NULL, event ' . self::NAME . ', stamp bigint NOT NULL, facts longtext NOT NULL, PRIMARY KEY (number), UNIQUE KEY id (id)',
		'tasks'     => 'number bigint NOT NULL AUTO_INCREMENT, id ' . self::NAME . ', schedule ' . self::NAME . ', kind varchar(8) NOT NULL,
			subject ' . self::NAME . ', due_at bigint NOT NULL, status varchar(12) NOT NULL, facts longtext NOT NULL,
			PRIMARY KEY (number), UNIQUE KEY id (id), KEY subject (schedule, subject), KEY status (status, due_at)',
	);
	/** The schema that brought each later table. A site of an earlier one has not lost it. */
	private const SINCE = array( 'proposals' => 3, 'proposal_parts' => 3, 'schedules' => 3, 'tasks' => 3 );

	/** @var array<string, array{schema: int, missing: string[]}> What this request has found, by the name of a site's log. */
	private array $found = array();

	public static function name( string $table ): string {
		return $GLOBALS['wpdb']->get_blog_prefix( SiteLock::blog() ) . 'respira_tui_' . $table;
	}

	private static function forget(): void {
		RequestState::drop( self::class );
	}

	/** @param string ...$tables Those of the sessions, unless any are named. */
	public static function exist( string ...$tables ): bool {
		return ! array_intersect( $tables ?: array( 'sessions', 'log' ), self::state()['missing'] );
	}

	/** Whether the sessions may be written to as they are. */
	public static function writable(): bool {
		return self::exist() && self::state()['schema'] <= self::SCHEMA;
	}

	public static function prepare_for_writing(): void {
		$stored = self::state()['schema'];
		if ( $stored > self::SCHEMA ) {
			throw new Refusal(
				'respira_schema_newer',
				"A newer bridge stored this site's playbooks (schema $stored; this one knows " . self::SCHEMA . '), so this one will not write.',
				409,
				'Update respira-tui, then run `respira-tui install` if the site has the plugin.'
			);
		}
		if ( self::SCHEMA !== $stored || self::state()['missing'] ) {
			SiteLock::with( static fn() => self::complete() );
		}
	}

	/** Makes no tables for a site that has never stored anything. */
	public static function repair(): void {
		if ( self::is_used() && self::state()['schema'] <= self::SCHEMA ) {
			self::prepare_for_writing();
		}
	}

	public static function describe(): array {
		$schema  = self::state()['schema'] ?: self::SCHEMA;
		$lost    = array_filter( self::state()['missing'], static fn( string $table ): bool => ( self::SINCE[ $table ] ?? 1 ) <= $schema );
		$missing = array_map( array( self::class, 'name' ), array_values( $lost ) );
		return array(
			'used'           => self::is_used(),
			'newer'          => self::state()['schema'] > self::SCHEMA,
			'missing_tables' => $missing,
			'cannot_create'  => $missing ? self::why_not_creatable( $missing[0] ) : '',
		);
	}

	private static function is_used(): bool {
		return self::state()['schema'] || count( self::state()['missing'] ) < count( self::COLUMNS );
	}

	/** Needs the lock. */
	private static function complete(): void {
		// Another process may have done it during the wait.
		self::forget();
		$missing = self::state()['missing'];
		self::drop_orphans( $missing );
		try {
			foreach ( $missing as $table ) {
				$columns = self::COLUMNS[ $table ];
				Db::run( 'CREATE TABLE IF NOT EXISTS ' . self::name( $table ) . " ($columns) " . $GLOBALS['wpdb']->get_charset_collate() );
			}
		} catch ( Refusal $refusal ) {
			$hint = 'Give the site\'s database user the CREATE privilege.';
			throw new Refusal( 'respira_cannot_create_tables', "The bridge cannot create its tables. {$refusal->getMessage()}", 500, $hint );
		}
		if ( self::state()['schema'] < self::SCHEMA ) {
			// An import leaves the object cache with the value from before it.
			wp_cache_delete( self::OPTION, 'options' );
			update_option( self::OPTION, self::SCHEMA, false );
		}
		self::forget();
	}

	/**
	 * What is left of a pair of tables must not be taken to belong to the new, empty one.
	 *
	 * @param string[] $missing
	 */
	private static function drop_orphans( array $missing ): void {
		$remedies = array(
			// New sessions would get the old ones' numbers, and undo their entries.
			array( 'sessions', 'log', 'DELETE FROM %s' ),
			// They would claim to have nothing to restore. Void, their ids still never run twice.
			array( 'log', 'sessions', "UPDATE %s SET kind = 'void', status = 'cancelled', pinned = 0" ),
			// Their ids would be taken, with no definition to show for it.
			array( 'versions', 'playbooks', 'DELETE FROM %s' ),
			// Half a proposal can be neither read nor run.
			array( 'proposal_parts', 'proposals', 'DELETE FROM %s' ),
			array( 'proposals', 'proposal_parts', 'DELETE FROM %s' ),
			array( 'schedules', 'tasks', 'DELETE FROM %s' ),
		);
		foreach ( $remedies as list( $gone, $left, $sql ) ) {
			if ( in_array( $gone, $missing, true ) && ! in_array( $left, $missing, true ) ) {
				Db::run( sprintf( $sql, self::name( $left ) ) );
			}
		}
	}

	/** The database checks rights before it finds that a column is named twice, so this asks without making anything. */
	private static function why_not_creatable( string $table ): string {
		try {
			Db::is_sqlite() || Db::run( "CREATE TABLE $table (respira_probe int, respira_probe int)" );
		} catch ( Refusal $refusal ) {
			return false === strpos( $refusal->getMessage(), 'respira_probe' ) ? $refusal->getMessage() : '';
		}
		return '';
	}

	/** @return array{schema: int, missing: string[]} */
	private static function state(): array {
		return RequestState::of( self::class )->found[ self::name( 'log' ) ] ??= self::look();
	}

	/** The query that reads the option also names every table, so a sound site pays for no second one. */
	private static function look(): array {
		$tables = array_keys( self::COLUMNS );
		$names  = array_map( array( self::class, 'name' ), $tables );
		$option = 'SELECT option_value FROM ' . $GLOBALS['wpdb']->get_blog_prefix( SiteLock::blog() ) . "options WHERE option_name = '" . self::OPTION . "'";
		try {
			$schema = Db::value( "$option AND NOT EXISTS (SELECT 1 FROM " . implode( ', ', $names ) . ' WHERE 1 = 0)' );
			return array( 'schema' => (int) $schema, 'missing' => array() );
		} catch ( Refusal $refusal ) {
			// Only the database's own list shows that a table is gone, and not just out of reach.
			$present = array_map( 'strtolower', Db::column( "SHOW TABLES LIKE '" . self::name( '%' ) . "'" ) );
			$is_gone = static fn( string $table ): bool => ! in_array( strtolower( self::name( $table ) ), $present, true );
			return array( 'schema' => (int) Db::value( $option ), 'missing' => array_values( array_filter( $tables, $is_gone ) ) );
		}
	}
}
