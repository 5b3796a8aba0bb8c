<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Journal\Entry;
use RespiraTui\Journal\Log;
use RespiraTui\Journal\LongValues;
use RespiraTui\Journal\SiteLocation;
use RespiraTui\Model\Table;
use RespiraTui\Sessions\RowHistory;
use RespiraTui\Storage\Db;
use RespiraTui\Storage\TableNames;
use RespiraTui\Support\Refusal;

/** Fits a session to the site as it is now: it may have a new address or table prefix, or be a copy of the site that the session ran on. */
final class Relocation {
	/** The options and users' meta whose names begin with the table prefix. */
	private const PREFIXED_NAMES = '(user_roles|capabilities|user_level|user-settings(-time)?|persisted_preferences)';

	public Copies $copies;

	private array $here;
	/** @var array[] Where the session ran, if not here. */
	private array $others = array();
	/** @var array[] Those of them that still have their tables in this database. */
	private array $neighbours;
	private ?AddressChange $addresses = null;

	public function __construct( Log $log ) {
		$this->here = SiteLocation::here();
		$recorded   = $log->locations();
		$pairs      = $recorded ? array() : self::moves_shown_by_guids( $log );
		foreach ( $recorded as $there ) {
			if ( $this->has_moved_from( $there ) || $there['prefix'] !== $this->here['prefix'] ) {
				$this->others[] = $there;
				array_push( $pairs, ...$this->changed_addresses( $there ) );
			}
		}
		$this->neighbours = array_filter( $this->others, array( $this, 'is_in_this_database' ) );
		$this->addresses  = $pairs ? new AddressChange( $pairs ) : null;
		$this->copies     = new Copies( $log->session, array_column( $this->others, 'prefix' ) );
	}

	/** Gives the entry this site's names. Throws for one that can only be read as another site's. */
	public function adopt( Entry $entry ): Entry {
		if ( $entry->is_foreign ) {
			$message = "An earlier version of respira-tui recorded this session for the table $entry->table, which is not this site's.";
			throw new Refusal( 'respira_session_foreign', $message, 409, 'Nothing was changed. Restore it on the site where it ran, under that table prefix.' );
		}
		foreach ( $this->others as $there ) {
			$this->rename( $entry, $there['prefix'] );
		}
		return $entry;
	}

	/** Where the row holds a recorded value in all but the address, it holds that value. Any other value gets the new address. */
	public function readdress( RowHistory $history, ?array $current ): void {
		if ( ! $this->addresses ) {
			return;
		}
		$history->map_values(
			function ( string $column, string $value ) use ( $current ): string {
				$text    = LongValues::value( $value );
				$is_same = isset( $current[ $column ] ) && $this->addresses->same( $text, LongValues::value( $current[ $column ] ) );
				return $is_same ? $current[ $column ] : LongValues::shorten( array( $column => $this->addresses->apply( $text ) ) )[ $column ];
			}
		);
	}

	/** Whether the row or file is the original site's too, so that a restore on the copy must leave it. */
	public function is_shared( Entry $entry ): bool {
		if ( Entry::FILES === $entry->table ) {
			return (bool) array_filter( $this->others, array( $this, 'shares_uploads' ) );
		}
		foreach ( $this->neighbours as $there ) {
			if ( TableNames::elsewhere( $entry->table, $there['prefix'], $there['network_prefix'] ) === $entry->table ) {
				return true;
			}
		}
		return false;
	}

	private function has_moved_from( array $there ): bool {
		return ( $there['addresses']['home'] ?? '' ) !== ( $this->here['addresses']['home'] ?? '' ) || $there['database'] !== $this->here['database'];
	}

	private function is_in_this_database( array $there ): bool {
		return $there['prefix'] !== $this->here['prefix'] && Table::find( $there['prefix'] . 'respira_tui_log' );
	}

	/** A site that only has a new address, or only a new prefix, is still the one site. */
	private function shares_uploads( array $there ): bool {
		$has_other_root = $there['folders']['site'] !== $this->here['folders']['site'];
		$is_copy        = in_array( $there, $this->neighbours, true )
			|| ( $there['database'] !== $this->here['database'] && ( $has_other_root || $there['addresses'] !== $this->here['addresses'] ) );
		// A folder that the session itself made had no number yet.
		$inode = $there['uploads_inode'] ?: ( is_dir( $there['folders']['uploads'] ) ? fileinode( $there['folders']['uploads'] ) : 0 );
		return $is_copy && $inode && $inode === $this->here['uploads_inode'];
	}

	/** @return array<array{string, string}> */
	private function changed_addresses( array $there ): array {
		if ( ( $there['addresses']['home'] ?? '' ) === ( $this->here['addresses']['home'] ?? '' ) ) {
			return array();
		}
		$pairs = array();
		foreach ( array( 'addresses', 'folders' ) as $kind ) {
			foreach ( array_filter( $there[ $kind ] ) as $name => $old ) {
				$new = $this->here[ $kind ][ $name ] ?? '';
				if ( '' !== $new && $new !== $old && ! self::follows_from( $pairs, $old, $new ) ) {
					$pairs[] = array( $old, $new );
				}
			}
		}
		return $pairs;
	}

	/** As the uploads' address mostly does from the site's. */
	private static function follows_from( array $pairs, string $old, string $new ): bool {
		return $pairs && ( new AddressChange( $pairs ) )->apply( $old ) === $new;
	}

	private function rename( Entry $entry, string $old_prefix ): void {
		$pattern = '/^' . preg_quote( $old_prefix, '/' ) . self::PREFIXED_NAMES . '$/D';
		$column  = array( 'options' => 'option_name', 'usermeta' => 'meta_key' )[ TableNames::without_prefix( $entry->table ) ] ?? '';
		$old     = $entry->key[ $column ] ?? $entry->about[ $column ] ?? '';
		if ( ! preg_match( $pattern, $old, $found ) ) {
			return;
		}
		$renamed = array( $column => $this->here['prefix'] . $found[1] );
		foreach ( array( 'key', 'about', 'before', 'after' ) as $part ) {
			if ( isset( $entry->{$part}[ $column ] ) ) {
				$entry->$part = array_replace( $entry->$part, $renamed );
			}
		}
		$entry->place = str_replace( ":$old", ':' . $renamed[ $column ], $entry->place );
	}

	/**
	 * Schema 1 recorded no address. A guid that has been replaced since shows the old one.
	 *
	 * @return array<array{string, string}>
	 */
	private static function moves_shown_by_guids( Log $log ): array {
		global $wpdb;
		$home = untrailingslashit( (string) get_option( 'home' ) );
		foreach ( $log->entries( $log->first_posts( 20 ) ) as $entry ) {
			$old = $wpdb->posts === $entry->table ? (string) ( $entry->after['guid'] ?? '' ) : '';
			$new = $old ? (string) Db::value( "SELECT guid FROM $wpdb->posts WHERE ID = " . (int) $entry->key['ID'] ) : '';
			$end = (string) substr( $new, strlen( $home ) );
			if ( $new !== $old && 0 === strpos( $new, "$home/" ) && substr( $old, -strlen( $end ) ) === $end ) {
				return array( array( substr( $old, 0, -strlen( $end ) ), $home ) );
			}
		}
		return array();
	}
}
