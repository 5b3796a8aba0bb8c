<?php
declare( strict_types=1 );

namespace RespiraTui\Journal;

use RespiraTui\Journal\Files\DeletedFiles;
use RespiraTui\Journal\Files\Files;
use RespiraTui\Journal\Files\NewFiles;
use RespiraTui\Journal\Writes\NewPost;
use RespiraTui\Model\SavedCaches;

/** Watches what a step does outside the database: files, transients, mail and HTTP. */
final class SideEffectRecorder {
	/** @var string[] The parts that the log names for the next new post. */
	public array $announced = array();

	private Journal $journal;
	private NewFiles $new_files;
	private DeletedFiles $deleted_files;
	/** @var array<string, true> */
	private array $transients = array();

	public function __construct( Journal $journal ) {
		$this->journal       = $journal;
		$this->new_files     = new NewFiles( $journal );
		$this->deleted_files = new DeletedFiles( $journal );
	}

	public static function unfollowed( string $verb, string $table, string $reason ): array {
		return array( 'kind' => 'statement', 'description' => "A statement ($verb" . ( $table ? " on $table" : '' ) . ") escaped the snapshot: $reason." );
	}

	public static function doubted( string $table ): array {
		return array( 'kind' => 'statement', 'description' => "New rows in $table may be this run's or someone else's, so they stay." );
	}

	public function start(): void {
		foreach ( $this->hooks() as $hook => $callback ) {
			add_filter( $hook, $callback, PHP_INT_MAX, 4 );
		}
	}

	public function stop(): void {
		foreach ( $this->hooks() as $hook => $callback ) {
			remove_filter( $hook, $callback, PHP_INT_MAX );
		}
	}

	public function finish_step(): void {
		$this->announced = array();
		$this->deleted_files->finish_step();
		$this->new_files->finish_step();
		if ( $this->transients ) {
			$this->journal->log()->add( 'cache', array_map( 'strval', array_keys( $this->transients ) ) );
			$this->transients = array();
		}
	}

	/**
	 * @param mixed $mail
	 * @return mixed
	 */
	public function on_mail( $mail ) {
		$description = 'Mail was sent to ' . implode( ', ', (array) ( $mail['to'] ?? '' ) ) . ': "' . ( $mail['subject'] ?? '' ) . '".';
		$this->journal->save_ahead( 'effect', array( 'kind' => 'mail', 'description' => $this->journal->secrets->scrub( $description ) ) );
		return $mail;
	}

	/**
	 * Only the host is kept: a webhook's path is often its password.
	 *
	 * @param mixed $answer
	 * @param mixed $url
	 * @return mixed
	 */
	public function on_http( $answer, array $request, $url ) {
		if ( 'wp-cron.php' !== basename( (string) wp_parse_url( (string) $url, PHP_URL_PATH ) ) ) {
			$description = 'An HTTP ' . ( $request['method'] ?? 'GET' ) . ' request went to ' . wp_parse_url( (string) $url, PHP_URL_HOST ) . '.';
			$this->journal->save_ahead( 'effect', array( 'kind' => 'http', 'description' => $description ) );
		}
		return $answer;
	}

	/**
	 * @param mixed $columns
	 * @return mixed
	 */
	public function on_post( $columns, array $given ) {
		if ( empty( $given['ID'] ) ) {
			$type            = (string) ( $columns['post_type'] ?? '' );
			$this->announced = NewPost::announce( $type, (array) ( $given['post_category'] ?? array() ), $this->journal->log() );
		}
		return $columns;
	}

	/**
	 * @param mixed $file
	 * @return mixed
	 */
	public function on_delete_file( $file ) {
		$path = Files::relative( (string) $file );
		// A file that this step made and deletes again was never there.
		if ( null !== $path && ! $this->new_files->made( $path ) ) {
			$this->deleted_files->keep( $path );
		}
		return $file;
	}

	/** @param mixed $name */
	public function on_transient( $name ): void {
		// Each post's save drops this one, and so does each restore.
		if ( 'is_multi_author' !== $name ) {
			$this->transients[ (string) $name ] = true;
		}
	}

	/** No hook tells of an attempt to drop a transient or an option that is not there just then; delete_option's look for it does. */
	public function on_select( string $sql ): void {
		if ( 0 !== strncmp( $sql, 'SELECT autoload FROM', 20 ) || ! preg_match( "/= '(_transient_)?+(?!timeout_)([^']+)'$/D", $sql, $found ) ) {
			return;
		}
		if ( $found[1] ) {
			$this->on_transient( $found[2] );
		} elseif ( SavedCaches::is_name( $found[2] ) && self::is_deleting_option() && $this->journal->is_in_hook() ) {
			$this->transients[ "option:$found[2]" ] = true;
		}
	}

	/**
	 * @param mixed $answer
	 * @param mixed $post_id
	 * @param mixed $key
	 * @return mixed
	 */
	public function on_delete_meta( $answer, $post_id, $key ) {
		if ( is_string( $key ) && SavedCaches::is_name( $key ) && $this->journal->is_in_hook() ) {
			$this->transients[ 'meta:' . (int) $post_id . ":$key" ] = true;
		}
		return $answer;
	}

	/** update_option() makes the same look. */
	private static function is_deleting_option(): bool {
		$callers = array_column( debug_backtrace( DEBUG_BACKTRACE_IGNORE_ARGS, 16 ), 'function' );
		return 'delete_option' === current( preg_grep( '/^(delete|update)_option$/D', $callers ) );
	}

	/** @return array<string, callable> */
	private function hooks(): array {
		$on_set = version_compare( $GLOBALS['wp_version'], '6.8', '<' ) ? 'setted_transient' : 'set_transient';
		$hooks  = array(
			'wp_mail'              => array( $this, 'on_mail' ),
			'pre_http_request'     => array( $this, 'on_http' ),
			'wp_insert_post_data'  => array( $this, 'on_post' ),
			'wp_delete_file'       => array( $this, 'on_delete_file' ),
			'deleted_transient'    => array( $this, 'on_transient' ),
			$on_set                => array( $this, 'on_transient' ),
			'delete_post_metadata' => array( $this, 'on_delete_meta' ),
		);
		return $hooks + array_map( fn( string $method ): array => array( $this->new_files, $method ), NewFiles::HOOKS );
	}
}
