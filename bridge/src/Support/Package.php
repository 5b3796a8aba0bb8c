<?php
declare( strict_types=1 );

namespace RespiraTui\Support;

/** How this copy of the bridge got here: installed as a plugin, or sent by the client. The entry point says, without loading this class. */
final class Package {
	public static function is_installed(): bool {
		return self::facts()['installed'];
	}

	/** One of the bridge's own files, from disk or from what the client sent. */
	public static function read( string $path ): string {
		return self::facts()['read']( $path );
	}

	/** The meta key of a post's own CSS, which the installed plugin prints. */
	public static function post_css_key(): string {
		return self::facts()['post_css_key'];
	}

	/** @return array{installed: bool, read: callable(string): string, post_css_key: string} */
	private static function facts(): array {
		return apply_filters( 'respira_tui_package', array() );
	}
}
