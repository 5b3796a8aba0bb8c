<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Journal\Entry;
use RespiraTui\Journal\Log;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\RowKinds;
use RespiraTui\Model\RowOwners;
use RespiraTui\Restore\Usage\UsageIndex;
use RespiraTui\Sessions\RowHistory;

/** Which of a session's entries a restore is to take back. */
final class Selection {
	public const CHUNK_OBJECTS = 250;

	private const CHUNK_BYTES = 8 * MB_IN_BYTES;

	public UsageIndex $usage;
	public Relocation $relocation;

	/** @var array<string, true> Objects that stay because of a conflict. */
	private array $skipped = array();
	private Log $log;
	private ?string $run;
	/** @var Entry[] */
	private array $unsaved;
	/** @var array<string, int> Empty for all. */
	private array $only;

	/**
	 * @param string[] $only
	 * @param Entry[]  $unsaved The newest entries, where the log had no room for them.
	 */
	public function __construct( Log $log, array $only = array(), ?string $run = null, array $unsaved = array() ) {
		$this->relocation = new Relocation( $log );
		$this->unsaved    = $unsaved;

		$this->usage = new UsageIndex();
		$this->log   = $log;
		$this->run   = $run;
		$this->only  = array_flip( $this->with_other_parts( $only ) );
	}

	/**
	 * @param string[] $objects
	 * @return string[] These, and those that must go or stay with them.
	 */
	public function with_other_parts( array $objects ): array {
		return OptionSets::complete( $objects, fn(): array => array_keys( $this->pending_sizes() ) );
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

	public function is_skipped( string $object ): bool {
		return isset( $this->skipped[ $object ] );
	}

	public function is_of_failed_run(): bool {
		return null !== $this->run;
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

	/** @return string[][] RowOwners, newest first, in chunks that fit in memory. */
	public function chunks(): array {
		$chunks = array();
		$chunk  = array();
		$bytes  = 0;
		$sizes  = $this->pending_sizes();
		foreach ( array_reverse( $this->remaining( array_keys( $sizes ) ) ) as $object ) {
			if ( $chunk && ( count( $chunk ) >= self::CHUNK_OBJECTS || $bytes + $sizes[ $object ] > self::CHUNK_BYTES ) ) {
				$chunks[] = $chunk;
				$chunk    = array();
				$bytes    = 0;
			}
			$chunk[] = $object;
			$bytes  += $sizes[ $object ];
		}
		return $chunk ? array_merge( $chunks, array( $chunk ) ) : $chunks;
	}

	/**
	 * @param string[] $objects
	 * @return array<string, RowHistory>
	 */
	public function histories( array $objects ): array {
		$entries = $this->log->pending_entries( $objects, $this->run );
		foreach ( $this->unsaved as $entry ) {
			if ( in_array( $entry->object, $objects, true ) ) {
				$entries[] = $entry->shortened();
			}
		}
		return RowHistory::gather( array_map( array( $this->relocation, 'adopt' ), $entries ) );
	}

	/**
	 * @param string[] $objects
	 * @return string[] Those that have not been skipped or left out.
	 */
	public function remaining( array $objects ): array {
		return array_values( array_filter( $objects, fn( string $object ): bool => $this->covers( $object ) || self::is_common( $object ) ) );
	}

	/** Whether the object is done with once its chunk is written. What several objects have in common is not, until all of them are. */
	public function finishes( string $object ): bool {
		return $this->covers( $object ) && ! ( $this->is_partial() && self::is_common( $object ) );
	}

	/** @return array<string, int> The bytes of each object's entries. */
	private function pending_sizes(): array {
		return $this->log->pending_objects( $this->run ) + array_fill_keys( array_column( $this->unsaved, 'object' ), 0 );
	}

	/** An option that lists other objects, or is derived from them. */
	private static function is_common( string $object ): bool {
		$id = ObjectId::parse( $object );
		return 'option' === $id->kind
			&& ( in_array( $id->name(), RowKinds::SHARED_OPTIONS, true ) || TermOption::is( $id->name() ) || RowKinds::is_derived_option( $id->name() ) );
	}
}
