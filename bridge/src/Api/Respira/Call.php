<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Respira;

use RespiraTui\Api\Request;
use RespiraTui\Api\Router;
use RespiraTui\Support\Json;
use RespiraTui\Support\Limits;
use RespiraTui\Support\Refusal;
use stdClass;
use WP_REST_Request;

/** One request from Respira's client, with its arguments gathered from wherever it put them. */
final class Call {
	private const TRANSPORT = array( 'rest_route', '_method', '_wpnonce', '_locale', 'site_id' );

	public string $method;
	/** Without the namespace: both versions have the same routes. */
	public string $path;
	public array $args;
	/** The same for every retry of one write; null without an Idempotency-Key. */
	public ?string $identity = null;
	/** The name that the client gives for its agent. */
	public ?string $agent;

	private ?string $key;

	public function __construct( WP_REST_Request $request ) {
		$original     = strtoupper( (string) $request->get_header( 'X-Respira-Original-Method' ) );
		$is_fallback  = 'POST' === $request->get_method() && in_array( $original, array( 'PUT', 'DELETE' ), true );
		$this->method = $is_fallback ? $original : $request->get_method();
		$this->path   = (string) substr( untrailingslashit( $request->get_route() ), strlen( '/respira/v1/' ) );
		$this->agent  = $request->get_header( 'X-Respira-Agent-Client' );
		$this->key    = 'GET' === $this->method ? null : $request->get_header( 'Idempotency-Key' );
		if ( null !== $this->key && ! preg_match( '/^[A-Za-z0-9._:-]{8,128}$/D', $this->key ) ) {
			throw new Refusal( 'respira_invalid_idempotency_key', 'An Idempotency-Key is 8 to 128 letters, digits and the marks . _ : -' );
		}
		$given      = self::body( $request ) + (array) Json::from_php( $request->get_query_params() );
		$this->args = array_diff_key( $given, array_flip( self::TRANSPORT ) );
	}

	/** A key that comes back with other arguments names another call, so nobody gets a stranger's or a stale answer. */
	public function bind( string $operation, array $path_args ): void {
		$this->args = $path_args + $this->args;
		if ( null !== $this->key ) {
			$facts          = array( get_current_user_id(), $this->key, $operation, $this->args );
			$this->identity = substr( hash( 'sha256', Json::encode( $facts ) ), 0, 24 );
		}
	}

	/** For reading arguments with their types checked. */
	public function typed(): Request {
		return new Request( $this->method, $this->path, (object) $this->args, 'wire' );
	}

	/** @return mixed The answer of one of the bridge's own operations. */
	public function ask( string $method, string $path, array $body = array() ) {
		return Router::dispatch( new Request( $method, $path, (object) $body, 'wire' ) );
	}

	private static function body( WP_REST_Request $request ): array {
		if ( $request->get_file_params() || $request->get_body_params() ) {
			return array_map( array( self::class, 'upload' ), $request->get_file_params() )
				+ (array) Json::from_php( $request->get_body_params() )
				+ array_filter( array( 'filename' => $request->get_file_params()['file']['name'] ?? null ) );
		}
		// Not WordPress's reading of the body, which turns {} into [].
		$text = trim( (string) $request->get_body() );
		$body = Json::decode( '' === $text ? '{}' : $text );
		if ( null !== $body && ! $body instanceof stdClass ) {
			throw new Refusal( 'respira_invalid_request', 'The body must be a JSON object.' );
		}
		return (array) $body;
	}

	private static function upload( array $file ): string {
		if ( UPLOAD_ERR_OK !== $file['error'] ) {
			$limit = ini_get( 'upload_max_filesize' );
			throw new Refusal( 'respira_invalid_file', 'The file did not arrive whole.', 400, "Send one file, of at most $limit." );
		}
		Limits::enforce( 'input_bytes', (int) ( $file['size'] * 4 / 3 ), 'The file, in base64,' );
		return base64_encode( (string) file_get_contents( $file['tmp_name'] ) );
	}
}
