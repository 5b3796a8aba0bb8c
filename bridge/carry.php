<?php
/**
 * Runs the bridge inside WP-CLI without a file on the server. The client sends this text on standard
 * input, and then the bridge's files. It must parse on any PHP, to be able to say that one is too old.
 */

if ( ! defined( 'WP_CLI' ) ) {
	return;
}

call_user_func(
	static function () {
		if ( PHP_VERSION_ID < 70400 ) {
			WP_CLI::error( 'The bridge needs PHP 7.4 or newer, and this is ' . PHP_VERSION . '.' );
		}
		list( $marker, $length ) = explode( ' ', trim( fgets( STDIN ) ) );

		$cargo = @unserialize( stream_get_contents( STDIN, (int) $length ), array( 'allowed_classes' => false ) );
		if ( ! $cargo ) {
			WP_CLI::error( 'The bridge arrived incomplete.' );
		}
		// Api\Frame cannot do this: the classes that get loaded may be another version's.
		$say    = static function ( $kind, $content ) use ( $marker ) {
			$json = json_encode( $content, JSON_INVALID_UTF8_SUBSTITUTE );
			fwrite( STDOUT, "[respira $marker $kind " . strlen( $json ) . "]$json\n" );
		};
		$refuse = static function ( $code, $message, $hint ) use ( $say ) {
			$say( 'refusal', compact( 'code', 'message', 'hint' ) );
			exit( 1 );
		};

		$wordpress = $GLOBALS['wp_version'];
		if ( version_compare( $wordpress, '6.1-alpha', '<' ) ) {
			$refuse( 'respira_wordpress_too_old', "The bridge needs WordPress 6.1 or newer, and this is $wordpress.", 'Update WordPress.' );
		}

		// WP-CLI searches upwards, so an empty public_html/staging would reach the live site.
		$below = strpos( getcwd() . '/', realpath( ABSPATH ) . '/' ) === 0 ? substr( getcwd(), strlen( realpath( ABSPATH ) ) ) : '';
		if ( $below && ! WP_CLI::get_config( 'path' ) && ! preg_match( '~^/wp-(admin|content|includes)(/|$)~', $below ) ) {
			$refuse( 'respira_no_wordpress', 'There is no WordPress in ' . getcwd() . '.', 'If you mean the one above it, name ' . ABSPATH . '.' );
		}

		$installing = 'install' === $cargo['task'];
		$files      = $cargo['files'];
		if ( ! class_exists( 'RespiraTui\Plugin', false ) ) {
			spl_autoload_register(
				static function ( $name ) use ( $files ) {
					$path = 'src/' . strtr( (string) substr( $name, 11 ), '\\', '/' ) . '.php';
					if ( 0 === strncmp( $name, 'RespiraTui\\', 11 ) && isset( $files[ $path ] ) ) {
						eval( substr( $files[ $path ], strlen( '<?php' ) ) );
					}
				}
			);
			RespiraTui\Plugin::start(
				static function ( $path ) use ( $files ) {
					return $files[ $path ];
				},
				false
			);
		} elseif ( $installing ) {
			$loaded = new ReflectionClass( 'RespiraTui\Plugin' );
			$refuse( 'respira_install_failed', 'Another bridge loads from ' . dirname( $loaded->getFileName(), 2 ) . '.', 'Remove that one first.' );
		} elseif ( RespiraTui\Plugin::PROTOCOL < $cargo['protocol'] ) {
			$refuse(
				'respira_protocol_mismatch',
				'The site has version ' . RespiraTui\Plugin::VERSION . ' of the bridge, which this client cannot talk to.',
				'Update it with `respira-tui install`.'
			);
		}

		$say( 'hello', RespiraTui\Api\Environment::describe() );
		if ( $installing ) {
			RespiraTui\Api\Pipe::serve_with( array( new RespiraTui\Api\Installer( $files ), 'handle' ) );
		} else {
			RespiraTui\Api\Pipe::serve();
		}
	}
);
