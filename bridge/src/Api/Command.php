<?php
declare( strict_types=1 );

namespace RespiraTui\Api;

use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use WP_CLI;

/**
 * Manages, runs and restores playbooks. It acts as --user, or else as the first administrator, and prints JSON.
 *
 * Exits with 1 when something is refused or fails, and with 3 on a restore conflict.
 */
final class Command {
	/**
	 * Lists the playbooks.
	 *
	 * @subcommand list
	 */
	public function list_playbooks(): void {
		self::send( 'GET', '/playbooks' );
	}

	/**
	 * Prints a playbook with its audit data.
	 *
	 * <id>
	 * : The playbook's id.
	 */
	public function get( array $args ): void {
		self::send( 'GET', '/playbooks/' . rawurlencode( $args[0] ) );
	}

	/**
	 * Creates a playbook.
	 *
	 * [<file>]
	 * : Its JSON. Standard input unless given.
	 */
	public function create( array $args ): void {
		self::send( 'POST', '/playbooks', array( 'definition' => self::read_json( $args[0] ?? '-' ) ) );
	}

	/**
	 * Replaces the top-level keys of a playbook that the JSON has.
	 *
	 * <id>
	 * : The playbook's id.
	 *
	 * [<file>]
	 * : The changes as JSON. Standard input unless given.
	 *
	 * [--expected-version=<version>]
	 * : Refuse if the site has another version.
	 */
	public function update( array $args, array $options ): void {
		$expected = isset( $options['expected-version'] ) ? (int) $options['expected-version'] : null;
		$body     = array( 'changes' => self::read_json( $args[1] ?? '-' ), 'expected_version' => $expected );
		self::send( 'PATCH', '/playbooks/' . rawurlencode( $args[0] ), $body );
	}

	/**
	 * Deletes a playbook. What its runs made stays, and so do their sessions.
	 *
	 * <id>
	 * : The playbook's id.
	 */
	public function delete( array $args ): void {
		self::send( 'DELETE', '/playbooks/' . rawurlencode( $args[0] ) );
	}

	/**
	 * Runs a playbook.
	 *
	 * <id>
	 * : The playbook's id.
	 *
	 * [--args=<json>]
	 * : Its inputs, as a JSON object.
	 *
	 * [--preview]
	 * : Only show what would change.
	 *
	 * [--propose]
	 * : Store it for a person to approve, and write nothing.
	 */
	public function run( array $args, array $options ): void {
		$body = array( 'playbook' => $args[0], 'args' => self::decode( (string) ( $options['args'] ?? '{}' ) ) );
		$path = empty( $options['propose'] ) ? '/runs' : '/proposals';
		$run  = self::send( 'POST', empty( $options['preview'] ) ? $path : '/preview', $body );
		if ( isset( $run['error'] ) ) {
			WP_CLI::error( self::printable( $run['error']['message'] ) );
		}
	}

	/**
	 * Lists sessions, newest first.
	 *
	 * [--limit=<count>]
	 * : How many; 50 unless given.
	 */
	public function sessions( array $args, array $options ): void {
		self::send( 'GET', '/sessions', array( 'limit' => (int) ( $options['limit'] ?? 50 ) ) );
	}

	/**
	 * Restores a session: undoes its changes.
	 *
	 * <session>
	 * : The session's id, or the start of it.
	 *
	 * [--force]
	 * : Overwrite what people have changed since.
	 *
	 * [--skip-conflicts]
	 * : Leave the objects that people have changed since.
	 */
	public function restore( array $args, array $options ): void {
		$body = array( 'force' => ! empty( $options['force'] ), 'skip_conflicts' => ! empty( $options['skip-conflicts'] ) );
		do {
			$status = self::send( 'POST', '/sessions/' . rawurlencode( $args[0] ) . '/restore', $body )['status'];
		} while ( 'unfinished' === $status );
		if ( 'conflict' === $status ) {
			WP_CLI::error( 'Nothing was restored: people have changed what the session changed.', 3 );
		}
	}

	/**
	 * Exchanges framed JSON on standard input and output, for respira-tui.
	 */
	public function pipe(): void {
		Pipe::serve();
	}

	/** @return mixed */
	private static function send( string $method, string $path, array $body = array() ) {
		if ( ! is_user_logged_in() ) {
			wp_set_current_user( ActingUser::first_administrator()->ID ?? 0 );
		}
		// WP-CLI takes the HTML filters off for everyone.
		kses_init();
		$reply = Router::handle( new Request( $method, $path, (object) $body, 'wp-cli' ) );
		if ( $reply->status >= 400 ) {
			WP_CLI::error( self::printable( trim( "{$reply->body['message']} {$reply->body['hint']}" ) . " ({$reply->body['code']})" ) );
		}
		if ( ! is_array( $reply->body ) || 'unfinished' !== ( $reply->body['status'] ?? '' ) ) {
			WP_CLI::line( Json::encode( $reply->body, JSON_PRETTY_PRINT ) );
		}
		return $reply->body;
	}

	/** @return mixed */
	private static function read_json( string $file ) {
		if ( '-' !== $file && ! is_file( $file ) ) {
			WP_CLI::error( self::printable( "There is no file $file." ) );
		}
		return self::decode( preg_replace( '/^\xEF\xBB\xBF/', '', (string) file_get_contents( '-' === $file ? 'php://stdin' : $file ) ) );
	}

	/** @return mixed */
	private static function decode( string $text ) {
		try {
			return Json::decode( $text );
		} catch ( Refusal $refusal ) {
			WP_CLI::error( $refusal->getMessage() );
		}
	}

	private static function printable( string $text ): string {
		return (string) preg_replace( '/\p{Cc}/u', ' ', $text );
	}
}
