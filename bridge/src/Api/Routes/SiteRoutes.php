<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Routes;

use RespiraTui\Api\Frame;
use RespiraTui\Api\Request;
use RespiraTui\Api\Router;
use RespiraTui\CoreTools\Search;
use RespiraTui\Playbooks\Store;
use RespiraTui\Plugin;
use RespiraTui\Proposals\ProposalStore;
use RespiraTui\Runs\Recovery;
use RespiraTui\Schedules\ScheduleStore;
use RespiraTui\Sessions\ReviewRule;
use RespiraTui\Sessions\SessionStore;
use RespiraTui\Support\Html;
use RespiraTui\Support\Limits;
use RespiraTui\Support\Package;
use RespiraTui\Templates\Markdown\Markdown;
use RespiraTui\Tools\Catalogue;
use WP_User;

/** What a client asks about the site itself. */
final class SiteRoutes {
	/** `also` is a command's own first request, which saves it a round trip. */
	public static function site( Request $request ): array {
		$also   = $request->optional( 'also', 'object' );
		$asked  = $also ? Frame::envelope( $also ) : null;
		$inner  = $asked ? new Request( $asked->method, $asked->path, $asked->body, $request->transport ) : null;
		$answer = $inner ? array( 'also' => Router::handle( $inner ) ) : array();
		return $answer + array(
			'name'           => Html::to_text( (string) get_option( 'blogname' ) ),
			'url'            => home_url(),
			'user'           => self::user( wp_get_current_user() ),
			'environment'    => wp_get_environment_type(),
			'wordpress'      => $GLOBALS['wp_version'],
			'php'            => PHP_VERSION,
			'bridge'         => Plugin::VERSION,
			'protocol'       => Plugin::PROTOCOL,
			'installed'      => Package::is_installed(),
			'multisite'      => is_multisite(),
			'timezone'       => wp_timezone_string(),
			'has_abilities'  => function_exists( 'wp_register_ability' ),
			'retention_days' => SessionStore::retention_days(),
			'limits'         => Limits::ALL,
		);
	}

	public static function user( WP_User $user ): array {
		return array(
			'id'           => $user->ID,
			'login'        => $user->user_login,
			'name'         => $user->display_name,
			'can_manage'   => $user->has_cap( 'manage_options' ),
			'under_review' => in_array( $user->ID, ReviewRule::user_ids(), true ),
		);
	}

	public static function catalogue(): array {
		return Catalogue::describe();
	}

	public static function pulse(): array {
		Recovery::if_idle();
		return Store::stamps() + array( 'sessions' => SessionStore::stamp(), 'proposals' => ProposalStore::stamp(), 'schedules' => ScheduleStore::stamp() );
	}

	public static function markdown( Request $request ): array {
		return array( 'content' => Markdown::to_blocks( $request->required( 'text', 'string' ) ) );
	}

	public static function search( Request $request ): array {
		return Search::find( $request->required( 'kind', 'string' ), $request->optional( 'query', 'string' ) ?? '', $request->optional( 'subtype', 'string' ) );
	}
}
