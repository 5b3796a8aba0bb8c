<?php
declare( strict_types=1 );

namespace RespiraTui\Storage;

use RespiraTui\Support\Limits;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\RequestState;

/**
 * Files that are sent ahead of a run, in parts small enough for any host. They wait in a table, which every
 * web server of a site shares and no visitor can fetch, until a run of their sender's has used them.
 */
final class Uploads {
	private const ID = '/^[a-f0-9]{16,64}$/D';

	/** @var array<string, string> */
	private array $used = array();

	/** Sending a part again is safe. */
	public static function add_part( string $id, int $position, string $base64 ): int {
		$bytes = base64_decode( $base64, true );
		if ( false === $bytes || ! preg_match( self::ID, $id ) ) {
			throw new Refusal( 'respira_invalid_request', 'An upload has an id of 16 to 64 hexadecimal digits, and parts in base64.' );
		}
		$end = $position + strlen( $bytes );
		Limits::enforce( 'file_bytes', $end, 'The file' );
		Tables::prepare_for_writing();
		if ( 0 === $position ) {
			Db::run( 'DELETE FROM ' . Tables::name( 'uploads' ) . ' WHERE sent_at < ' . ( time() - DAY_IN_SECONDS ) );
		}
		$row = array( 'id' => $id, 'user_id' => get_current_user_id(), 'position' => $position, 'sent_at' => time(), 'data' => $base64 );
		Db::insert( Tables::name( 'uploads' ), array( $row ), 'REPLACE' );
		return $end;
	}

	/** One part at a time, so that a file of any size fits in memory. */
	public static function copy( string $id, int $size, string $file ): void {
		RequestState::of( self::class )->used[ $id ] = $id;

		$from     = 'FROM ' . Tables::name( 'uploads' ) . ' WHERE id = ' . Db::quote( $id ) . ' AND user_id = ' . get_current_user_id();
		$position = 0;
		while ( $position < $size ) {
			$bytes = base64_decode( (string) Db::value( "SELECT data $from AND position = $position" ) );
			if ( '' === $bytes ) {
				throw self::not_found();
			}
			self::append( $file, $bytes );
			$position += strlen( $bytes );
		}
	}

	public static function append( string $file, string $bytes ): void {
		if ( strlen( $bytes ) !== file_put_contents( $file, $bytes, FILE_APPEND ) ) {
			throw new Refusal( 'respira_write_failed', 'The server could not write the file to its temporary folder.', 500, 'Its disk may be full.' );
		}
	}

	public static function discard_used(): void {
		self::discard( RequestState::of( self::class )->used, get_current_user_id() );
		RequestState::drop( self::class );
	}

	/** @param string[] $ids */
	public static function discard( array $ids, int $user_id ): void {
		if ( $ids ) {
			Db::run( 'DELETE FROM ' . Tables::name( 'uploads' ) . ' WHERE id IN ' . Db::list( $ids ) . " AND user_id = $user_id" );
		}
	}

	/** Keeps a file for a proposal. Its new id is not hexadecimal, so no part can be sent to it any more. */
	public static function hold( string $id, int $until ): string {
		$held  = 'held' . bin2hex( random_bytes( 12 ) );
		$where = 'id = ' . Db::quote( $id ) . ' AND user_id = ' . get_current_user_id();
		if ( ! preg_match( self::ID, $id ) || ! Db::update( Tables::name( 'uploads' ), array( 'id' => $held, 'sent_at' => $until ), $where ) ) {
			throw self::not_found();
		}
		return $held;
	}

	private static function not_found(): Refusal {
		return new Refusal( 'respira_upload_not_found', 'The file is not on the site: an upload serves one run.', 404, 'Give the file again.' );
	}
}
