<?php
declare( strict_types=1 );

namespace RespiraTui\Api;

use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use stdClass;

/** What every connection carries. */
final class Request {
	public string $method;
	public string $path;
	public stdClass $body;
	/** rest, ssh, local, wp-cli, ability or wire. Requests, replies and the log call it `door`. */
	public string $transport;
	/** @var ?callable(array): void Streams an event, where the connection can. */
	public $emit;

	public function __construct( string $method, string $path, stdClass $body, string $transport, ?callable $emit = null ) {
		$this->method    = $method;
		$this->path      = $path;
		$this->body      = $body;
		$this->transport = $transport;
		$this->emit      = $emit;
	}

	/** @return mixed Null where it was left out. */
	public function optional( string $name, string $type ) {
		$value = $this->body->$name ?? null;
		if ( null !== $value && Json::type( $value ) !== $type ) {
			throw new Refusal( 'respira_invalid_request', "\"$name\" must be of the type $type, not " . Json::type( $value ) . '.' );
		}
		return $value;
	}

	/** @return mixed */
	public function required( string $name, string $type ) {
		if ( ! isset( $this->body->$name ) ) {
			throw new Refusal( 'respira_invalid_request', "\"$name\" is required." );
		}
		return $this->optional( $name, $type );
	}

	/** @param string $type Of each entry. */
	public function list( string $name, string $type ): array {
		$entries = $this->optional( $name, 'array' ) ?? array();
		if ( array_diff( array_map( array( Json::class, 'type' ), $entries ), array( $type ) ) ) {
			throw new Refusal( 'respira_invalid_request', "Each entry of \"$name\" must be of the type $type." );
		}
		return $entries;
	}

	public function flag( string $name ): bool {
		return (bool) $this->optional( $name, 'boolean' );
	}

	public function count( string $name, int $default, int $most = PHP_INT_MAX ): int {
		return min( $most, max( 0, $this->optional( $name, 'integer' ) ?? $default ) );
	}

	public function args(): stdClass {
		if ( isset( $this->body->input ) ) {
			$hint = 'Templates read them as {{input.name}}, but the call sends "args".';
			throw new Refusal( 'respira_use_args', 'The values go in "args", not "input".', 400, $hint );
		}
		return $this->optional( 'args', 'object' ) ?? new stdClass();
	}

	/** @return array{door: string, client: string} */
	public function origin(): array {
		return array( 'door' => $this->transport, 'client' => substr( sanitize_key( $this->optional( 'client', 'string' ) ?? '' ), 0, 40 ) );
	}
}
