<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Users;

use RespiraTui\CoreTools\Site\Users;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Schema\Problems;
use RespiraTui\Schema\Schema;
use RespiraTui\Tools\Tool;

/** The tools that write users. */
final class UserWriteTools {
	/** @return Tool[] */
	public static function tools(): array {
		$subject  = array( 'id' => Schema::integer( 'Which user.', Schema::picker( 'user' ) ) );
		$username = Schema::text( 'Their login, which never changes.', array( 'minLength' => 1, 'maxLength' => 60 ) );
		$name     = array( 'maxLength' => 250 ) + Schema::PLAIN;
		$fields   = array(
			'email'        => Schema::text( 'Their email address.', array( 'format' => 'email', 'maxLength' => 100 ) ),
			'role'         => Schema::text( 'Their one role. None that can administer the site.', array( 'examples' => UserRights::roles() ) ),
			'password'     => Schema::text( 'Their password.', array( 'format' => 'password', 'minLength' => 8, 'maxLength' => 1000 ) ),
			'display_name' => Schema::text( 'The name that the site shows.', $name ),
			'first_name'   => Schema::text( 'Their first name.', $name + Schema::ADVANCED ),
			'last_name'    => Schema::text( 'Their last name.', $name + Schema::ADVANCED ),
		);
		$specs    = array(
			array(
				'name'        => 'respira_create_user',
				'label'       => 'Create a user',
				'description' => 'Adds a user, with the site\'s default role and a random password unless those are given. It sends no mail.',
				'capability'  => 'create_users',
				'args'        => Schema::record( compact( 'username' ) + $fields, array( 'username', 'email' ) ),
				'overwrites'  => false,
				'plan'        => array( UserWrite::class, 'plan_create' ),
			),
			array(
				'name'        => 'respira_update_user',
				'label'       => 'Update a user',
				'description' => 'Changes the given fields of a user, and no others. A new password signs them out everywhere.',
				'args'        => Schema::record( $subject + $fields + Writes::overwrite_arg(), array( 'id' ) ),
				'plan'        => array( UserWrite::class, 'plan_update' ),
			),
			array(
				'name'        => 'respira_offboard_user',
				'label'       => 'Offboard a user',
				'description' => 'Takes away a user\'s roles, signs them out everywhere and revokes their application passwords. Their posts stay.',
				'capability'  => 'promote_users',
				'args'        => Schema::record( $subject, array( 'id' ) ),
				'plain'       => false,
				'plan'        => array( UserWrite::class, 'plan_offboard' ),
			),
		);
		$shared   = array( 'group' => 'Users', 'capability' => 'list_users', 'result' => Users::schema(), 'writes_options' => false );
		$aliases  = array( 'user_id' => 'id', 'name' => 'display_name' );
		return Tool::several( $shared + array( 'aliases' => $aliases, 'check' => array( self::class, 'check' ) ), $specs );
	}

	public static function check( array $args, Problems $problems, string $pointer ): void {
		$role = $args['role'] ?? null;
		if ( is_string( $role ) && get_role( $role ) && ! in_array( $role, UserRights::roles(), true ) ) {
			$problems->add( 'role_refused', "$pointer/role", "The role \"$role\" can administer the site, so no tool gives it.", 'Give it in wp-admin.' );
		}
	}
}
