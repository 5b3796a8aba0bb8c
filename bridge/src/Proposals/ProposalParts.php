<?php
declare( strict_types=1 );

namespace RespiraTui\Proposals;

use RespiraTui\Storage\Db;
use RespiraTui\Storage\Tables;
use RespiraTui\Storage\Uploads;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use stdClass;

/** A proposal's long values: `request`, `preview` and `result`. Base64 keeps them from `wp search-replace`, and pieces fit any database's packets. */
final class ProposalParts {
	private const PIECE_BYTES = 512 * 1024;
	private const SEALED      = '!';

	/** @param bool $is_secret Encrypts it with the site's keys, which are normally not in the database. */
	public static function write( string $id, string $name, stdClass $value, bool $is_secret = false ): void {
		$text = Json::encode( $value );
		if ( $is_secret ) {
			$nonce = random_bytes( SODIUM_CRYPTO_SECRETBOX_NONCEBYTES );
			$text  = self::SEALED . $nonce . sodium_crypto_secretbox( $text, $nonce, self::key() );
		}
		self::drop( $id, $name );
		foreach ( str_split( $text, self::PIECE_BYTES ) as $position => $piece ) {
			$row = array( 'proposal' => $id, 'name' => $name, 'position' => $position, 'data' => base64_encode( $piece ) );
			Db::insert( Tables::name( 'proposal_parts' ), array( $row ) );
		}
	}

	public static function read( string $id, string $name ): ?stdClass {
		$text = implode( array_map( 'base64_decode', Db::column( 'SELECT data ' . self::from( $id, $name ) . ' ORDER BY position' ) ) );
		if ( 0 === strpos( $text, self::SEALED ) ) {
			$nonce = substr( $text, 1, SODIUM_CRYPTO_SECRETBOX_NONCEBYTES );
			$text  = sodium_crypto_secretbox_open( substr( $text, 1 + strlen( $nonce ) ), $nonce, self::key() );
		}
		if ( false === $text ) {
			$message = 'The proposal holds a secret, and the site\'s security keys have changed since it was encrypted.';
			throw new Refusal( 'respira_proposal_unreadable', $message, 409, 'Reject it, and have it proposed again.' );
		}
		return '' === $text ? null : Json::decode( $text );
	}

	/** Once it can no longer run, nothing keeps its secrets or its files. */
	public static function drop_request( Proposal $proposal ): void {
		self::drop( $proposal->id, 'request' );
		Uploads::discard( $proposal->facts->uploads, $proposal->user_id );
	}

	private static function drop( string $id, string $name ): void {
		Db::run( 'DELETE ' . self::from( $id, $name ) );
	}

	private static function from( string $id, string $name ): string {
		return 'FROM ' . Tables::name( 'proposal_parts' ) . ' WHERE proposal = ' . Db::quote( $id ) . " AND name = '$name'";
	}

	private static function key(): string {
		return hash_hmac( 'sha256', 'respira-tui proposal', wp_salt(), true );
	}
}
