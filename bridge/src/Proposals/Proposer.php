<?php
declare( strict_types=1 );

namespace RespiraTui\Proposals;

use RespiraTui\Runs\Job;
use RespiraTui\Runs\Preview;
use RespiraTui\Runs\Runner;
use RespiraTui\Storage\SiteLock;
use RespiraTui\Storage\Tables;
use RespiraTui\Storage\Uploads;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use stdClass;

/** Previews a job, and stores it for a person to approve. */
final class Proposer {
	/**
	 * Answers as a run does. What only reads is answered at once, and what would fail is not stored.
	 *
	 * @param stdClass                                                           $request What the job can be made from again.
	 * @param array{door: string, client: string, agent: string, reason: string} $origin
	 */
	public static function propose( string $id, Job $job, stdClass $request, array $origin ): array {
		Runner::require_ids( $id );
		if ( ! $job->writes() ) {
			return Preview::read( $id, $job );
		}
		$earlier = self::earlier_answer( $id );
		if ( $earlier ) {
			return $earlier;
		}
		$preview = new ProposalPreview( $job, time() );
		if ( $preview->outcome['error'] ) {
			return compact( 'id' ) + $job->subject() + wp_array_slice_assoc( $preview->outcome, array( 'status', 'error', 'steps', 'notes' ) );
		}
		Tables::prepare_for_writing();
		return SiteLock::with( static fn(): array => self::earlier_answer( $id ) ?? self::store( $id, $preview, $request, $origin ) );
	}

	/** For a request that is sent again, or whose reply was lost. */
	public static function earlier_answer( string $id ): ?array {
		$proposal = ProposalStore::find( $id );
		if ( $proposal && get_current_user_id() !== $proposal->user_id ) {
			throw Refusal::forbidden( 'use the id of someone else\'s proposal' );
		}
		return $proposal ? self::answer( $proposal, $proposal->detail() ) : null;
	}

	private static function store( string $id, ProposalPreview $preview, stdClass $request, array $origin ): array {
		ProposalStore::expire();
		ProposalStore::require_room();
		$shown      = $preview->shown();
		$secrets    = $preview->job->planned->secrets;
		$expires_at = ProposalStore::new_expiry();
		$uploads    = array();
		$request    = self::with_held_files( $request, $expires_at, $uploads );
		ProposalParts::write( $id, 'request', $request, $secrets->count() > 0 );
		ProposalParts::write( $id, 'preview', $shown );
		$facts = array( 'user' => wp_get_current_user()->user_login, 'created_at' => $preview->job->now, 'revision' => 1 )
			+ array( 'uploads' => array_values( $uploads ) ) + $secrets->scrub_parts( $origin, 'reason' ) + $preview->facts();
		return self::answer( ProposalStore::add( $id, $expires_at, $facts ), (array) $shown );
	}

	private static function answer( Proposal $proposal, array $shown ): array {
		return array( 'id' => $proposal->id, 'status' => 'proposed', 'proposal_id' => $proposal->id, 'restorable' => false )
			+ wp_array_slice_assoc( $shown, array( 'changes', 'notes' ) )
			+ wp_array_slice_assoc( $proposal->describe(), array( 'playbook', 'version', 'tool', 'user', 'expires_at' ) );
	}

	/**
	 * @param mixed                 $value
	 * @param array<string, string> $held  Gets each upload's new id, by its old one.
	 * @return mixed
	 */
	private static function with_held_files( $value, int $until, array &$held ) {
		if ( is_string( $value ) && preg_match( '#^upload:([a-z0-9]{1,64})(/(\d{1,12})/[^/]*)$#D', $value, $parts ) ) {
			$held[ $parts[1] ] ??= Uploads::hold( $parts[1], $until );
			return "upload:{$held[ $parts[1] ]}$parts[2]";
		}
		if ( ! Json::is_container( $value ) ) {
			return $value;
		}
		$entries = (array) $value;
		foreach ( $entries as $key => $entry ) {
			$entries[ $key ] = self::with_held_files( $entry, $until, $held );
		}
		return is_array( $value ) ? $entries : (object) $entries;
	}
}
