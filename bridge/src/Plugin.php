<?php
declare( strict_types=1 );

namespace RespiraTui;

use RespiraTui\Api\Abilities\PlaybookAbilities;
use RespiraTui\Api\Command;
use RespiraTui\Api\Respira\RespiraApi;
use RespiraTui\Api\RestTransport;
use RespiraTui\CoreTools\MetaIndex;
use RespiraTui\CoreTools\Providers;
use RespiraTui\CoreTools\Sharing\SharedDraft;
use RespiraTui\Integrations\BuiltIn;
use RespiraTui\Schedules\Dispatcher;
use RespiraTui\Schedules\Events;
use RespiraTui\Schedules\WakeUp;
use Throwable;
use WP_CLI;
use WP_Post;

/** Hooks the bridge into WordPress. A visitor's page view loads this file and no other. */
final class Plugin {
	public const VERSION = '0.4.0';

	/** A client names the lowest that it can work with, so requests that name an earlier one are served too. */
	public const PROTOCOL = 4;

	private const POST_CSS = '_respira_tui_css';

	/** @param callable(string): string $read Gives a bridge file's text, from disk or from what the client sent. */
	public static function start( callable $read, bool $installed ): void {
		$package = array( 'read' => $read, 'installed' => $installed, 'post_css_key' => self::POST_CSS );
		add_filter( 'respira_tui_package', static fn(): array => $package, PHP_INT_MAX );
		add_filter( 'respira_tui_integrations', static fn( $others ): array => array_merge( BuiltIn::all(), (array) $others ), PHP_INT_MIN );
		// The catalogue and the runner lie below CoreTools, so they get its classes from here.
		add_filter( 'respira_tui_core_providers', static fn(): array => Providers::ALL, PHP_INT_MAX );
		add_filter( 'respira_tui_change_listener', static fn(): callable => array( MetaIndex::class, 'note' ), PHP_INT_MAX );

		// Closures, because naming a class as a callback can load it. Last, so that the vendor's plugin keeps the names that it uses.
		self::hook( 'wp_abilities_api_categories_init', static fn() => PlaybookAbilities::register_category(), PHP_INT_MAX );
		self::hook( 'wp_abilities_api_init', static fn() => PlaybookAbilities::register(), PHP_INT_MAX );
		// Read from the options that WordPress has loaded, since asking for one that is not there would cost a query.
		foreach ( array_filter( explode( ' ', wp_load_alloptions()['respira_tui_hooks'] ?? '' ) ) as $action ) {
			add_action( $action, static fn( ...$args ) => self::contain( static fn() => Events::hear( $action, $args ) ), PHP_INT_MAX, 9 );
		}
		if ( ! $installed ) {
			return;
		}
		self::hook( 'respira_tui_due', static fn() => Dispatcher::run_due() );
		if ( ( wp_load_alloptions()['respira_tui_due'] ?? PHP_INT_MAX ) <= time() ) {
			// WordPress may have lost the event.
			self::hook( 'init', static fn() => WakeUp::no_later_than( time() ), PHP_INT_MAX );
		}
		self::hook( 'rest_api_init', static fn() => RestTransport::register() );
		// Last, to see whether the vendor's plugin has the routes. A page that only uses REST inside needs none.
		self::hook( 'rest_api_init', static fn( $server ) => defined( 'REST_REQUEST' ) && RespiraApi::register( $server ), PHP_INT_MAX );
		self::hook( 'wp_head', array( self::class, 'print_post_css' ), 102 );
		if ( isset( $_GET['respira_share'] ) ) {
			self::hook( 'parse_request', static fn() => SharedDraft::serve( $_GET['respira_share'] ), PHP_INT_MAX );
		}
		if ( defined( 'WP_CLI' ) && WP_CLI ) {
			WP_CLI::add_command( 'respira', Command::class );
		}
	}

	/** Here, so that a page view loads no other file of the bridge. */
	public static function print_post_css(): void {
		$post = get_queried_object();
		$css  = $post instanceof WP_Post ? get_post_meta( $post->ID, self::POST_CSS, true ) : '';
		if ( is_string( $css ) && '' !== $css ) {
			// To CSS, \/ is a slash; to HTML it ends no element.
			echo '<style id="respira-tui-css">', str_replace( '</', '<\/', $css ), "</style>\n";
		}
	}

	/**
	 * For work that WordPress calls on its own account: a fault of ours is logged, and the page or route goes on.
	 *
	 * @param mixed ...$args
	 */
	public static function contain( callable $work, ...$args ): void {
		try {
			$work( ...$args );
		} catch ( Throwable $error ) {
			error_log( "Respira TUI Bridge: {$error->getMessage()} ({$error->getFile()}:{$error->getLine()})" );
		}
	}

	private static function hook( string $action, callable $work, int $priority = 10 ): void {
		add_action( $action, static fn( $argument = null ) => self::contain( $work, $argument ), $priority );
	}
}
