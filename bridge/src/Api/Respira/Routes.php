<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Respira;

use RespiraTui\Plugin;
use RespiraTui\Storage\SiteLock;
use RespiraTui\Support\Json;
use RespiraTui\Support\Package;
use RespiraTui\Support\Refusal;

/** Which operation each of Respira's routes stands for. Those of tools are in schema/wire-routes.json. */
final class Routes {
	private const OPERATIONS = array(
		'GET status'                     => array( self::class, 'status' ),
		'GET server/compatibility'       => array( self::class, 'status' ),
		'GET context/builder-info'       => array( self::class, 'builder' ),
		'GET playbooks'                  => array( Playbooks::class, 'list' ),
		'POST playbooks'                 => array( Playbooks::class, 'create' ),
		'GET playbooks/{playbook}'       => array( Playbooks::class, 'get' ),
		'PUT playbooks/{playbook}'       => array( Playbooks::class, 'update' ),
		'DELETE playbooks/{playbook}'    => array( Playbooks::class, 'delete' ),
		'GET abilities/search'           => array( Playbooks::class, 'search_abilities' ),
		'POST snapshots/session/begin'   => array( Sessions::class, 'begin' ),
		'POST snapshots/session/end'     => array( Sessions::class, 'end' ),
		'POST snapshots/restore-session' => array( Sessions::class, 'restore' ),
		'GET snapshots'                  => array( Snapshots::class, 'list' ),
		'GET snapshots/{snapshot_uuid}'  => array( Snapshots::class, 'get' ),
		'POST snapshots/diff'            => array( Snapshots::class, 'diff' ),
		'POST snapshots/restore'         => array( Snapshots::class, 'restore' ),
	);

	/** @return array|object */
	public static function answer( Call $call ) {
		foreach ( self::OPERATIONS as $route => $operation ) {
			if ( self::bind( $call, $route ) ) {
				return null === $call->identity ? $operation( $call ) : self::once( $call, $operation );
			}
		}
		foreach ( Json::decode( Package::read( 'schema/wire-routes.json' ) ) as $tool => $route ) {
			if ( self::bind( $call, preg_replace( '# v./#', ' ', $route ) ) ) {
				return ToolCalls::run( $call, $tool );
			}
		}
		$hint = 'This site runs the respira-tui bridge, which has playbooks, sessions, snapshots and the core content tools.';
		throw new Refusal( 'respira_route_not_supported', "$call->method $call->path is not available here.", 404, $hint );
	}

	public static function status(): array {
		return array( 'implementation' => 'respira-tui-bridge', 'version' => Plugin::VERSION );
	}

	/** The client asks before it outlines a page. The block editor is on every site, and the outline gives each page's own format. */
	public static function builder(): array {
		return array( 'name' => 'gutenberg' );
	}

	private static function bind( Call $call, string $route ): bool {
		list( $method, $path ) = explode( ' ', $route );
		// Where a firewall refuses PUT, the client sends a plain POST.
		if ( $method !== $call->method && ( 'PUT' !== $method || 'POST' !== $call->method ) ) {
			return false;
		}
		$pattern = preg_replace( array( '/\{(\w*_id|id)\}/', '/\{(\w+)\}/' ), array( '(?P<$1>\d+)', '(?P<$1>[^/]+)' ), $path );
		if ( ! preg_match( "#^$pattern$#D", $call->path, $found ) ) {
			return false;
		}
		$named = array_filter( $found, 'is_string', ARRAY_FILTER_USE_KEY );
		$call->bind( $route, array_map( 'rawurldecode', $named ) );
		return true;
	}

	/**
	 * A retry waits for the first attempt, and gets its answer. Runs need none of this: their id runs at most once.
	 *
	 * @return array|object
	 */
	private static function once( Call $call, callable $operation ) {
		$name    = "respira_tui_answer_$call->identity";
		$attempt = static function () use ( $call, $operation, $name ) {
			$answer = get_transient( $name );
			if ( false === $answer ) {
				$answer = Json::encode( $operation( $call ) );
				set_transient( $name, $answer, DAY_IN_SECONDS );
			}
			return Json::decode( $answer );
		};
		// A comparison writes nothing, and its values have no place in a cache.
		return array( Snapshots::class, 'diff' ) === $operation ? $operation( $call ) : SiteLock::with( $attempt );
	}
}
