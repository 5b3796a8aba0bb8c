<?php
declare( strict_types=1 );

namespace RespiraTui\Proposals;

use Closure;
use RespiraTui\Playbooks\SavedSecrets;
use RespiraTui\Runs\OnBehalf;
use RespiraTui\Runs\Runner;
use RespiraTui\Runs\WriteLock;
use RespiraTui\Sessions\Access;
use RespiraTui\Sessions\ReviewRule;
use RespiraTui\Sessions\SessionStore;
use RespiraTui\Storage\SiteLock;
use RespiraTui\Storage\Tables;
use RespiraTui\Support\Refusal;
use stdClass;

/** A person's answer to a proposal. */
final class Decision {
	private Proposal $proposal;
	private stdClass $request;
	/** @var Closure(stdClass): \RespiraTui\Runs\Job */
	private Closure $make_job;

	/**
	 * @param int     $revision That of the diff which the person has seen.
	 * @param Closure $make_job Makes the job from the stored request.
	 * @return array The run.
	 */
	public static function approve( string $id, int $revision, Closure $make_job, array $origin ): array {
		if ( Access::is_agent( $origin ) ) {
			throw new Refusal( 'respira_review_required', 'An agent cannot approve a proposal.', 403, 'A person does, with `respira-tui approve`.' );
		}
		return WriteLock::run( static fn(): array => ( new self( self::waiting( $id ), $make_job ) )->run( $revision, $origin ) );
	}

	/** Its author may withdraw it, even under review. */
	public static function reject( string $id, string $reason ): array {
		if ( get_current_user_id() !== ProposalStore::get( $id )->user_id ) {
			ReviewRule::refuse_if_applies( 'reject other people\'s proposals' );
		}
		Tables::prepare_for_writing();
		return SiteLock::with(
			static function () use ( $id, $reason ): array {
				$proposal = self::waiting( $id );
				$proposal->save( 'rejected', array( 'decision_reason' => $reason ) + self::signature() );
				ProposalParts::drop_request( $proposal );
				ProposalStore::expire();
				return $proposal->describe();
			}
		);
	}

	private function __construct( Proposal $proposal, Closure $make_job ) {
		if ( ! get_userdata( $proposal->user_id ) ) {
			throw new Refusal( 'respira_unknown_user', "Its author, {$proposal->facts->user}, is no longer a user of this site.", 409, 'Reject it.' );
		}
		$this->proposal = $proposal;
		$this->make_job = $make_job;
		$this->request  = ProposalParts::read( $proposal->id, 'request' );
	}

	private static function waiting( string $id ): Proposal {
		$proposal = ProposalStore::get( $id );
		// It checks the user's rights to each object.
		$proposal->detail();
		$proposal->require_waiting();
		return $proposal;
	}

	private static function signature(): array {
		return array( 'decided_by' => wp_get_current_user()->user_login, 'decided_at' => time() );
	}

	private function run( int $revision, array $origin ): array {
		$proposal  = $this->proposal;
		$on_behalf = new OnBehalf( $proposal->user_id, get_current_user_id() );
		$preview   = $this->preview( $on_behalf );
		if ( $preview instanceof Refusal || ! $preview->is_as_shown_in( $proposal ) ) {
			throw $this->why_not_as_shown();
		}
		if ( $revision !== $proposal->facts->revision ) {
			throw $this->stale( "Its diff is now at revision {$proposal->facts->revision}, not $revision." );
		}
		$open = $preview->job->planned->open_editor;
		if ( $open ) {
			throw new Refusal( $open->name, "Nothing was written. {$open->getMessage()}", 409, 'Approve it once the editor is closed.', $open->data );
		}
		$preview->job->on_behalf = $on_behalf;

		$id = SessionStore::new_id();
		// Saved first, so that it runs at most once, even if this process dies.
		$proposal->save( 'running', array( 'session_id' => $id ) + self::signature() );
		$origin += array( 'proposal' => $proposal->id, 'proposed_by' => $proposal->facts->user, 'agent' => $proposal->facts->agent );
		$run     = Runner::run( $id, $preview->job, $origin, null, null, true );

		// Its author will read the result, so it has no secret of a playbook that they may not.
		$result = $on_behalf->run( static fn(): array => SavedSecrets::shown_results( array( 'result' => $run['result'] ?? null ) ) );
		ProposalParts::write( $proposal->id, 'result', (object) $result );
		$proposal->save( 'succeeded' === $run['status'] ? 'approved' : 'failed', array( 'error' => $run['error'] ?? null ) );
		ProposalParts::drop_request( $proposal );
		ProposalStore::expire();
		return $run + array( 'proposal_id' => $proposal->id, 'user' => wp_get_current_user()->user_login );
	}

	/** @return ProposalPreview|Refusal The latter where it would fail. */
	private function preview( OnBehalf $on_behalf ): object {
		try {
			$preview = $on_behalf->run( fn() => new ProposalPreview( ( $this->make_job )( $this->request ), $this->proposal->facts->created_at ) );
			Refusal::unless_succeeded( $preview->outcome );
			return $preview;
		} catch ( Refusal $refusal ) {
			return $refusal;
		}
	}

	/** With its author's rights alone, a preview tells a proposal that is stale from one that is beyond the approver. */
	private function why_not_as_shown(): Refusal {
		$proposal = $this->proposal;
		$preview  = $this->preview( new OnBehalf( $proposal->user_id, $proposal->user_id ) );
		if ( $preview instanceof Refusal ) {
			return new Refusal( 'respira_proposal_stale', "Nothing was written, because it would now fail. {$preview->getMessage()}", 409, 'Reject it.' );
		}
		if ( $preview->is_as_shown_in( $proposal ) ) {
			return Refusal::forbidden( "approve the proposal $proposal->id, since they could not make this change themselves" );
		}
		$cause = $preview->has_same_playbooks( $proposal ) ? 'What it would change has been edited since.' : 'Its playbook has been edited since.';
		ProposalParts::write( $proposal->id, 'preview', $preview->shown() );
		$proposal->save( 'waiting', array( 'revision' => $proposal->facts->revision + 1 ) + $preview->facts() );
		return $this->stale( $cause );
	}

	private function stale( string $cause ): Refusal {
		$data = array( 'proposal' => $this->proposal->detail() );
		return new Refusal( 'respira_proposal_stale', "Nothing was written. $cause", 409, 'Read the new diff, then approve that or reject it.', $data );
	}
}
