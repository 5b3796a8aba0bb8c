<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools;

use RespiraTui\Journal\Entry;
use RespiraTui\Storage\Db;

/** The rows of one meta key, by a checksum of their values. They are loaded after the first few lookups. */
final class MetaKeyIndex {
	private const LOOKUPS_BEFORE_LOAD = 3;
	private const BATCH_SIZE          = 5000;
	/** About 30 MB. Past it, lookups stay slow. */
	private const MAX_ROWS = 500000;
	/** A value that is this common is found sooner by its key. */
	private const MAX_CANDIDATES = 1000;
	/** The database may take these for plain letters and digits, as it does ², ™ and full-width forms. */
	private const LOOKALIKES = '/(?![\x00-\x7f])[\p{Latin}\pN\x{2100}-\x{214f}]/u';
	/** The checksum of a value with such a character. Every lookup reads its row. */
	private const AMBIGUOUS = -1;

	private string $table;
	private string $key;
	private int $lookups = 0;
	/** @var array<int, int|int[]>|null Rows' numbers by their values' checksums. A single id is not put in a list, which would take ten times the memory. */
	private ?array $rows = null;
	private int $highest = 0;

	public function __construct( string $table, string $key ) {
		$this->table = $table;
		$this->key   = $key;
	}

	/** @param string[] $values */
	public function condition( array $values ): string {
		if ( self::LOOKUPS_BEFORE_LOAD === $this->lookups++ ) {
			$this->load();
		}
		return 'meta_key = ' . Db::quote( $this->key ) . $this->narrowing( $values );
	}

	/**
	 * @param Entry[] $entries
	 * @return bool False if the index is now out of date, because a row got another key.
	 */
	public function update( array $entries ): bool {
		foreach ( null === $this->rows ? array() : $entries as $entry ) {
			// Every lookup reads the rows above the highest anyway.
			if ( $entry->table !== $this->table || ! $entry->after || $entry->key['meta_id'] > $this->highest ) {
				continue;
			}
			if ( $entry->before && isset( $entry->after['meta_key'] ) ) {
				return false;
			}
			if ( 0 === strcasecmp( (string) $entry->about['meta_key'], $this->key ) && is_string( $entry->after['meta_value'] ?? null ) ) {
				$this->add( (int) $entry->key['meta_id'], $entry->after['meta_value'] );
			}
		}
		return true;
	}

	/** @param string[] $values */
	private function narrowing( array $values ): string {
		$checksums = null === $this->rows ? array( self::AMBIGUOUS ) : array_map( array( $this, 'checksum' ), $values );
		if ( in_array( self::AMBIGUOUS, $checksums, true ) ) {
			return '';
		}
		$ids = array_map( fn( int $checksum ): array => (array) ( $this->rows[ $checksum ] ?? 0 ), array( self::AMBIGUOUS, ...$checksums ) );
		$ids = array_merge( ...$ids );
		return count( $ids ) > self::MAX_CANDIDATES ? '' : ' AND (meta_id IN ' . Db::list( $ids ) . " OR meta_id > $this->highest)";
	}

	private function load(): void {
		$of_key = "FROM $this->table WHERE meta_key = " . Db::quote( $this->key );
		$count  = (int) Db::value( "SELECT COUNT(*) $of_key" );
		if ( $count > self::MAX_ROWS ) {
			return;
		}
		$this->rows    = array();
		$this->highest = (int) Db::value( "SELECT MAX(meta_id) FROM $this->table" );
		$width         = 1 + intdiv( $this->highest, 1 + intdiv( $count, self::BATCH_SIZE ) );
		for ( $from = 0; $from <= $this->highest; $from += $width ) {
			foreach ( Db::rows( "SELECT meta_id, meta_value $of_key AND meta_id >= $from AND meta_id < " . ( $from + $width ) ) as $row ) {
				$this->add( (int) $row['meta_id'], (string) $row['meta_value'] );
			}
		}
	}

	private function add( int $id, string $value ): void {
		$checksum = $this->checksum( $value );
		if ( isset( $this->rows[ $checksum ] ) ) {
			$this->rows[ $checksum ]   = (array) $this->rows[ $checksum ];
			$this->rows[ $checksum ][] = $id;
		} else {
			$this->rows[ $checksum ] = $id;
		}
	}

	/** The same for values that the database takes as equal, in spite of case and accents, and for a file in any folder. */
	private function checksum( string $value ): int {
		$name = remove_accents( '_wp_attached_file' === $this->key ? wp_basename( $value ) : $value, 'en_US' );
		if ( preg_match( self::LOOKALIKES, $name ) ) {
			return self::AMBIGUOUS;
		}
		// ß is one s in some collations, and two in others.
		return crc32( preg_replace( array( '/[^a-z0-9]+/', '/s\Ks+/' ), '', strtolower( $name ) ) );
	}
}
