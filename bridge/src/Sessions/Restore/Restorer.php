<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Restore;

use Generator;
use RespiraTui\Caches;
use RespiraTui\Refusal;
use RespiraTui\Sessions\Access;
use RespiraTui\Sessions\History;
use RespiraTui\Sessions\Journal\Entry;
use RespiraTui\Sessions\Log;
use RespiraTui\Sessions\Recovery;
use RespiraTui\Sessions\Session;
use RespiraTui\Storage\Db;
use RespiraTui\Suggest;

/** Takes a session back: checks everything first, then writes page by page, in a way that can be repeated after a death. */
final class Restorer {
	/** A request stops here and asks for another, to stay inside a host's 30 seconds. */
	private const BUDGET_SECONDS = 15;

	private Session $session;
	private Selection $selection;
	private bool $force = false;
	private bool $skips = false;
	private bool $resumed = false;
	private array $conflicts = array();
	private array $effects = array();
	/** @var array<string, true> */
	private array $shown = array();
	private bool $changed_public = false;

	private function __construct( Session $session, Selection $selection ) {
		$this->session   = $session;
		$this->selection = $selection;
	}

	/**
	 * @param array{only: string[], force: bool, skip_conflicts: bool, dry_run: bool} $options
	 * @param array                                                                  $origin  The door and client.
	 */
	public static function restore( string $id, array $options, array $origin ): array {
		Access::require_owner( History::get( $id ) );
		return Recovery::then(
			static function () use ( $id, $options, $origin ): array {
				$session = History::get( $id );
				Access::require_reader( $session );
				if ( $options['force'] || 'restore' === $session->kind ) {
					Refusal::unless_allowed( $options['force'] ? 'force a restore' : 'undo a restore', 'manage_options' );
				}
				$restorer        = new self( $session, new Selection( $session->log(), self::known_objects( $session, $options['only'] ) ) );
				$restorer->force = $options['force'];
				$restorer->skips = $options['skip_conflicts'] && ! $options['force'];
				return self::quietly( static fn(): array => $restorer->run( $options['dry_run'], $origin ) );
			}
		);
	}

	/**
	 * Takes back one run that failed, as if it had never written. Needs the lock.
	 *
	 * @return array The conflicts of the objects that had to stay.
	 */
	public static function undo_run( Session $session, string $run_id ): array {
		$session->log()->flush();
		$restorer          = new self( $session, new Selection( $session->log(), array(), $run_id ) );
		$restorer->skips   = true;
		$restorer->resumed = true;
		return self::quietly(
			static function () use ( $restorer, $session, $run_id ): array {
				foreach ( $restorer->check( false ) as $page ) {
					$restorer->write( $page, null );
					$session->log()->delete( "kind = 'entry' AND run = '$run_id' AND object IN " . Db::list( $restorer->finished( $page ) ) );
				}
				$restorer->drop_caches( "run = '$run_id'" );
				return array_values( $restorer->conflicts );
			}
		);
	}

	private function run( bool $dry_run, array $origin ): array {
		$started       = microtime( true );
		$earlier       = History::find( $this->session->facts->restored_by ?? '' );
		$own           = $earlier && 'interrupted' === $earlier->status ? $earlier : null;
		$this->resumed = $own || 'interrupted' === $this->session->status;
		$pages         = $this->check( true );
		if ( $this->conflicts && ! $this->force && ! $this->skips ) {
			return $this->outcome( 'conflict' );
		}
		if ( ! $this->shown && ! $own && ( $this->selection->is_partial() || ! $pages->valid() ) ) {
			return $this->outcome( 'nothing' );
		}
		if ( $dry_run ) {
			return $this->outcome( 'ready' );
		}

		$own    = $this->open_own_session( $own, $origin );
		$status = 'interrupted';
		try {
			for ( ; $pages->valid(); $pages->next() ) {
				$page = $pages->current();
				if ( array_diff_key( $page->conflicts, $this->conflicts ) && ! $this->force ) {
					$this->conflicts += $page->conflicts;
					$message          = 'Someone changed ' . reset( $page->conflicts )['label'] . ' during the restore, so it stopped part way.';
					throw new Refusal( 'respira_restore_overtaken', $message, 409, 'Nothing is lost. Restore again to see the conflict.' );
				}
				$this->write( $page, $own->log() );
				$this->mark( $this->finished( $page ) );
				if ( microtime( true ) - $started > self::BUDGET_SECONDS && ! $pages->key() ) {
					return $this->outcome( 'unfinished', $own );
				}
			}
			$status = 'succeeded';
		} finally {
			$this->drop_caches( '1 = 1' );
			array_map( static fn( Session $session ) => $session->recount(), $this->lineage() );
			$own->close( $status );
		}
		// A restore that took several attempts has counted the earlier ones' objects in its own session.
		$count = $own === $earlier ? $own->facts->change_count : count( $this->shown );
		return compact( 'count' ) + $this->outcome( 'restored', $own );
	}

	/**
	 * Finds every conflict. Skipping an object can put others in conflict, such as a new term that it still uses.
	 *
	 * @return Generator<bool, Page> The pages to write, each worked out afresh, keyed by whether it is the last.
	 */
	private function check( bool $as_user ): Generator {
		do {
			$this->shown   = array();
			$this->effects = array();
			$known         = count( $this->selection->skipped );
			$pages         = $this->selection->pages();
			foreach ( $pages as $objects ) {
				$page             = new Page( $this->selection, $objects, $this->resumed );
				$this->conflicts += $page->conflicts;
				$this->effects    = array_merge( $this->effects, $page->effects );
				foreach ( $page->trails as $trail ) {
					if ( $trail->first->shown && $this->selection->covers( $trail->first->object ) ) {
						$this->shown[ $trail->first->object ] = true;
					}
				}
				array_map( array( Access::class, 'require_rights_for' ), $as_user ? $page->edits : array() );
			}
			if ( $this->skips ) {
				$this->selection->skipped = array_fill_keys( array_column( $this->conflicts, 'object' ), true );
			}
		} while ( count( $this->selection->skipped ) > $known );

		$only_page = 1 === count( $pages ) ? $page : null;
		return ( function () use ( $pages, $only_page ): Generator {
			foreach ( $pages as $index => $objects ) {
				yield ! isset( $pages[ $index + 1 ] ) => $only_page ?? new Page( $this->selection, $objects, true );
			}
		} )();
	}

	private function write( Page $page, ?Log $log ): void {
		$entries = array_map( static fn( Edit $edit ): Entry => $edit->entry(), $page->edits );
		if ( $log ) {
			array_map( array( $log, 'add_entry' ), $entries );
			$log->flush();
		}
		// An earlier attempt may have written a row and died before this care, so rows that are already back get it too.
		$cared_for = array_merge( array_values( $entries ), array_column( array_diff_key( $page->trails, $entries ), 'first' ) );
		try {
			Writer::apply( $page->edits );
		} finally {
			Aftercare::recount( $cared_for );
			Aftercare::clean_caches( $cared_for );
		}
		Aftercare::refresh_derived( $cared_for );
		$drafts = array();
		foreach ( $entries as $entry ) {
			$statuses                 = array( $entry->about['post_status'] ?? null, $entry->after['post_status'] ?? 'draft' );
			$drafts[ $entry->object ] = ( $drafts[ $entry->object ] ?? ! $entry->shown ) || array( 'draft', 'draft' ) === $statuses;
		}
		$this->changed_public = $this->changed_public || in_array( false, $drafts, true );
	}

	/** @return string[] */
	private function finished( Page $page ): array {
		$objects = array_unique( array_column( array_column( $page->trails, 'first' ), 'object' ) );
		return array_values( array_filter( $objects, array( $this->selection, 'finishes' ) ) );
	}

	/**
	 * Undoing a restore brings back what that restore took back, and so on down the line.
	 *
	 * @param string[] $objects
	 */
	private function mark( array $objects ): void {
		foreach ( $this->lineage() as $depth => $session ) {
			$session->log()->mark( $objects, 0 === $depth % 2 );
		}
	}

	/** @return Session[] */
	private function lineage(): array {
		for ( $lineage = array(), $session = $this->session; $session; $session = History::find( $session->facts->restores ?? '' ) ) {
			$lineage[] = $session;
		}
		return $lineage;
	}

	private function open_own_session( ?Session $own, array $origin ): Session {
		if ( $own ) {
			$own->reopen();
			return $own;
		}
		$facts = $this->session->facts;
		$label = ( 'restore' === $this->session->kind ? 'Undo: ' : 'Restore: ' ) . preg_replace( '/^(Restore|Undo): /', '', $facts->label );
		$about = array( 'label' => $label, 'restores' => $this->session->id, 'needs' => $facts->needs );
		$own   = Session::begin( History::new_id(), 'restore', '', $about + $origin );

		$facts->restored_by = $own->id;
		$this->session->save();
		return $own;
	}

	private function drop_caches( string $where ): void {
		array_map( 'delete_transient', array_unique( array_merge( ...$this->session->log()->data( "kind = 'cache' AND $where" ) ) ) );
		if ( $this->changed_public ) {
			Caches::purge_pages();
		}
	}

	private function outcome( string $status, ?Session $own = null ): array {
		return array(
			'status'     => $status,
			'session_id' => $own->id ?? null,
			'count'      => count( $this->shown ),
			'conflicts'  => array_values( $this->conflicts ),
			'effects'    => array_merge( $this->session->log()->effects(), Log::tally( $this->effects ) ),
		);
	}

	/**
	 * @param string[] $objects
	 * @return string[]
	 */
	private static function known_objects( Session $session, array $objects ): array {
		$known = $objects ? array_column( $session->log()->objects( '1 = 1' ), 'object' ) : array();
		foreach ( array_diff( $objects, $known ) as $object ) {
			throw new Refusal( 'respira_object_not_found', "This session did not change \"$object\".", 404, Suggest::hint( $object, $known ) );
		}
		return $objects;
	}

	/**
	 * Cache hooks still run plugins' code, and none of it may send mail in a restore's name.
	 *
	 * @return mixed
	 */
	private static function quietly( callable $work ) {
		$refuse = static fn(): bool => false;
		add_filter( 'pre_wp_mail', $refuse, PHP_INT_MAX );
		try {
			return $work();
		} finally {
			remove_filter( 'pre_wp_mail', $refuse, PHP_INT_MAX );
		}
	}
}
