<?php
declare( strict_types=1 );

namespace RespiraTui;

use RespiraTui\Abilities\PlaybookAbilities;
use RespiraTui\Api\Command;
use WP_CLI;
use WP_Post;

/** Hooks the bridge into WordPress. A visitor's page view loads this file and no other. */
final class Plugin {
	public const VERSION  = '0.1.0';
	public const PROTOCOL = 1;
	public const POST_CSS = '_respira_tui_css';

	/** @var callable(string): string */
	private static $read;
	private static bool $installed = false;

	/** @param callable(string): string $read Gives a bridge file's text, from disk or from what the client sent. */
	public static function start( callable $read, bool $installed ): void {
		self::$read      = $read;
		self::$installed = $installed;

		// Closures, because naming a class as a callback can load it. Last, so that the vendor's plugin keeps the names that it uses.
		add_action( 'wp_abilities_api_categories_init', static fn() => PlaybookAbilities::register_category(), PHP_INT_MAX );
		add_action( 'wp_abilities_api_init', static fn() => PlaybookAbilities::register(), PHP_INT_MAX );
		if ( ! $installed ) {
			return;
		}
		add_action( 'rest_api_init', static fn() => Api\RestDoor::register() );
		// Last, to see whether the vendor's plugin has the routes. A page that only uses REST inside needs none.
		add_action( 'rest_api_init', static fn( $server ) => defined( 'REST_REQUEST' ) && Wire\Door::register( $server ), PHP_INT_MAX );
		add_action( 'wp_head', array( self::class, 'print_post_css' ), 102 );
		if ( defined( 'WP_CLI' ) && WP_CLI ) {
			WP_CLI::add_command( 'respira', Command::class );
		}
	}

	/** Here, so that a page view loads no other file of the bridge. */
	public static function print_post_css(): void {
		$post = get_queried_object();
		$css  = $post instanceof WP_Post ? (string) get_post_meta( $post->ID, self::POST_CSS, true ) : '';
		if ( '' !== $css ) {
			// To CSS, \/ is a slash; to HTML it ends no element.
			echo '<style id="respira-tui-css">', str_replace( '</', '<\/', $css ), "</style>\n";
		}
	}

	public static function installed(): bool {
		return self::$installed;
	}

	public static function read( string $path ): string {
		return ( self::$read )( $path );
	}
}
