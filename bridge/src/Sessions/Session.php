<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Journal\Log;
use RespiraTui\Storage\Db;
use RespiraTui\Storage\Tables;
use RespiraTui\Support\Json;
use stdClass;

/** One snapshot session: a run, a batch of runs, some direct calls, or a restore. */
final class Session {
	/** The kind of a row that only closes an id, so that a delayed request cannot start it. */
	public const VOID = 'void';

	public int $number;
	public string $id;
	public string $kind;
	public string $status;
	public string $playbook;
	public int $user_id;
	public int $active_at;
	public bool $pinned;
	/** What is shown but never searched: label, version, user, transport (stored as `door`), counts, and the capabilities that its tools needed. */
	public stdClass $facts;

	private ?Log $log = null;

	public static function from_row( array $row ): self {
		$session            = new self();
		$session->number    = (int) $row['number'];
		$session->id        = $row['id'];
		$session->kind      = $row['kind'];
		$session->status    = $row['status'];
		$session->playbook  = $row['playbook'];
		$session->user_id   = (int) $row['user_id'];
		$session->active_at = (int) $row['active_at'];
		$session->pinned    = (bool) $row['pinned'];
		$session->facts     = Json::decode( $row['facts'] );
		return $session;
	}

	/** Null where the id is taken. */
	public static function begin( string $id, string $kind, string $playbook, array $facts ): ?self {
		$user   = wp_get_current_user();
		$facts += array(
			'user'             => $user->user_login,
			'started_at'       => time(),
			'needs'            => array(),
			'run_count'        => 0,
			'failed_count'     => 0,
			'change_count'     => 0,
			'restorable_count' => 0,
		);
		$row    = array(
			'id'        => $id,
			'kind'      => $kind,
			'playbook'  => $playbook,
			'status'    => self::VOID === $kind ? 'cancelled' : 'running',
			'user_id'   => $user->ID,
			'pinned'    => 0,
			'facts'     => Json::encode( $facts ),
			'active_at' => time(),
			'stamp'     => self::stamp(),
		);
		if ( ! Db::insert( Tables::name( 'sessions' ), array( $row ), 'INSERT IGNORE' ) ) {
			return null;
		}
		$row['number'] = Db::value( 'SELECT number FROM ' . Tables::name( 'sessions' ) . " WHERE id = '$id'" );

		$session      = self::from_row( $row );
		$session->log = new Log( $session->number, true );
		return $session;
	}

	public function log(): Log {
		return $this->log ??= new Log( $this->number );
	}

	public function reopen(): void {
		$this->status = 'running';
		$this->save( array( 'cancelled' => 0, 'active_at' => time() ) );
	}

	public function close( string $status ): void {
		$this->log()->flush();
		$effects                        = $this->log()->effects();
		$this->status                   = $status;
		$this->facts->ended_at          = time();
		$this->facts->partly_restorable = in_array( 'statement', array_column( $effects, 'kind' ), true );
		$this->facts->has_effects       = (bool) $effects;
		$this->recount( array( 'active_at' => time() ) );
		$this->log()->drop_intents();
	}

	public function recount( array $columns = array() ): void {
		$this->count_changes();
		$this->save( $columns );
	}

	/** From the log, since a process that died did not count its runs. One that never ended counts as failed. */
	public function recount_runs(): void {
		$runs                      = $this->log()->run_counts();
		$this->facts->run_count    = $runs['begun'];
		$this->facts->failed_count = $runs['begun'] - $runs['succeeded'];
	}

	public function save( array $columns = array() ): void {
		$this->active_at = $columns['active_at'] ?? $this->active_at;
		$this->set( $columns + array( 'status' => $this->status, 'facts' => Json::encode( $this->facts ) ) );
	}

	/** Writes only these columns, so it needs no lock. */
	public function set( array $columns ): void {
		Db::update( Tables::name( 'sessions' ), $columns + array( 'stamp' => self::stamp() ), "number = $this->number" );
	}

	public function describe(): array {
		$facts = $this->facts;
		$days  = SessionStore::retention_days();
		// A session that is still running has not counted its changes yet.
		if ( 'running' === $this->status ) {
			$this->count_changes();
		}
		return array(
			'id'                => $this->id,
			'kind'              => $this->kind,
			'label'             => $facts->label,
			'status'            => $this->status,
			'playbook'          => $this->playbook ?: null,
			'version'           => $facts->version ?? null,
			'user'              => $facts->user,
			'door'              => $facts->door,
			'client'            => $facts->client,
			'proposal_id'       => $facts->proposal ?? null,
			'proposed_by'       => $facts->proposed_by ?? '',
			'agent'             => $facts->agent ?? '',
			'started_at'        => Json::time( $facts->started_at ),
			'ended_at'          => 'running' === $this->status ? null : Json::time( $facts->ended_at ?? null ),
			'expires_at'        => $this->pinned || ! $days ? null : Json::time( $this->active_at + $days * DAY_IN_SECONDS ),
			'pinned'            => $this->pinned,
			'run_count'         => $facts->run_count,
			'change_count'      => $facts->change_count,
			'restorable_count'  => $facts->restorable_count,
			'partly_restorable' => $facts->partly_restorable ?? false,
			'restores'          => $facts->restores ?? null,
			'restored_by'       => $facts->restorable_count < $facts->change_count ? ( $facts->restored_by ?? null ) : null,
		);
	}

	private function count_changes(): void {
		$counts                        = $this->log()->counts();
		$this->facts->change_count     = $counts['changes'];
		$this->facts->restorable_count = $counts['restorable'];
	}

	/** Tells a watching client that something has changed. */
	private static function stamp(): int {
		return (int) ( microtime( true ) * 1e6 );
	}
}
