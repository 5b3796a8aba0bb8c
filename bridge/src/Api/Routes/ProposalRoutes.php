<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Routes;

use RespiraTui\Api\ActingUser;
use RespiraTui\Api\Request;
use RespiraTui\Api\RequestedJob;
use RespiraTui\Proposals\Decision;
use RespiraTui\Proposals\Proposal;
use RespiraTui\Proposals\ProposalStore;
use RespiraTui\Proposals\Proposer;
use RespiraTui\Runs\Job;
use RespiraTui\Runs\Recovery;
use RespiraTui\Sessions\ReviewRule;
use RespiraTui\Sessions\SessionStore;
use RespiraTui\Support\Refusal;
use stdClass;

/** Making and deciding proposals, and the site's rule of who must make them. */
final class ProposalRoutes {
	private const LONGEST_REASON = 2000;
	/** They say how a request is sent, not what it runs. */
	private const NOT_STORED = array( 'id', 'session', 'watch', 'masked', 'client', 'agent', 'reason' );

	public static function propose( Request $request ): array {
		$id = $request->optional( 'id', 'string' ) ?? SessionStore::new_id();
		return RequestedJob::dry_run( $request, $id ) ?? self::store( $request, $id );
	}

	public static function list( Request $request ): array {
		$proposals = ProposalStore::page( $request->flag( 'all' ), $request->count( 'limit', 1000, 10000 ) );
		return array_map( static fn( Proposal $proposal ): array => $proposal->describe(), $proposals );
	}

	public static function get( Request $request, string $id ): array {
		Recovery::if_idle();
		return ProposalStore::get( $id )->detail();
	}

	public static function approve( Request $request, string $id ): array {
		$make_job = static fn( stdClass $body ): Job => RequestedJob::of( new Request( '', '', $body, $request->transport ) );
		return Decision::approve( $id, $request->count( 'revision', 1 ), $make_job, $request->origin() );
	}

	public static function reject( Request $request, string $id ): array {
		return Decision::reject( $id, self::reason( $request ) );
	}

	public static function reviewed_users(): array {
		Refusal::unless_allowed( 'see who is under review', 'manage_options' );
		$users = array_filter( array_map( 'get_userdata', ReviewRule::user_ids() ) );
		return array_values( array_map( static fn( $user ): array => SiteRoutes::user( $user ), $users ) );
	}

	public static function set_rule( Request $request ): array {
		Refusal::unless_allowed( 'say who is under review', 'manage_options' );
		$name = $request->required( 'user', 'string' );
		$user = ActingUser::named( $name );
		if ( ! $user ) {
			throw new Refusal( 'respira_user_not_found', "This site has no user \"$name\".", 404, 'Give a login, an email address or an id.' );
		}
		ReviewRule::set( $user, $request->required( 'required', 'boolean' ) );
		return self::reviewed_users();
	}

	private static function store( Request $request, string $id ): array {
		$agent  = mb_substr( sanitize_text_field( $request->optional( 'agent', 'string' ) ?? '' ), 0, 60 );
		$origin = $request->origin() + array( 'agent' => $agent, 'reason' => self::reason( $request ) );
		$stored = (object) array_diff_key( (array) $request->body, array_flip( self::NOT_STORED ) );
		return Proposer::propose( $id, RequestedJob::of( $request ), $stored, $origin );
	}

	private static function reason( Request $request ): string {
		$reason = trim( $request->optional( 'reason', 'string' ) ?? '' );
		if ( mb_strlen( $reason ) > self::LONGEST_REASON ) {
			throw new Refusal( 'respira_limit_exceeded', 'The reason is past the limit of ' . self::LONGEST_REASON . ' characters.' );
		}
		return $reason;
	}
}
