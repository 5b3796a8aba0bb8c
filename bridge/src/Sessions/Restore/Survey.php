<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Restore;

use RespiraTui\Sessions\Access;

/** The look at every page that comes before the first is written. */
final class Survey {
	private const MOST_LATER_BYTES = 8 * MB_IN_BYTES;

	/** @var array<string, array> */
	public array $conflicts = array();
	public array $effects = array();
	/** @var array<string, true> The objects to restore that people would call changed. */
	public array $shown = array();
	/** @var string[][] The objects on each page. */
	public array $pages;

	private Selection $selection;
	private bool $resumed;
	private bool $checks_rights;
	private ?Page $last_page = null;
	private int $later_bytes = 0;

	/** @param bool $checks_rights Whether each edit must be one that the current user may make. */
	public function __construct( Selection $selection, bool $resumed, bool $checks_rights ) {
		$this->selection     = $selection;
		$this->resumed       = $resumed;
		$this->checks_rights = $checks_rights;
		$this->look();
	}

	/** Skipping an object can put others in conflict, such as a new term that it still uses. */
	public function skip_conflicts(): void {
		while ( $this->selection->skip( array_column( $this->conflicts, 'object' ) ) ) {
			$this->look();
		}
	}

	/** Worked out afresh, since earlier pages have been written in the meantime. */
	public function page_to_write( int $index ): Page {
		return 1 === count( $this->pages ) ? $this->last_page : new Page( $this->selection, $this->pages[ $index ], true );
	}

	private function look(): void {
		$this->shown   = array();
		$this->effects = array();
		$this->pages   = $this->selection->pages();
		foreach ( $this->pages as $objects ) {
			$this->last_page = new Page( $this->selection, $objects, $this->resumed );
			$this->take_in( $this->last_page );
		}
	}

	private function take_in( Page $page ): void {
		foreach ( array_diff_key( $page->conflicts, $this->conflicts ) as $key => $conflict ) {
			$this->later_bytes += strlen( $conflict['later']['before'] ?? '' ) + strlen( $conflict['later']['after'] ?? '' );
			// A failed run's conflicts are stored with it, where others may read them.
			if ( ! $this->checks_rights || $this->later_bytes > self::MOST_LATER_BYTES ) {
				$conflict['later'] = null;
			}
			$this->conflicts[ $key ] = $conflict;
		}
		$this->effects = array_merge( $this->effects, $page->effects );
		foreach ( $page->trails as $trail ) {
			if ( $trail->first->shown && $this->selection->covers( $trail->first->object ) ) {
				$this->shown[ $trail->first->object ] = true;
			}
		}
		if ( $this->checks_rights ) {
			Access::require_rights_for( $page->edits );
		}
	}
}
