<?php
declare( strict_types=1 );

namespace RespiraTui\Proposals;

use RespiraTui\Sessions\SessionStore;
use RespiraTui\Storage\Db;
use RespiraTui\Storage\Tables;
use RespiraTui\Support\Json;
use RespiraTui\Support\Limits;
use RespiraTui\Support\Refusal;

/** Adds and finds proposals, and lets old ones expire. */
final class ProposalStore {
	private const DAYS = 7;

	public static function new_expiry(): int {
		$days = defined( 'RESPIRA_TUI_PROPOSAL_DAYS' ) ? RESPIRA_TUI_PROPOSAL_DAYS : self::DAYS;
		return time() + max( 1, (int) $days ) * DAY_IN_SECONDS;
	}

	public static function new_stamp(): int {
		return (int) ( microtime( true ) * 1e6 );
	}

	/** An agent in a loop must not fill the database. */
	public static function require_room(): void {
		$waiting = Db::value( 'SELECT COUNT(*) FROM ' . Tables::name( 'proposals' ) . ' WHERE ' . self::waiting() . ' AND user_id = ' . get_current_user_id() );
		Limits::enforce( 'proposals', (int) $waiting + 1, 'The number of one user\'s waiting proposals' );
	}

	public static function add( string $id, int $expires_at, array $facts ): Proposal {
		$row = array( 'id' => $id, 'status' => 'waiting', 'user_id' => get_current_user_id(), 'expires_at' => $expires_at )
			+ array( 'stamp' => self::new_stamp(), 'facts' => Json::encode( $facts ) );
		Db::insert( Tables::name( 'proposals' ), array( $row ) );
		return new Proposal( $row );
	}

	public static function find( string $id ): ?Proposal {
		return SessionStore::is_id( $id ) ? ( self::select( "id = '$id'" )[0] ?? null ) : null;
	}

	/** By its id, or by a start of it that no other shares. */
	public static function get( string $id ): Proposal {
		$found = preg_match( '/^[a-z0-9-]{4,64}$/D', $id ) ? self::select( "id LIKE '$id%' ORDER BY id LIMIT 2" ) : array();
		if ( ! $found ) {
			throw new Refusal( 'respira_proposal_not_found', "There is no proposal \"$id\".", 404 );
		}
		if ( isset( $found[1] ) && $found[0]->id !== $id ) {
			throw new Refusal( 'respira_proposal_ambiguous', "Several proposals begin with \"$id\".", 400, 'Give more of the id.' );
		}
		return $found[0];
	}

	/** @return Proposal[] Those that the current user may read: the waiting ones, oldest first, or all, newest first. */
	public static function page( bool $all, int $limit ): array {
		$where  = $all ? '1 = 1' : self::waiting();
		$where .= current_user_can( 'edit_others_posts' ) ? '' : ' AND user_id = ' . get_current_user_id();
		$found  = self::select( "$where ORDER BY number " . ( $all ? 'DESC' : 'ASC' ) . " LIMIT $limit" );
		return array_values( array_filter( $found, static fn( Proposal $proposal ): bool => $proposal->is_readable() ) );
	}

	/** Changes when a proposal arrives, is decided or expires. Empty while there are none. */
	public static function stamp(): string {
		$table = Tables::name( 'proposals' );
		$sql   = "SELECT (SELECT MAX(stamp) FROM $table) AS stamp, (SELECT COUNT(*) FROM $table WHERE " . self::waiting() . ') AS waiting';
		$row   = Tables::exist( 'proposals' ) ? Db::rows( $sql )[0] : array();
		return empty( $row['stamp'] ) ? '' : implode( ' ', $row );
	}

	/** An expired proposal loses its inputs, and later goes as sessions do. A few at a time. Needs the lock. */
	public static function expire(): void {
		foreach ( self::select( "status = 'waiting' AND expires_at <= " . time() . ' LIMIT 20' ) as $proposal ) {
			ProposalParts::drop_request( $proposal );
			$proposal->save( 'expired', array() );
		}
		$days = SessionStore::retention_days();
		$old  = $days ? self::select( "status <> 'waiting' AND expires_at < " . ( time() - $days * DAY_IN_SECONDS ) . ' LIMIT 20' ) : array();
		if ( $old ) {
			$ids = Db::list( array_column( $old, 'id' ) );
			Db::run( 'DELETE FROM ' . Tables::name( 'proposal_parts' ) . " WHERE proposal IN $ids" );
			Db::run( 'DELETE FROM ' . Tables::name( 'proposals' ) . " WHERE id IN $ids" );
		}
	}

	private static function waiting(): string {
		return "status = 'waiting' AND expires_at > " . time();
	}

	/** @return Proposal[] */
	private static function select( string $where ): array {
		$rows = Tables::exist( 'proposals', 'proposal_parts' ) ? Db::rows( 'SELECT * FROM ' . Tables::name( 'proposals' ) . " WHERE $where" ) : array();
		return array_map( static fn( array $row ): Proposal => new Proposal( $row ), $rows );
	}
}
