<?php
declare( strict_types=1 );

namespace RespiraTui\Api;

use RespiraTui\Support\Refusal;
use WP_User;

/** Who a command-line process acts as. Without a user, WordPress silently skips terms and lets all HTML in. */
final class ActingUser {
	/** The first administrator, as last found. The search reads every user's roles, which is slow on a shop. */
	public static int $administrator = 0;

	/**
	 * Takes on the user with the rights that they have now, not those from when the process started.
	 *
	 * @param string $name A login, an email address or an id. Empty for `$default_id`, or else the first administrator.
	 */
	public static function become( string $name, int $default_id = 0 ): void {
		wp_roles()->for_site( get_current_blog_id() );
		// Setting the user who is already set does nothing.
		wp_set_current_user( 0 );
		wp_set_current_user( self::find( '' === $name && $default_id ? (string) $default_id : $name )->ID );
	}

	private static function find( string $name ): WP_User {
		$user = '' === $name ? self::first_administrator() : self::named( $name );
		if ( ! $user ) {
			$message = '' === $name ? 'This site has no administrator to act as.' : "This site has no user \"$name\".";
			throw new Refusal( 'respira_unknown_user', $message, 401, 'Name one with --user. `wp user list` shows them.' );
		}
		return $user;
	}

	public static function named( string $name ): ?WP_User {
		$by_id = preg_match( '/^\d+$/D', $name ) ? get_user_by( 'id', (int) $name ) : null;
		return get_user_by( 'login', $name ) ?: get_user_by( 'email', $name ) ?: $by_id ?: null;
	}

	public static function first_administrator(): ?WP_User {
		$user = self::$administrator ? get_user_by( 'id', self::$administrator ) : false;
		if ( ! $user || ! in_array( 'administrator', $user->roles, true ) ) {
			$ids = get_users( array( 'role' => 'administrator', 'orderby' => 'ID', 'number' => 1, 'fields' => 'ID', 'count_total' => false ) );

			self::$administrator = (int) current( $ids );
			$user                = $ids ? get_user_by( 'id', self::$administrator ) : false;
		}
		return $user ?: ( is_multisite() ? self::named( (string) current( get_super_admins() ) ) : null );
	}
}
