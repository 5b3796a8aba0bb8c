<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Storage\Db;
use RespiraTui\Storage\SiteLock;
use RespiraTui\Storage\Tables;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\RequestState;
use WP_User;

/** The users whose writes must be approved by someone else. No page view loads the option, and no step may write it. */
final class ReviewRule {
	private const OPTION = 'respira_tui_review';

	/** @var ?int[] */
	private ?array $ids = null;

	/** @return int[] From the database, since a cache that lags would let a write through. */
	public static function user_ids(): array {
		$sql = "SELECT option_value FROM {$GLOBALS['wpdb']->options} WHERE option_name = '" . self::OPTION . "'";
		return RequestState::of( self::class )->ids ??= array_values( array_filter( wp_parse_id_list( (string) Db::value( $sql ) ) ) );
	}

	public static function applies(): bool {
		return in_array( get_current_user_id(), self::user_ids(), true );
	}

	public static function refuse_if_applies( string $action ): void {
		if ( self::applies() ) {
			$message = 'This site reviews the work of ' . wp_get_current_user()->user_login . ", who therefore may not $action.";
			throw new Refusal( 'respira_review_required', $message, 403, 'Ask someone who is not under review, or propose the change with `run` or `call`.' );
		}
	}

	/** The caller checks the right to do so. */
	public static function set( WP_User $user, bool $required ): void {
		// This leaves at least one administrator who can approve, and lift the rule.
		if ( $required && get_current_user_id() === $user->ID ) {
			$hint = 'Give the agent a user of its own, or let another administrator set the rule.';
			throw new Refusal( 'respira_review_of_self', 'You could never lift this rule for yourself, so you cannot set it.', 400, $hint );
		}
		// From schema 3 on, a bridge that knows no such rule does not write.
		Tables::prepare_for_writing();
		SiteLock::with(
			static function () use ( $user, $required ): void {
				RequestState::drop( self::class );
				$ids = array_merge( array_diff( self::user_ids(), array( $user->ID ) ), $required ? array( $user->ID ) : array() );
				$row = array( 'option_name' => self::OPTION, 'option_value' => implode( ',', $ids ), 'autoload' => 'no' );
				Db::insert( $GLOBALS['wpdb']->options, array( $row ), 'REPLACE' );
				RequestState::drop( self::class );
			}
		);
	}
}
