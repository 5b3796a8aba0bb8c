<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Redirects;

use RespiraTui\Support\Refusal;

/** Follows a new redirect as a browser would, through the plugins' redirects and WordPress's own. */
final class LoopCheck {
	/** Browsers give up at about this many. */
	private const MOST_HOPS = 20;

	public static function require_none( RedirectPlugin $plugin, Redirect $new ): void {
		$trail = array( $new->from );
		$next  = $new->to;
		while ( null !== Address::stored( $next ) ) {
			$trail[] = rawurldecode( explode( '#', Address::stored( $next ) )[0] );
			if ( $plugin->catches( $new->from, end( $trail ) ) || count( $trail ) > self::MOST_HOPS ) {
				$message = 'That would be a redirect loop: ' . implode( ' → ', array_slice( $trail, 0, 8 ) ) . '.';
				throw new Refusal( 'respira_redirect_loop', $message, 409, 'Send it to a page that is not redirected.' );
			}
			$next = Redirects::answer( end( $trail ) )->to ?? self::by_wordpress( end( $trail ), $new->from );
		}
	}

	/** WordPress sends a visitor on to a post's or term's own address, from an earlier slug too. Empty unless that is $from. */
	private static function by_wordpress( string $address, string $from ): string {
		$id    = self::post_at( $from );
		$found = $id ? self::post_at( $address ) : 0;
		if ( $id && ( $found === $id || ( ! $found && in_array( basename( $address ), get_post_meta( $id, '_wp_old_slug' ), true ) ) ) ) {
			$own = rawurldecode( (string) Address::stored( (string) get_permalink( $id ) ) );
			return $own === $address ? '' : $own;
		}
		return $address !== $from && user_trailingslashit( untrailingslashit( $address ) ) === $from ? $from : '';
	}

	public static function post_at( string $address ): int {
		return url_to_postid( Address::full( $address ) );
	}
}
