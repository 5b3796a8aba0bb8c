<?php
declare( strict_types=1 );

namespace RespiraTui\Tools\Posts;

use RespiraTui\Plugin;
use RespiraTui\Refusal;
use RespiraTui\Tools\Meta;
use WP_Post;

/** CSS for one post. WordPress has no place for it, so it is kept in meta and the installed bridge prints it. */
final class CustomCss {
	private const KEY = '_respira_tui_css';

	public static function of( int $id ): string {
		return (string) get_post_meta( $id, self::KEY, true );
	}

	/** @return ?string Null where there is nothing to write. */
	public static function accept( ?string $css, ?int $id ): ?string {
		if ( null === $css || ( $id ? self::of( $id ) : '' ) === $css ) {
			return null;
		}
		Refusal::unless_allowed( 'write CSS', 'edit_css' );
		if ( '' !== $css && ! Plugin::installed() ) {
			throw new Refusal( 'respira_not_installed', 'Only the bridge plugin can put "custom_css" on a page.', 400, 'Run `respira-tui install`.' );
		}
		return $css;
	}

	public static function write( int $id, ?string $css ): void {
		if ( '' === $css ) {
			delete_post_meta( $id, self::KEY );
		} elseif ( null !== $css ) {
			Meta::store( 'post', $id, self::KEY, $css );
		}
	}

	public static function print(): void {
		$css = get_queried_object() instanceof WP_Post ? self::of( get_queried_object_id() ) : '';
		if ( '' !== $css ) {
			// To CSS, \/ is a slash; to HTML it ends no element.
			echo '<style id="respira-tui-css">', str_replace( '</', '<\/', $css ), "</style>\n";
		}
	}
}
