<?php
declare( strict_types=1 );

namespace RespiraTui\Api;

use RespiraTui\Runs\ShutdownWrites;
use RespiraTui\Support\Json;
use stdClass;
use WP_Error;
use WP_REST_Request;

/** The one REST route. It is POST only, since firewalls refuse other methods and caches replay GET. */
final class RestTransport {
	private const NAMESPACE = 'respira-tui/v1';

	public static function register(): void {
		ApiKey::accept_for( self::NAMESPACE );
		register_rest_route(
			self::NAMESPACE,
			'/call',
			array(
				'methods'             => 'POST',
				'callback'            => array( self::class, 'answer' ),
				'permission_callback' => static fn() => is_user_logged_in() ? true : ApiKey::why_anonymous(),
			)
		);
	}

	/** @return WP_Error|stdClass */
	public static function answer( WP_REST_Request $request ) {
		$query  = $request->get_query_params();
		$marker = $query['call'] ?? '';
		if ( ! is_string( $marker ) || ! Frame::is_marker( $marker ) ) {
			return new WP_Error( 'respira_bad_request', '`call` must be 32 hexadecimal digits.', array( 'status' => 400 ) );
		}
		// The client is only finding out whether a firewall lets this body through.
		if ( isset( $query['rehearsal'] ) ) {
			return new stdClass();
		}

		// A gateway that gives up must not stop a write halfway.
		ignore_user_abort( true );
		// The allowance that wp-admin has for the same work.
		wp_raise_memory_limit( 'admin' );
		$reply = null;
		ShutdownWrites::last(
			static function () use ( &$reply, $marker ): void {
				if ( null === $reply ) {
					echo Frame::wrap( $marker, 'died', Frame::exit_reason() );
				}
			}
		);
		$reply = Frame::reply( static fn() => self::handle( $request->get_body() ) );
		add_filter( 'rest_pre_serve_request', static fn() => self::send( Frame::wrap( $marker, 'reply', $reply ) ), PHP_INT_MAX );
		return new stdClass();
	}

	private static function handle( string $text ): Reply {
		// Not WordPress's reading of the body, which turns {} into [].
		$decoded = Json::decode( $text );
		if ( is_string( $decoded->encoded ?? null ) ) {
			$decoded = Json::decode( (string) base64_decode( $decoded->encoded, true ) );
		}
		$envelope = Frame::envelope( $decoded );
		Address::confirm( $envelope->address ?? null );
		return Router::handle( new Request( $envelope->method, $envelope->path, $envelope->body, 'rest', null ) );
	}

	/** Always with status 200: hosts put their own pages in the place of errors. */
	private static function send( string $frame ): bool {
		// Plugins that rewrite a page's links or spaces do so in an output buffer.
		while ( ob_get_level() && ob_get_status()['flags'] & PHP_OUTPUT_HANDLER_REMOVABLE && 'zlib output compression' !== ob_get_status()['name'] ) {
			ob_end_clean();
		}
		// WordPress 6.1 still has headers to send.
		ob_start();
		echo $frame;
		return true;
	}
}
