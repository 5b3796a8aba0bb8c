<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Users;

use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Site\Users;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\ObjectId;
use RespiraTui\Runs\FinalWrites;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use WP_Application_Passwords;
use WP_Session_Tokens;
use WP_User;

/** Creates, updates or offboards one user. */
final class UserWrite {
	private const NAMES   = array( 'display_name', 'first_name', 'last_name' );
	private const COLUMNS = array( 'username' => 'user_login', 'email' => 'user_email', 'password' => 'user_pass' );

	public static function plan_create( array $args, StepContext $context ): Plan {
		$given = self::given( $args, 0 ) + array( 'role' => (string) get_option( 'default_role' ) );
		UserRights::require_role( $given['role'] );
		self::check_username( $given['username'], $given['email'] );
		if ( ! isset( $given['password'] ) ) {
			$context->note( 'No mail is sent. They choose a password through "Lost your password?" on the login page.' );
		}
		$change = Changes::created( 'user', Labels::named( 'New user', $given['username'] ), Plan::pairs( array(), $given ) );
		$write  = static fn(): array => self::saved( wp_insert_user( self::data( $given + array( 'password' => wp_generate_password( 32 ) ) ) ) );
		return Plan::of_one( $change, $write, array(), Writes::pick( $given, array( 'username', 'email', 'role' ) ) );
	}

	public static function plan_update( array $args, StepContext $context ): Plan {
		$user = self::fresh( $args['id'] );
		$old  = array( 'email' => $user->user_email, 'role' => implode( ', ', $user->roles ) );
		foreach ( self::NAMES as $name ) {
			$old[ $name ] = Html::to_text( (string) $user->$name );
		}
		$given = self::given( $args, $user->ID );
		// The role that a read gives is their first, and writing it back must not drop the others.
		$given = array_diff_assoc( $given, $old, array( 'role' => Users::result( $user )['role'] ) );
		if ( isset( $given['role'] ) ) {
			UserRights::require_role( $given['role'] );
			UserRights::require_demote( $user );
		}
		if ( array_diff_key( $given, array( 'role' => true ) ) ) {
			UserRights::require_edit( $user );
		}
		if ( isset( $given['password'] ) || isset( $given['email'] ) ) {
			UserRights::require_credentials( $user );
		}
		// Without the user's id, since WordPress would then save a hash of the newest kind.
		if ( isset( $given['password'] ) && wp_check_password( wp_slash( $given['password'] ), $user->user_pass ) ) {
			unset( $given['password'] );
		}
		if ( isset( $given['password'] ) || isset( $given['email'] ) ) {
			$context->note( 'WordPress tells them of the change by mail.' );
		}
		$write = static function () use ( $user, $given ): array {
			if ( isset( $given['password'] ) ) {
				self::sign_out( $user, false );
			}
			return self::saved( wp_update_user( array( 'ID' => $user->ID ) + self::data( $given ) ) );
		};
		$known = Writes::renamed( Writes::pick( $given, array( 'email', 'role', 'display_name' ) ), array( 'display_name' => 'name' ) );
		$known = $known + ( isset( $given['role'] ) ? array( 'roles' => array( $given['role'] ) ) : array() ) + Users::result( $user );
		return Plan::of_one( Changes::updated( ObjectId::of( 'user', $user->ID ), Plan::pairs( $old, $given ) ), $write, Users::result( $user ), $known );
	}

	public static function plan_offboard( array $args, StepContext $context ): Plan {
		$user = self::fresh( $args['id'] );
		UserRights::require_demote( $user );
		UserRights::require_edit( $user );
		$sessions  = count( WP_Session_Tokens::get_instance( $user->ID )->get_all() );
		$passwords = count( WP_Application_Passwords::get_user_application_passwords( $user->ID ) );
		$fields    = array(
			'role'                   => array( implode( ', ', array_keys( $user->caps ) ), '' ),
			'signed-in devices'      => array( $sessions, 0 ),
			'connected applications' => array( $passwords, 0 ),
		);
		if ( $sessions || $passwords ) {
			$context->note( 'A restore gives the role back. It does not sign them in again, or bring back their application passwords.' );
		}
		$write = static function () use ( $user ): array {
			$user->set_role( '' );
			array_map( array( $user, 'remove_cap' ), array_keys( $user->caps ) );
			self::sign_out( $user, true );
			return self::saved( $user->ID );
		};
		$known = array( 'role' => '', 'roles' => array() ) + Users::result( $user );
		return Plan::of_one( Changes::updated( ObjectId::of( 'user', $user->ID ), $fields ), $write, Users::result( $user ), $known );
	}

	/** Outside the journal: a restore must not make a stolen cookie or a revoked password work again, and the log has no need of their hashes. */
	private static function sign_out( WP_User $user, bool $with_applications ): void {
		$sessions = WP_Session_Tokens::get_instance( $user->ID );
		if ( $sessions->get_all() ) {
			FinalWrites::add( "User $user->ID was signed out everywhere.", array( $sessions, 'destroy_all' ) );
		}
		if ( $with_applications && WP_Application_Passwords::get_user_application_passwords( $user->ID ) ) {
			$revoke = static fn() => Writes::saved( WP_Application_Passwords::delete_all_application_passwords( $user->ID ) );
			FinalWrites::add( "The application passwords of user $user->ID were revoked.", $revoke );
		}
	}

	private static function fresh( int $id ): WP_User {
		wp_cache_delete( $id, 'users' );
		wp_cache_delete( $id, 'user_meta' );
		return Users::get( $id );
	}

	/** WordPress trims a password as it hashes it. */
	private static function given( array $args, int $id ): array {
		$given = array_map( 'trim', Writes::pick( $args, array( 'role', ...array_keys( self::COLUMNS ), ...self::NAMES ) ) );
		if ( '' === ( $given['password'] ?? null ) || '' === ( $given['display_name'] ?? null ) ) {
			throw new Refusal( 'respira_invalid_args', 'Neither "password" nor "display_name" can be blank.' );
		}
		if ( isset( $given['email'] ) && sanitize_email( $given['email'] ) !== $given['email'] ) {
			throw new Refusal( 'respira_invalid_args', "WordPress does not take \"{$given['email']}\" as an email address." );
		}
		$owner = isset( $given['email'] ) ? email_exists( $given['email'] ) : false;
		if ( $owner && $owner !== $id ) {
			throw new Refusal( 'respira_user_exists', "User $owner already has the email address {$given['email']}.", 409 );
		}
		return $given;
	}

	private static function check_username( string $name, string $email ): void {
		if ( ! validate_username( $name ) || sanitize_user( $name, true ) !== $name ) {
			throw new Refusal( 'respira_invalid_args', "\"$name\" cannot be a username.", 400, 'Use unaccented letters, digits, spaces and _ . - @' );
		}
		if ( username_exists( $name ) ) {
			throw new Refusal( 'respira_user_exists', "There is already a user \"$name\".", 409 );
		}
		$errors = is_multisite() ? wpmu_validate_user_signup( $name, $email )['errors'] : null;
		Refusal::unless_error( $errors && $errors->has_errors() ? $errors : null );
	}

	/** The login form compares a password with its slashes, as wp-admin saves it. */
	private static function data( array $given ): array {
		$names = array_map( array( Html::class, 'escape_name' ), Writes::pick( $given, self::NAMES ) );
		return wp_slash( Writes::renamed( $names + $given, self::COLUMNS ) );
	}

	/** @param int|\WP_Error $outcome */
	private static function saved( $outcome ): array {
		return Users::result( self::fresh( Writes::saved( $outcome ) ) );
	}
}
