<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Journal\Entry;
use RespiraTui\Journal\Files\Files;
use RespiraTui\Model\ObjectId;
use RespiraTui\Storage\Db;
use RespiraTui\Storage\TableNames;
use RespiraTui\Storage\Tables;

/** The copies of this site in its database, under other prefixes, and which of a session's files and shared rows they still use. */
final class Copies {
	private int $session;
	/** @var string[] */
	private array $originals;
	/** @var string[]|null */
	private ?array $tables = null;
	/** @var string[]|null */
	private ?array $prefixes = null;
	/** @var array<string, mixed> */
	private array $answers = array();

	/** @param string[] $originals The prefixes under which the session ran, which are no copies. */
	public function __construct( int $session, array $originals ) {
		$this->session   = $session;
		$this->originals = $originals;
	}

	/** The prefix of a copy that has the file's attachment, and may have this site's uploads folder. */
	public function using_file( Entry $entry ): ?string {
		$object = ObjectId::parse( $entry->object );
		foreach ( $this->prefixes() as $prefix ) {
			$is_used = 'post' === $object->kind ? $this->has_attachment( $prefix, $object->number(), $entry->key['path'] ) : $this->holds( $prefix, $entry );
			if ( $is_used && ! ( $this->answers[ "$prefix folder" ] ??= self::has_own_uploads( $prefix ) ) ) {
				return $prefix;
			}
		}
		return null;
	}

	/** The prefix of a copy that reads the same table, and has not taken the session back itself. */
	public function using_row( Entry $entry ): ?string {
		if ( TableNames::without_prefix( $entry->table ) !== $entry->table || '' === TableNames::site_prefix() ) {
			return null;
		}
		return current( array_filter( $this->prefixes(), fn( string $prefix ): bool => $this->holds( $prefix, $entry ) ) ) ?: null;
	}

	/** @return string[] */
	private function prefixes(): array {
		if ( null === $this->prefixes ) {
			$this->tables = Db::column( 'SHOW TABLES' );
			$network      = '/^' . preg_quote( $GLOBALS['wpdb']->base_prefix, '/' ) . ( is_multisite() ? '(\d+_)?$/D' : '$/D' );
			$prefixes     = preg_grep( $network, preg_filter( '/postmeta$/D', '', $this->tables ), PREG_GREP_INVERT );
			$is_a_site    = fn( string $prefix ): bool => in_array( "{$prefix}options", $this->tables, true )
				&& Db::rows( 'SHOW COLUMNS FROM ' . Db::name( "{$prefix}postmeta" ) . " LIKE 'meta_value'" );

			$this->prefixes = array_filter( array_diff( $prefixes, $this->originals ), $is_a_site );
		}
		return $this->prefixes;
	}

	/** Its sizes have the name of its main file. */
	private function has_attachment( string $prefix, int $id, string $path ): bool {
		$sql  = 'SELECT meta_value FROM ' . Db::name( "{$prefix}postmeta" ) . " WHERE post_id = $id AND meta_key = '_wp_attached_file'";
		$file = $this->answers[ "$prefix file $id" ] ??= (string) Db::value( $sql );
		return '' !== $file && 0 === strpos( $path, preg_replace( '~' . Files::SIZE_SUFFIXES . '\.\w+$~D', '', $file ) );
	}

	/** A copy that was made after the run has its session too. */
	private function holds( string $prefix, Entry $entry ): bool {
		if ( array_diff( array( "{$prefix}respira_tui_log", "{$prefix}respira_tui_sessions" ), $this->tables ) ) {
			return false;
		}
		$sql = 'SELECT 1 FROM ' . Tables::name( 'sessions' ) . ' ours JOIN ' . Db::name( "{$prefix}respira_tui_sessions" ) . ' theirs ON theirs.id = ours.id'
			. ' JOIN ' . Db::name( "{$prefix}respira_tui_log" ) . " log ON log.session = theirs.number WHERE ours.number = $this->session"
			. " AND log.kind = 'entry' AND log.undone = 0 AND log.object = " . Db::quote( $entry->object ) . ' LIMIT 1';
		return $this->answers[ "$prefix $entry->object" ] ??= (bool) Db::value( $sql );
	}

	/** Only a copy in a folder of this site, as staging plugins make, shows where its files are. */
	private static function has_own_uploads( string $prefix ): bool {
		$options = array_column(
			Db::rows( 'SELECT option_name, option_value FROM ' . Db::name( "{$prefix}options" ) . " WHERE option_name IN ('siteurl', 'upload_path')" ),
			'option_value',
			'option_name'
		);
		$start   = trailingslashit( (string) get_option( 'siteurl' ) );
		if ( 0 !== strpos( $options['siteurl'] ?? '', $start ) ) {
			return false;
		}
		$root   = ABSPATH . substr( $options['siteurl'], strlen( $start ) );
		$folder = realpath( path_join( $root, ( $options['upload_path'] ?? '' ) ?: 'wp-content/uploads' ) );
		return $folder && realpath( wp_get_upload_dir()['basedir'] ) !== $folder;
	}
}
