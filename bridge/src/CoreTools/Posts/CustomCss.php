<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Posts;

use RespiraTui\CoreTools\Meta;
use RespiraTui\Support\Package;
use RespiraTui\Support\Refusal;

/** CSS for one post. WordPress has no place for it, so it is kept in meta and the installed bridge prints it. */
final class CustomCss {
	public static function of( int $id ): string {
		return (string) get_post_meta( $id, Package::post_css_key(), true );
	}

	/** @return ?string Null where there is nothing to write. */
	public static function accept( ?string $css, ?int $id ): ?string {
		if ( null === $css || ( $id ? self::of( $id ) : '' ) === $css ) {
			return null;
		}
		Refusal::unless_allowed( 'write CSS', 'edit_css' );
		if ( '' !== $css && ! Package::is_installed() ) {
			throw new Refusal( 'respira_not_installed', 'Only the bridge plugin can put "custom_css" on a page.', 400, 'Run `respira-tui install`.' );
		}
		return $css;
	}

	public static function write( int $id, ?string $css ): void {
		if ( '' === $css ) {
			delete_post_meta( $id, Package::post_css_key() );
		} elseif ( null !== $css ) {
			Meta::store( 'post', $id, Package::post_css_key(), $css );
		}
	}
}
