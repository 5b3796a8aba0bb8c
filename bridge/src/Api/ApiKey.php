<?php
declare( strict_types=1 );

namespace RespiraTui\Api;

use WP_Error;
use WP_User;

/**
 * Logs in by `X-Respira-API-Key: login:application-password`, for hosts that strip Authorization or use
 * it for a wall of their own. WordPress checks the password, and the header counts on our routes only.
 */
final class ApiKey {
	/** Call during `rest_api_init`. */
	public static function accept_for( string $namespace ): void {
		$route = $GLOBALS['wp']->query_vars['rest_route'] ?? '';
		if ( is_string( $route ) && 0 === strpos( $route, "/$namespace/" ) && isset( $_SERVER['HTTP_X_RESPIRA_API_KEY'] ) ) {
			// Ahead of anything that asks who is logged in, which would try the web server's Basic Auth password as a user's.
			add_filter( 'rest_authentication_errors', array( self::class, 'log_in' ), PHP_INT_MIN );
		}
	}

	/**
	 * Null on success, so that plugins which restrict the REST API still have their say.
	 *
	 * @param mixed $outcome
	 * @return mixed
	 */
	public static function log_in( $outcome ) {
		if ( $outcome instanceof WP_Error ) {
			return $outcome;
		}
		$pair = explode( ':', wp_unslash( (string) $_SERVER['HTTP_X_RESPIRA_API_KEY'] ), 2 );
		$user = wp_authenticate_application_password( null, $pair[0], $pair[1] ?? '' );
		if ( $user instanceof WP_User ) {
			wp_set_current_user( $user->ID );
			return $outcome;
		}
		return self::why_anonymous();
	}

	/** WordPress itself answers `rest_not_logged_in`, whatever the cause. */
	public static function why_anonymous(): WP_Error {
		$unauthorized = array( 'status' => 401 );
		if ( ! wp_is_application_passwords_available() ) {
			$cause = wp_is_application_passwords_supported() ? 'A plugin has turned them off.' : 'WordPress does not see this request as HTTPS.';
			return new WP_Error( 'respira_passwords_unavailable', $cause, $unauthorized );
		}
		$verdict = $GLOBALS['wp_rest_application_password_status'] ?? null;
		if ( $verdict instanceof WP_Error ) {
			return new WP_Error( $verdict->get_error_code(), $verdict->get_error_message(), $unauthorized );
		}
		if ( isset( $_SERVER['PHP_AUTH_USER'] ) || isset( $_SERVER['HTTP_X_RESPIRA_API_KEY'] ) ) {
			return new WP_Error( 'respira_bad_credentials', 'That is not an application password of this user.', $unauthorized );
		}
		return new WP_Error( 'respira_no_credentials', 'The request came without an application password.', $unauthorized );
	}
}
