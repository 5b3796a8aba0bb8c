<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Users;

use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use WP_User;

/** What a step may do to users: no more than the acting user may in wp-admin, and nothing that gives anyone an administrator's access. */
final class UserRights {
	/** Any of these leads to all the others, whatever the role is called. */
	private const ADMINISTERING = array(
		'manage_options',
		'promote_users',
		'create_users',
		'edit_users',
		'edit_files',
		'activate_plugins',
		'install_plugins',
		'edit_plugins',
		'install_themes',
		'edit_themes',
	);

	/** @return string[] The roles that a step can give. */
	public static function roles(): array {
		$is_plain = static fn( array $role ): bool => ! self::administers( $role['capabilities'] );
		return array_map( 'strval', array_keys( array_filter( wp_roles()->roles, $is_plain ) ) );
	}

	public static function require_role( string $name ): void {
		$role = get_role( $name );
		if ( ! $role ) {
			throw new Refusal( 'respira_invalid_args', "There is no role \"$name\".", 400, Suggest::hint( $name, self::roles() ) );
		}
		if ( self::administers( $role->capabilities ) ) {
			throw new Refusal( 'respira_role_refused', "The role \"$name\" can administer the site, so no tool gives it.", 400, 'Give it in wp-admin.' );
		}
		$is_editable = isset( apply_filters( 'editable_roles', wp_roles()->roles )[ $name ] );
		if ( ! $is_editable || self::exceeds_own( $role->capabilities ) ) {
			throw Refusal::forbidden( "give the role \"$name\"" );
		}
	}

	public static function require_edit( WP_User $user ): void {
		Refusal::unless_allowed( "edit user $user->ID", 'edit_user', $user->ID );
		if ( self::exceeds_own( $user->allcaps ) ) {
			throw Refusal::forbidden( "edit user $user->ID, who may do more than they may" );
		}
	}

	/** For a change of role, and for offboarding. */
	public static function require_demote( WP_User $user ): void {
		if ( get_current_user_id() === $user->ID ) {
			throw new Refusal( 'respira_role_refused', 'That is the user whom you act as, who would be locked out.' );
		}
		if ( is_multisite() && is_super_admin( $user->ID ) ) {
			throw new Refusal( 'respira_role_refused', "User $user->ID is a super admin, whom no role limits.", 400, 'Change that in the network admin.' );
		}
		Refusal::unless_allowed( "change the role of user $user->ID", 'promote_user', $user->ID );
		if ( self::exceeds_own( $user->allcaps ) ) {
			throw Refusal::forbidden( "change the role of user $user->ID, who may do more than they may" );
		}
	}

	/** Whoever sets an account's password or email address can sign in to it. */
	public static function require_credentials( WP_User $user ): void {
		if ( self::administers( $user->allcaps ) || is_super_admin( $user->ID ) ) {
			$message = "User $user->ID can administer the site, so no tool changes their password or email address.";
			throw new Refusal( 'respira_role_refused', $message, 400, 'Change it in wp-admin.' );
		}
	}

	private static function administers( array $capabilities ): bool {
		return (bool) array_intersect( array_keys( array_filter( $capabilities ) ), self::ADMINISTERING );
	}

	/** An administrator is above every role, even one with a plugin's capabilities that they lack. */
	private static function exceeds_own( array $capabilities ): bool {
		$lacking = array_diff_key( array_filter( $capabilities ), array_filter( wp_get_current_user()->allcaps ), wp_roles()->roles );
		return ! current_user_can( 'manage_options' ) && preg_grep( '/^level_\d+$/D', array_keys( $lacking ), PREG_GREP_INVERT );
	}
}
