<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Respira;

use RespiraTui\Api\ApiKey;
use RespiraTui\Plugin;
use RespiraTui\Support\Refusal;
use Throwable;
use WP_HTTP_Response;
use WP_REST_Request;
use WP_REST_Response;
use WP_REST_Server;

/** Respira's own REST namespaces, for its npm client. Where the vendor's plugin has them, we stay out altogether. */
final class RespiraApi {
	private const NAMESPACES = array( 'respira/v1', 'respira/v2' );

	public static function register( WP_REST_Server $server ): void {
		if ( preg_grep( '#^respira/#', $server->get_namespaces() ) ) {
			return;
		}
		$endpoint = array(
			'methods'             => WP_REST_Server::ALLMETHODS,
			'callback'            => array( self::class, 'answer' ),
			'permission_callback' => static fn() => is_user_logged_in() ? true : ApiKey::why_anonymous(),
		);
		foreach ( self::NAMESPACES as $namespace ) {
			ApiKey::accept_for( $namespace );
			register_rest_route( $namespace, '/.+', $endpoint );
		}
		add_filter( 'rest_post_dispatch', array( self::class, 'add_headers' ), 10, 3 );
	}

	public static function answer( WP_REST_Request $request ): WP_REST_Response {
		// A gateway that gives up must not stop a write halfway.
		ignore_user_abort( true );
		try {
			Refusal::unless_allowed( 'use playbooks', 'edit_posts' );
			$call = new Call( $request );
			return new WP_REST_Response( (array) Routes::answer( $call ) + array( 'success' => true ) );
		} catch ( Throwable $error ) {
			return self::refuse( Refusal::from( $error ) );
		}
	}

	/**
	 * On errors too: the client sends a write again unless its answer has the call's id.
	 *
	 * @param mixed $response
	 * @param mixed $server
	 * @param mixed $request Plugins apply this filter too, not always with core's arguments.
	 * @return mixed
	 */
	public static function add_headers( $response, $server = null, $request = null ) {
		$route = $request instanceof WP_REST_Request ? (string) $request->get_route() : '';
		if ( ! $response instanceof WP_HTTP_Response || ! preg_match( '#^/respira/v[12]/#i', $route ) ) {
			return $response;
		}
		$response->header( 'X-Respira-Plugin-Version', Plugin::VERSION );
		$response->header( 'X-Respira-Idempotency-Supported', '1' );
		// Page caches take a request without a cookie or Authorization for a visitor's.
		$response->header( 'Cache-Control', 'no-store, private' );
		$response->header( 'X-LiteSpeed-Cache-Control', 'no-cache' );
		if ( 'GET' !== $request->get_method() ) {
			$response->header( 'X-Respira-Call-Id', wp_generate_uuid4() );
		}
		return $response;
	}

	private static function refuse( Refusal $refusal ): WP_REST_Response {
		$body = array(
			'code'    => $refusal->name,
			// Of a 403, the client passes on only the message.
			'message' => 403 === $refusal->status ? trim( "{$refusal->getMessage()} $refusal->hint" ) : $refusal->getMessage(),
			'data'    => array( 'status' => $refusal->status, 'hint' => $refusal->hint ) + $refusal->data,
		);
		return new WP_REST_Response( $body, $refusal->status );
	}
}
