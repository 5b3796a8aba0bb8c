<?php
declare( strict_types=1 );

namespace RespiraTui\Api;

use RespiraTui\Plugin;
use RespiraTui\Support\Fatal;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use stdClass;
use Throwable;

/** What the REST transport and the pipe share: reading a request, and marking a reply out from other output. */
final class Frame {
	public const MAX_BYTES = 128 * 1024 * 1024;

	public static function is_marker( string $text ): bool {
		return 1 === preg_match( '/^[0-9a-f]{32}$/D', $text );
	}

	public static function wrap( string $marker, string $kind, string $json ): string {
		return "[respira $marker $kind " . strlen( $json ) . "]$json\n";
	}

	/** @param mixed $decoded */
	public static function envelope( $decoded ): stdClass {
		if ( $decoded instanceof stdClass && isset( $decoded->protocol ) && ! in_array( $decoded->protocol, range( 1, Plugin::PROTOCOL ), true ) ) {
			throw new Refusal(
				'respira_protocol_mismatch',
				'The site has version ' . Plugin::VERSION . ' of the bridge, which this client cannot talk to.',
				409,
				Plugin::PROTOCOL < $decoded->protocol ? 'Update it with `respira-tui install`.' : 'Update respira-tui.'
			);
		}
		if ( $decoded instanceof stdClass && is_string( $decoded->method ?? null ) && is_string( $decoded->path ?? null ) ) {
			$decoded->body ??= new stdClass();
			if ( $decoded->body instanceof stdClass ) {
				return $decoded;
			}
		}
		throw new Refusal( 'respira_bad_request', 'A request is an object with a method, a path and an object for its body.' );
	}

	/**
	 * The JSON of the reply that `$answer` gives, or of its failure.
	 *
	 * @param callable(): Reply $answer
	 */
	public static function reply( callable $answer ): string {
		try {
			$json = self::encode( $answer() );
			if ( strlen( $json ) > self::MAX_BYTES - 1024 ) {
				$message = sprintf( 'The request was carried out, but its reply is over the limit of %d MB.', self::MAX_BYTES >> 20 );
				throw new Refusal( 'respira_too_large', $message, 413, 'Ask for less at a time.' );
			}
			return $json;
		} catch ( Throwable $error ) {
			return self::encode( Reply::refusing( Refusal::from( $error ) ) );
		}
	}

	/** Why PHP is exiting with a request unanswered. */
	public static function exit_reason(): string {
		$error = Fatal::error();
		$cause = $error ? "{$error['message']} (" . basename( $error['file'] ) . ":{$error['line']})" : 'a plugin called exit or wp_die.';
		return Json::encode( array( 'message' => $cause ) );
	}

	private static function encode( Reply $reply ): string {
		return Json::encode( array( 'status' => $reply->status, 'body' => $reply->body ) );
	}
}
