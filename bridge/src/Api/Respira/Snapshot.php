<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Respira;

use RespiraTui\Sessions\Access;
use RespiraTui\Sessions\Change;
use RespiraTui\Sessions\Diff;
use RespiraTui\Sessions\FieldChange;
use RespiraTui\Sessions\Session;
use RespiraTui\Sessions\SessionStore;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;

/** What Respira calls a snapshot: one post as it was before one session changed it. It is a view of the journal. */
final class Snapshot {
	public Session $session;
	public int $post_id;

	private ?Change $change = null;

	public function __construct( Session $session, int $post_id ) {
		$this->session = $session;
		$this->post_id = $post_id;
	}

	public static function get( string $uuid ): self {
		$session  = preg_match( '/^([a-z0-9-]+)-(\d{1,18})$/D', $uuid, $parts ) ? SessionStore::find( $parts[1] ) : null;
		$snapshot = $session ? new self( $session, (int) $parts[2] ) : null;
		if ( $session ) {
			Access::require_reader( $session );
		}
		if ( ! $snapshot || ! $snapshot->change() ) {
			throw new Refusal( 'respira_snapshot_not_found', "There is no snapshot \"$uuid\".", 404, 'respira_list_snapshots lists them.' );
		}
		return $snapshot;
	}

	public function object(): string {
		return "post:$this->post_id";
	}

	public function describe(): array {
		$is_new = 'created' === $this->change()->action;
		return array(
			'snapshot_uuid'  => "{$this->session->id}-$this->post_id",
			'session_id'     => $this->session->id,
			'post_id'        => $this->post_id,
			'post_type'      => $this->post_type(),
			'kind'           => 'restore' === $this->session->kind ? 'before_restore' : ( $is_new ? 'before_create' : 'before_edit' ),
			'label'          => "{$this->session->facts->label}: {$this->change()->label}",
			'created_at_gmt' => Json::time( $this->session->facts->started_at ),
			'pinned'         => $this->session->pinned,
			'restored'       => $this->change()->restored,
		);
	}

	/**
	 * @param string $side `before` or `after`.
	 * @return array<string, ?string> The fields that the session changed.
	 */
	public function values( string $side ): array {
		$shown = array_filter( $this->change()->fields, static fn( FieldChange $field ): bool => ! $field->hidden );
		return array_column( array_map( static fn( FieldChange $field ): array => $field->to_wire(), $shown ), $side, 'name' );
	}

	public function change(): ?Change {
		return $this->change ??= Diff::of( $this->session->log(), array( $this->object() ) )[0] ?? null;
	}

	private function post_type(): ?string {
		$type = get_post_type( $this->post_id );
		if ( $type ) {
			return $type;
		}
		$entries = $this->session->log()->shown_entries( array( $this->object() ) );
		return array_column( array_column( $entries, 'about' ), 'post_type' )[0] ?? null;
	}
}
