<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Site;

use RespiraTui\CoreTools\Paging;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Tool;
use stdClass;
use WP_User;
use WP_User_Query;

/** Finds users, and gives them as results. */
final class Users {
	/** @return Tool[] */
	public static function tools(): array {
		$user  = self::schema();
		$role  = Schema::text( 'Only those with this role.', array( 'enum' => array_keys( wp_roles()->get_names() ) ) );
		$specs = array(
			array(
				'name'        => 'respira_list_users',
				'label'       => 'List users',
				'description' => 'Finds the site\'s users, by login.',
				'args'        => Schema::record( compact( 'role' ) + Paging::args() ),
				'result'      => Paging::schema( 'users', $user ),
				'read'        => array( self::class, 'list' ),
			),
			array(
				'name'        => 'respira_get_user',
				'label'       => 'Read a user',
				'description' => 'Gives one user.',
				'args'        => Schema::record( array( 'id' => Schema::integer( 'Which user.', Schema::picker( 'user' ) ) ), array( 'id' ) ),
				'aliases'     => array( 'user_id' => 'id' ),
				'result'      => $user,
				'read'        => static fn( array $args ): array => self::result( self::get( $args['id'] ) ),
			),
		);
		return Tool::several( array( 'group' => 'Users', 'capability' => 'list_users' ), $specs );
	}

	/** @param int|string $reference An id or a login. */
	public static function find( $reference ): ?WP_User {
		$user = is_string( $reference ) ? get_user_by( 'login', $reference ) : false;
		if ( ! $user && ctype_digit( (string) $reference ) ) {
			$user = get_user_by( 'id', $reference );
		}
		return $user && ( is_user_member_of_blog( $user->ID ) || get_current_user_id() === $user->ID ) ? $user : null;
	}

	/** @param int|string $reference */
	public static function get( $reference ): WP_User {
		$user = self::find( $reference );
		if ( ! $user ) {
			throw new Refusal( 'respira_user_not_found', "There is no user \"$reference\".", 404 );
		}
		return $user;
	}

	public static function list( array $args ): array {
		$paging = new Paging( $args );
		$search = trim( $args['search'] ?? '' );
		$query  = new WP_User_Query(
			array(
				'role'           => $args['role'] ?? '',
				'search'         => '' === $search ? '' : "*$search*",
				'search_columns' => array( 'user_login', 'user_email', 'display_name' ),
				'number'         => $paging->size,
				'offset'         => $paging->offset,
			)
		);
		return $paging->result( 'users', array_map( array( self::class, 'result' ), $query->get_results() ), (int) $query->get_total() );
	}

	public static function schema(): stdClass {
		return Schema::record(
			array(
				'id'         => Schema::integer( 'Their id.' ),
				'username'   => Schema::text( 'Their login.' ),
				'name'       => Schema::text( 'The name that the site shows.' ),
				'email'      => Schema::text( 'Their email address.' ),
				'role'       => Schema::text( 'Their first role.' ),
				'roles'      => Schema::list( Schema::text(), 'All their roles.' ),
				'registered' => Schema::text( 'When they joined, in the site\'s time.' ),
			)
		);
	}

	public static function result( WP_User $user ): array {
		$roles = array_values( $user->roles );
		return array(
			'id'         => $user->ID,
			'username'   => $user->user_login,
			'name'       => Html::to_text( $user->display_name ),
			'email'      => $user->user_email,
			'role'       => $roles[0] ?? '',
			'roles'      => $roles,
			'registered' => get_date_from_gmt( $user->user_registered, 'Y-m-d\TH:i:s' ),
		);
	}
}
