<?php
declare( strict_types=1 );

namespace RespiraTui\Proposals;

use RespiraTui\Sessions\Access;
use RespiraTui\Sessions\SessionStore;
use RespiraTui\Storage\Db;
use RespiraTui\Storage\Tables;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use stdClass;

/** A run that waits for a person's approval, or has had their answer. */
final class Proposal {
	private const SHOWN = array(
		'label', 'playbook', 'version', 'tool', 'user', 'agent', 'reason', 'door', 'client', 'revision', 'change_count', 'first_change',
		'decided_by', 'decision_reason', 'session_id', 'error',
	);

	public string $id;
	public int $user_id;
	public int $expires_at;
	/** Those in SHOWN; the times; and what a preview is compared by: `digest`, `versions`, `needs` and `first_object`. */
	public stdClass $facts;

	private string $status;

	public function __construct( array $row ) {
		$this->id         = $row['id'];
		$this->status     = $row['status'];
		$this->user_id    = (int) $row['user_id'];
		$this->expires_at = (int) $row['expires_at'];
		$this->facts      = Json::decode( $row['facts'] );
	}

	/** `waiting`, `expired`, `rejected`, `running`, `approved` or `failed`. */
	public function status(): string {
		if ( 'running' !== $this->status ) {
			return 'waiting' === $this->status && $this->expires_at <= time() ? 'expired' : $this->status;
		}
		// Its process may have died, which only its session tells.
		$session = SessionStore::find( $this->facts->session_id );
		$status  = $session->status ?? ( time() - $this->facts->decided_at < MINUTE_IN_SECONDS ? 'running' : 'failed' );
		return array( 'running' => 'running', 'succeeded' => 'approved' )[ $status ] ?? 'failed';
	}

	/** Needs the lock. */
	public function save( string $status, array $facts ): void {
		$this->status = $status;
		$this->facts  = (object) ( $facts + (array) $this->facts );
		$columns      = array( 'status' => $status, 'facts' => Json::encode( $this->facts ), 'stamp' => ProposalStore::new_stamp() );
		Db::update( Tables::name( 'proposals' ), $columns, 'id = ' . Db::quote( $this->id ) );
	}

	public function require_waiting(): void {
		$status = $this->status();
		if ( 'expired' === $status ) {
			throw new Refusal( 'respira_proposal_expired', "The proposal $this->id has expired.", 409, 'It must be proposed again.' );
		}
		if ( 'waiting' !== $status ) {
			$verb = 'rejected' === $status ? 'rejected' : 'approved';
			$data = array( 'proposal' => $this->describe() );
			throw new Refusal( 'respira_proposal_decided', "{$this->facts->decided_by} has already $verb the proposal $this->id.", 409, '', $data );
		}
	}

	/**
	 * Its diff holds content, so it is for administrators, and for its author and editors while they may edit what it would change.
	 *
	 * @param ?string[] $objects By default only the one that a list names.
	 */
	public function is_readable( ?array $objects = null ): bool {
		if ( current_user_can( 'manage_options' ) ) {
			return true;
		}
		$needs = array_merge( $this->facts->needs, get_current_user_id() === $this->user_id ? array() : array( 'edit_others_posts' ) );
		return array_filter( $needs, 'current_user_can' ) === $needs && null === Access::first_barred( $objects ?? (array) $this->facts->first_object );
	}

	public function describe(): array {
		return array( 'id' => $this->id, 'status' => $this->status() )
			+ array_intersect_key( (array) $this->facts, array_flip( self::SHOWN ) )
			+ array(
				'created_at' => Json::time( $this->facts->created_at ),
				'expires_at' => Json::time( $this->expires_at ),
				'decided_at' => Json::time( $this->facts->decided_at ?? null ),
			);
	}

	/** With its inputs, its diff, and what its run returned. */
	public function detail(): array {
		$preview = ProposalParts::read( $this->id, 'preview' );
		if ( ! $this->is_readable( $preview->objects ?? array() ) ) {
			throw Refusal::forbidden( "read or decide the proposal $this->id, since it goes beyond their own rights" );
		}
		$result = 'approved' === $this->status ? ProposalParts::read( $this->id, 'result' ) : null;
		return $this->describe() + array_diff_key( (array) $preview, array( 'objects' => true ) ) + (array) $result;
	}
}
