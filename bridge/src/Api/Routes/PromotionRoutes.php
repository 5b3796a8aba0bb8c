<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Routes;

use RespiraTui\Api\Request;
use RespiraTui\CoreTools\Promotion\Export;
use RespiraTui\CoreTools\References\Marker;
use RespiraTui\CoreTools\References\MediaFiles;
use RespiraTui\CoreTools\References\PossibleIds;
use RespiraTui\CoreTools\References\SessionRows;
use RespiraTui\Sessions\Access;
use RespiraTui\Sessions\Session;
use RespiraTui\Sessions\SessionStore;
use RespiraTui\Support\Refusal;

/** What a site tells so that its work can be repeated on another. None of these writes. */
final class PromotionRoutes {
	private const PART_BYTES = 2 * MB_IN_BYTES;

	public static function export( Request $request, string $id ): array {
		$kinds = array_fill_keys( $request->list( 'keep', 'string' ), '' );
		foreach ( $request->list( 'translate', 'string' ) as $given ) {
			list( $name, $kind ) = explode( '=', $given, 2 ) + array( 1 => 'post' );
			if ( isset( $kinds[ $name ] ) || ! in_array( $kind, array( 'post', 'term', 'user' ), true ) ) {
				throw new Refusal( 'respira_invalid_request', "Either keep \"$name\", or translate it as one of post, term and user." );
			}
			$kinds[ $name ] = $kind;
		}
		return Export::of( self::session( $id ), $request->list( 'skip', 'string' ), $kinds );
	}

	/** Marks the ids and addresses in `values`, naming objects as a `session` found them. Each is an `id` of a `kind`, or a `text` with a `name`. */
	public static function references( Request $request ): array {
		$id     = $request->optional( 'session', 'string' );
		$rows   = new SessionRows( null === $id ? null : self::session( $id ) );
		$marker = new Marker( $rows );
		$marked = array();
		foreach ( $request->list( 'values', 'object' ) as $body ) {
			$value = new Request( '', '', $body, $request->transport );
			$kind  = $value->optional( 'kind', 'string' );
			if ( null !== $kind && ! in_array( $kind, array( 'post', 'term', 'user' ), true ) ) {
				throw new Refusal( 'respira_invalid_request', '"kind" must be post, term or user.' );
			}
			$kind     = 'post' === $kind && taxonomy_exists( $value->optional( 'type', 'string' ) ?? '' ) ? 'term' : $kind;
			$marked[] = $kind
				? $marker->id( $kind, $value->required( 'id', 'integer' ) )
				: $marker->value( $value->required( 'text', 'string' ), $value->optional( 'name', 'string' ) ?? '' );
		}
		$describe = static fn( array $number ): array => $number + array( 'objects' => PossibleIds::identities( $number['name'], $number['id'], $rows ) );
		$possible = array( 'possible_ids' => array_values( array_map( $describe, PossibleIds::in( $marked, '', false ) ) ) );
		return $possible + array( 'values' => $marked, 'references' => $marker->references, 'addresses' => $marker->addresses->list );
	}

	/** One part of a media file, as it was uploaded. */
	public static function file( Request $request, string $id ): array {
		$post = get_post( (int) $id );
		$file = $post && 'attachment' === $post->post_type && current_user_can( 'read_post', $post->ID ) ? MediaFiles::original( $post->ID ) : null;
		if ( ! $file ) {
			throw new Refusal( 'respira_media_not_found', "There is no media file $id in the uploads folder.", 404 );
		}
		$offset = $request->count( 'offset', 0, (int) filesize( $file ) );
		return array( 'data' => base64_encode( (string) file_get_contents( $file, false, null, $offset, self::PART_BYTES ) ) );
	}

	private static function session( string $id ): Session {
		$session = SessionStore::get( $id );
		Access::require_reader( $session );
		return $session;
	}
}
