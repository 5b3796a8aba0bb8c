<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Redirects;

use RespiraTui\Model\ObjectId;
use RespiraTui\Support\RequestState;
use WP_Post;

/**
 * The posts and terms whose address this request has changed. A redirect from the old or the new address belongs to that object:
 * restored apart, one of the two would lead nowhere.
 */
final class MovedObjects {
	/** Fires with the old and the new path of what visitors can see. */
	public const HOOK = 'respira_tui_address_changed';

	/** @var array<string, ObjectId> By address. */
	private array $owners = array();
	/** @var array<int, string> The address of each term that is being saved. */
	private array $terms = array();

	/** Ahead of the plugins, which make their redirects on the same hooks. */
	public static function watch(): void {
		add_action( 'post_updated', array( self::class, 'post_saved' ), 1, 3 );
		add_action( 'edit_terms', array( self::class, 'before_term' ), 1 );
		add_action( 'edited_term', array( self::class, 'term_saved' ), 1 );
	}

	public static function owner_of( string $address ): ?ObjectId {
		return RequestState::of( self::class )->owners[ self::key( $address ) ] ?? null;
	}

	/** @param int|string $id */
	public static function post_saved( $id, WP_Post $new, WP_Post $old ): void {
		if ( array( $old->post_name, $old->post_parent, $old->post_date ) !== array( $new->post_name, $new->post_parent, $new->post_date ) ) {
			$is_public = is_post_publicly_viewable( $old ) && is_post_publicly_viewable( $new );
			self::moved( ObjectId::of( 'post', $id ), get_permalink( $old ), get_permalink( $new ), $is_public );
		}
	}

	/** @param int|string $id */
	public static function before_term( $id ): void {
		RequestState::of( self::class )->terms[ $id ] = self::term_address( (int) $id );
	}

	/** @param int|string $id */
	public static function term_saved( $id ): void {
		$old = RequestState::of( self::class )->terms[ $id ] ?? '';
		if ( '' !== $old ) {
			self::moved( ObjectId::of( 'term', $id ), $old, self::term_address( (int) $id ), true );
		}
	}

	private static function term_address( int $id ): string {
		$link = is_term_publicly_viewable( $id ) ? get_term_link( $id ) : '';
		return is_string( $link ) ? $link : '';
	}

	private static function moved( ObjectId $object, string $old, string $new, bool $is_public ): void {
		foreach ( $old === $new ? array() : array( $old, $new ) as $link ) {
			RequestState::of( self::class )->owners[ self::key( (string) Address::stored( $link ) ) ] = $object;
		}
		if ( $is_public && $old !== $new ) {
			do_action( self::HOOK, (string) Address::stored( $old ), (string) Address::stored( $new ) );
		}
	}

	private static function key( string $address ): string {
		return rtrim( rawurldecode( $address ), '/' );
	}
}
