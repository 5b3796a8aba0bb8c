<?php
declare( strict_types=1 );

namespace RespiraTui\Support;

use Exception;
use stdClass;
use Throwable;
use WP_Error;

/** A failure with a stable code, and a message that a person or an agent can act on. */
final class Refusal extends Exception {
	public string $name;
	public int $status;
	public string $hint;
	public array $data;

	public function __construct( string $code, string $message, int $status = 400, string $hint = '', array $data = array() ) {
		parent::__construct( $message );
		$this->name   = $code;
		$this->status = $status;
		$this->hint   = $hint;
		$this->data   = $data;
	}

	public static function from( Throwable $error ): self {
		if ( $error instanceof self ) {
			return $error;
		}
		$place = basename( $error->getFile() ) . ':' . $error->getLine();
		return new self( 'respira_php_error', get_class( $error ) . ": {$error->getMessage()} ($place)", 500 );
	}

	public static function forbidden( string $action ): self {
		return new self( 'respira_insufficient_permissions', wp_get_current_user()->user_login . " may not $action.", 403 );
	}

	/** @param mixed ...$objects */
	public static function unless_allowed( string $action, string $capability, ...$objects ): void {
		if ( ! current_user_can( $capability, ...$objects ) ) {
			throw self::forbidden( "$action (that needs $capability)" );
		}
	}

	/**
	 * Passes on what a WordPress function returned, unless it is an error.
	 *
	 * @param mixed $outcome
	 * @return mixed
	 */
	public static function unless_error( $outcome ) {
		if ( $outcome instanceof WP_Error ) {
			throw new self( (string) $outcome->get_error_code(), Html::to_text( $outcome->get_error_message() ) );
		}
		return $outcome;
	}

	/** For transports that can report a failed run only as an error. */
	public static function unless_succeeded( array $run ): void {
		$error = $run['error'] ?? null;
		if ( $error ) {
			$data = array( 'session_id' => $run['session_id'] ?? null ) + (array) $error['data'];
			throw new self( $error['code'], $error['message'], 'respira_insufficient_permissions' === $error['code'] ? 403 : 400, $error['hint'], $data );
		}
	}

	/** @return array{code: string, message: string, hint: string, data: stdClass} */
	public function body(): array {
		return array( 'code' => $this->name, 'message' => $this->getMessage(), 'hint' => $this->hint, 'data' => (object) $this->data );
	}

	public function to_wp_error(): WP_Error {
		return new WP_Error( $this->name, $this->getMessage(), array( 'status' => $this->status, 'hint' => $this->hint ) + $this->data );
	}
}
