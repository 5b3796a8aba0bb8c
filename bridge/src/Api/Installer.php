<?php
declare( strict_types=1 );

namespace RespiraTui\Api;

use RespiraTui\Plugin;
use RespiraTui\Runs\UnsharedCache;
use RespiraTui\Storage\Tables;
use RespiraTui\Support\Refusal;

/** Writes the bridge that the client brought along into the plugins folder, and activates it. */
final class Installer {
	private const FOLDER = 'respira-tui-bridge';
	private const MAIN   = self::FOLDER . '/respira-tui-bridge.php';

	/** @var array<string, string> */
	private array $files;

	/** @param array<string, string> $files Texts by relative path. */
	public function __construct( array $files ) {
		$this->files = $files;
	}

	public function handle(): Reply {
		if ( ! wp_is_file_mod_allowed( 'capability_update_core' ) ) {
			$hint = 'Deploy the folder from `respira-tui install --zip` with the rest of the site. SSH works without it.';
			throw new Refusal( 'respira_install_failed', 'This site does not allow plugins to be installed (DISALLOW_FILE_MODS).', 403, $hint );
		}
		Refusal::unless_allowed( 'install plugins', 'install_plugins' );
		Refusal::unless_allowed( 'activate plugins', 'activate_plugins' );
		if ( ! is_plugin_active( self::MAIN ) ) {
			UnsharedCache::refuse_writes();
		}

		$main     = WP_PLUGIN_DIR . '/' . self::MAIN;
		$previous = is_file( $main ) ? get_file_data( $main, array( 'version' => 'Version' ) )['version'] : null;
		$this->replace( dirname( $main ) );
		wp_clean_plugins_cache( false );
		Refusal::unless_error( activate_plugin( self::MAIN ) );
		Tables::repair();
		return new Reply( 200, array( 'version' => Plugin::VERSION, 'previous' => $previous, 'folder' => dirname( $main ) ) );
	}

	/** Fills a folder beside the old one and then swaps them, so that no page view meets half a plugin. */
	private function replace( string $folder ): void {
		$aside = WP_PLUGIN_DIR . '/.' . self::FOLDER . '-' . bin2hex( random_bytes( 4 ) );
		try {
			foreach ( $this->files as $path => $text ) {
				$file = "$aside-new/$path";
				self::check( wp_mkdir_p( dirname( $file ) ) && strlen( $text ) === @file_put_contents( $file, $text ) );
				// As WordPress does: a strict umask must not hide the file from the web server.
				@chmod( $file, fileperms( dirname( $file ) ) & 0666 );
			}
			$existed = file_exists( $folder ) || is_link( $folder );
			self::check( ! $existed || @rename( $folder, "$aside-old" ) );
			$swapped = @rename( "$aside-new", $folder );
			if ( $existed && ! $swapped ) {
				@rename( "$aside-old", $folder );
			}
			self::check( $swapped );
		} finally {
			self::remove( "$aside-new" );
		}
		self::remove( "$aside-old" );
	}

	private static function check( bool $written ): void {
		if ( ! $written ) {
			$hint = 'Connect as a user who may write there, or upload the file from `respira-tui install --zip` in wp-admin.';
			throw new Refusal( 'respira_install_failed', 'Cannot write to ' . WP_PLUGIN_DIR . '.', 500, $hint );
		}
	}

	private static function remove( string $path ): void {
		// A link may lead to someone's working copy.
		if ( is_link( $path ) || is_file( $path ) ) {
			@unlink( $path );
		} elseif ( is_dir( $path ) ) {
			foreach ( array_diff( scandir( $path ) ?: array(), array( '.', '..' ) ) as $name ) {
				self::remove( "$path/$name" );
			}
			@rmdir( $path );
		}
	}
}
