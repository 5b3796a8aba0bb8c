<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Restore;

use RespiraTui\Sessions\Journal\Rules;
use RespiraTui\Sessions\Log;
use RespiraTui\Storage\Db;

/** Which of a session's entries a restore is to take back. */
final class Selection {
	public const PAGE_OBJECTS = 250;

	private const PAGE_BYTES = 8 * MB_IN_BYTES;

	public UsageIndex $usage;

	/** @var array<string, true> Objects that stay because of a conflict. */
	private array $skipped = array();
	private Log $log;
	private string $where;
	/** @var array<string, int> Empty for all. */
	private array $only;
	/** @var array<string, array[]> */
	private array $searches = array();

	/** @param string[] $only */
	public function __construct( Log $log, array $only = array(), ?string $run = null ) {
		$this->usage = new UsageIndex();
		$this->log   = $log;
		$this->only  = array_flip( $only );
		$this->where = 'undone = 0' . ( null === $run ? '' : " AND run = '$run'" );
	}

	/**
	 * @param string[] $objects
	 * @return bool Whether any of them is new.
	 */
	public function skip( array $objects ): bool {
		$known          = count( $this->skipped );
		$this->skipped += array_fill_keys( $objects, true );
		return count( $this->skipped ) > $known;
	}

	public function is_partial(): bool {
		return $this->only || $this->skipped;
	}

	public function covers( string $object ): bool {
		return ! isset( $this->skipped[ $object ] ) && ( ! $this->only || isset( $this->only[ $object ] ) );
	}

	/** An entry of a shared option goes with the object that it is about. */
	public function covers_entry( string $option, ?string $object ): bool {
		return ! isset( $this->skipped[ $object ?? '' ] ) && ( $this->covers( "option:$option" ) || isset( $this->only[ $object ?? '' ] ) );
	}

	/** @return string[][] Objects, newest first, in pages that fit in memory. */
	public function pages(): array {
		$pages = array();
		$page  = array();
		$bytes = 0;
		foreach ( array_reverse( $this->log->objects( $this->where ) ) as $row ) {
			if ( ! $this->covers( $row['object'] ) && ! self::is_common( $row['object'] ) ) {
				continue;
			}
			if ( $page && ( count( $page ) >= self::PAGE_OBJECTS || $bytes + $row['size'] > self::PAGE_BYTES ) ) {
				$pages[] = $page;
				$page    = array();
				$bytes   = 0;
			}
			$page[] = $row['object'];
			$bytes += (int) $row['size'];
		}
		return $page ? array_merge( $pages, array( $page ) ) : $pages;
	}

	/**
	 * @param string[] $objects
	 * @return array<string, Trail>
	 */
	public function trails( array $objects ): array {
		return Trail::gather( $this->log->entries( $objects, $this->where ) );
	}

	/** The rows of a query that reads a whole table, asked only once in a restore. */
	public function search( string $sql ): array {
		return $this->searches[ $sql ] ??= Db::rows( $sql );
	}

	/** Whether the object is done with once its page is written. What several objects have in common is not, until all of them are. */
	public function finishes( string $object ): bool {
		return $this->covers( $object ) && ! ( $this->is_partial() && self::is_common( $object ) );
	}

	/** An option that lists other objects, or is derived from them. */
	private static function is_common( string $object ): bool {
		list( $kind, $name ) = explode( ':', $object, 2 );
		return 'option' === $kind && ( in_array( $name, Rules::SHARED_OPTIONS, true ) || Rules::is_derived_option( $name ) );
	}
}
