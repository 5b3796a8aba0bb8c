<?php
declare( strict_types=1 );

namespace RespiraTui\Api;

use RespiraTui\Api\Routes\AbilityRoutes;
use RespiraTui\Api\Routes\HealthRoutes;
use RespiraTui\Api\Routes\PlaybookRoutes;
use RespiraTui\Api\Routes\PromotionRoutes;
use RespiraTui\Api\Routes\ProposalRoutes;
use RespiraTui\Api\Routes\RunRoutes;
use RespiraTui\Api\Routes\ScheduleRoutes;
use RespiraTui\Api\Routes\SessionRoutes;
use RespiraTui\Api\Routes\SheetRoutes;
use RespiraTui\Api\Routes\SiteRoutes;
use RespiraTui\Api\Routes\UploadRoutes;
use RespiraTui\Playbooks\SavedSecrets;
use RespiraTui\Sessions\ReviewRule;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\RequestState;
use Throwable;

/** The one table of operations, and who may use each. Every transport ends here. */
final class Router {
	private const WRITE = 'manage_options';
	private const RUN   = 'edit_posts';

	private const ACTIONS = array( self::WRITE => 'manage playbooks', 'upload_files' => 'upload files' );

	private const ROUTES = array(
		'GET /site'                 => array( self::RUN, SiteRoutes::class, 'site' ),
		'GET /catalogue'            => array( self::RUN, SiteRoutes::class, 'catalogue' ),
		'GET /pulse'                => array( self::RUN, SiteRoutes::class, 'pulse' ),
		'GET /health'               => array( self::RUN, HealthRoutes::class, 'check' ),
		'POST /repair'              => array( self::WRITE, HealthRoutes::class, 'repair' ),
		'GET /search'               => array( self::RUN, SiteRoutes::class, 'search' ),
		'POST /markdown'            => array( self::RUN, SiteRoutes::class, 'markdown' ),
		'GET /playbooks'            => array( self::RUN, PlaybookRoutes::class, 'list' ),
		'POST /playbooks'           => array( self::WRITE, PlaybookRoutes::class, 'create' ),
		'PUT /playbooks'            => array( self::WRITE, PlaybookRoutes::class, 'save_all' ),
		'GET /playbooks/*'          => array( self::RUN, PlaybookRoutes::class, 'get' ),
		'PUT /playbooks/*'          => array( self::WRITE, PlaybookRoutes::class, 'replace' ),
		'PATCH /playbooks/*'        => array( self::WRITE, PlaybookRoutes::class, 'update' ),
		'DELETE /playbooks/*'       => array( self::WRITE, PlaybookRoutes::class, 'delete' ),
		'GET /playbooks/*/versions' => array( self::RUN, PlaybookRoutes::class, 'versions' ),
		'POST /playbooks/*/check'   => array( self::RUN, PlaybookRoutes::class, 'check_rows' ),
		'POST /validate'            => array( self::RUN, PlaybookRoutes::class, 'validate' ),
		'POST /preview'             => array( self::RUN, RunRoutes::class, 'preview' ),
		'POST /runs'                => array( self::RUN, RunRoutes::class, 'run' ),
		'GET /runs/*/progress'      => array( self::RUN, RunRoutes::class, 'progress' ),
		'POST /runs/*/outcome'      => array( self::RUN, RunRoutes::class, 'outcome' ),
		'POST /batches'             => array( self::RUN, RunRoutes::class, 'run_rows' ),
		'POST /tools/*/check'       => array( self::RUN, RunRoutes::class, 'check_rows' ),
		'GET /sheets'               => array( self::RUN, SheetRoutes::class, 'list' ),
		'GET /sheets/*'             => array( self::RUN, SheetRoutes::class, 'get' ),
		'GET /sheets/*/made'        => array( self::RUN, SheetRoutes::class, 'made' ),
		'POST /sheets/*/ids'        => array( self::RUN, SheetRoutes::class, 'ids' ),
		'POST /sheets/*/rows'       => array( self::RUN, SheetRoutes::class, 'rows' ),
		'POST /sessions/*/cancel'   => array( self::RUN, RunRoutes::class, 'cancel' ),
		'GET /abilities'            => array( self::RUN, AbilityRoutes::class, 'list' ),
		'PUT /abilities'            => array( self::RUN, AbilityRoutes::class, 'set' ),
		'PUT /uploads/*'            => array( 'upload_files', UploadRoutes::class, 'add_part' ),
		'GET /sessions'             => array( self::RUN, SessionRoutes::class, 'list' ),
		'GET /sessions/*'           => array( self::RUN, SessionRoutes::class, 'get' ),
		'GET /sessions/*/changes'   => array( self::RUN, SessionRoutes::class, 'changes' ),
		'GET /changes'              => array( self::RUN, SessionRoutes::class, 'changes_of_several' ),
		'POST /sessions/*/restore'  => array( self::RUN, SessionRoutes::class, 'restore' ),
		'POST /sessions/*/pin'      => array( self::RUN, SessionRoutes::class, 'pin' ),
		'GET /schedules'            => array( self::RUN, ScheduleRoutes::class, 'list' ),
		'POST /schedules'           => array( self::RUN, ScheduleRoutes::class, 'add' ),
		'POST /schedules/*/pause'   => array( self::RUN, ScheduleRoutes::class, 'pause' ),
		'POST /schedules/*/resume'  => array( self::RUN, ScheduleRoutes::class, 'resume' ),
		'DELETE /schedules/*'       => array( self::RUN, ScheduleRoutes::class, 'remove' ),
		'GET /events'               => array( self::RUN, ScheduleRoutes::class, 'events' ),
		'GET /sessions/*/export'    => array( self::RUN, PromotionRoutes::class, 'export' ),
		'GET /media/*'              => array( 'upload_files', PromotionRoutes::class, 'file' ),
		'POST /references'          => array( self::RUN, PromotionRoutes::class, 'references' ),
		'POST /proposals'           => array( self::RUN, ProposalRoutes::class, 'propose' ),
		'GET /proposals'            => array( self::RUN, ProposalRoutes::class, 'list' ),
		'GET /proposals/*'          => array( self::RUN, ProposalRoutes::class, 'get' ),
		'POST /proposals/*/approve' => array( self::RUN, ProposalRoutes::class, 'approve' ),
		'POST /proposals/*/reject'  => array( self::RUN, ProposalRoutes::class, 'reject' ),
		'GET /review'               => array( self::RUN, ProposalRoutes::class, 'reviewed_users' ),
		'PUT /review'               => array( self::RUN, ProposalRoutes::class, 'set_rule' ),
	);

	/** Beside each GET, all that a user under review may use: these change no content, or check the rule themselves. */
	private const OPEN_UNDER_REVIEW = array(
		'POST /playbooks', 'PUT /playbooks', 'POST /playbooks/*/check', 'POST /validate', 'POST /preview', 'POST /runs', 'POST /runs/*/outcome',
		'POST /markdown', 'POST /references', 'PUT /uploads/*', 'POST /proposals', 'POST /proposals/*/reject',
		'POST /tools/*/check', 'POST /sheets/*/ids', 'POST /sheets/*/rows',
	);

	/** What a refusal calls the others. */
	private const CLOSED_UNDER_REVIEW = array(
		'POST /batches'             => 'run rows directly',
		'POST /schedules'           => 'schedule anything',
		'POST /sessions/*/restore'  => 'restore',
		'POST /proposals/*/approve' => 'approve',
		'PUT /review'               => 'change that rule',
	);

	public static function handle( Request $request ): Reply {
		try {
			return new Reply( 200, self::dispatch( $request ) );
		} catch ( Throwable $error ) {
			return Reply::refusing( Refusal::from( $error ) );
		}
	}

	/** @return mixed The reply's body; a refusal is thrown. */
	public static function dispatch( Request $request ) {
		if ( ! is_user_logged_in() ) {
			throw new Refusal( 'respira_not_logged_in', 'The bridge acts only for a signed-in user.', 401 );
		}
		$segments = explode( '/', $request->path );
		$id       = isset( $segments[2] ) ? array( rawurldecode( $segments[2] ) ) : array();
		$name     = "$request->method " . implode( '/', array_replace( $segments, $id ? array( 2 => '*' ) : array() ) );
		$route    = self::ROUTES[ $name ] ?? null;
		if ( ! $route ) {
			throw new Refusal( 'respira_no_route', "The bridge has no $request->method $request->path.", 404, 'Update it with `respira-tui install`.' );
		}
		Refusal::unless_allowed( self::ACTIONS[ $route[0] ] ?? 'use playbooks', $route[0] );
		return RequestState::serve(
			static function () use ( $request, $name, $route, $id ) {
				if ( 'GET' !== $request->method && ! in_array( $name, self::OPEN_UNDER_REVIEW, true ) ) {
					ReviewRule::refuse_if_applies( self::CLOSED_UNDER_REVIEW[ $name ] ?? 'change this' );
				}
				return SavedSecrets::shown_results( array( $route[1], $route[2] )( $request, ...$id ) );
			}
		);
	}
}
