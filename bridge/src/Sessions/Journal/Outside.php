<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Journal;

/** Watches what a step does outside the database: files, transients, mail and HTTP. */
final class Outside {
	private Journal $journal;
	/** @var array[] Names that were handed out for uploads in this step. */
	private array $uploads = array();
	/** @var array<string, true> */
	private array $transients = array();

	public function __construct( Journal $journal ) {
		$this->journal = $journal;
	}

	public static function unfollowed( string $verb, string $table, string $reason ): array {
		return array( 'kind' => 'statement', 'description' => "A statement ($verb" . ( $table ? " on $table" : '' ) . ") escaped the snapshot: $reason." );
	}

	public static function doubted( string $table ): array {
		return array( 'kind' => 'statement', 'description' => "New rows in $table may be this run's or someone else's, so they stay." );
	}

	public function start(): void {
		foreach ( $this->hooks() as $hook => $method ) {
			add_filter( $hook, array( $this, $method ), PHP_INT_MAX, 3 );
		}
	}

	public function stop(): void {
		foreach ( $this->hooks() as $hook => $method ) {
			remove_filter( $hook, array( $this, $method ), PHP_INT_MAX );
		}
	}

	public function finish_step(): void {
		while ( $this->uploads ) {
			$this->journal->record( Files::created( array_shift( $this->uploads ) ) );
		}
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

	public function on_upload( string $filename, string $extension, string $folder ): string {
		$upload = Files::expect( "$folder/$filename" );
		if ( $upload ) {
			$this->journal->save_ahead( 'upload', $upload );
			$this->uploads[] = $upload;
		}
		return $filename;
	}

	/**
	 * @param mixed $file
	 * @return mixed
	 */
	public function on_delete_file( $file ) {
		// A file that this step made and deletes again was never there.
		foreach ( $this->uploads as $upload ) {
			if ( in_array( Files::relative( (string) $file ), Files::made_by( $upload ), true ) ) {
				return $file;
			}
		}
		$entry = Files::deleted( (string) $file );
		if ( $entry ) {
			$this->journal->record( array( $entry ) );
			$this->journal->save_ahead( 'intent', array() );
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

	/** No hook tells of an attempt to drop a transient that is not there just then; delete_option's look for it does. */
	public function on_select( string $sql ): void {
		if ( 0 === strncmp( $sql, 'SELECT autoload FROM', 20 ) && preg_match( "/= '_transient_(?!timeout_)([^']+)'$/D", $sql, $found ) ) {
			$this->on_transient( $found[1] );
		}
	}

	/** @return array<string, string> */
	private function hooks(): array {
		$on_set = version_compare( $GLOBALS['wp_version'], '6.8', '<' ) ? 'setted_transient' : 'set_transient';
		return array(
			'wp_mail'            => 'on_mail',
			'pre_http_request'   => 'on_http',
			'wp_unique_filename' => 'on_upload',
			'wp_delete_file'     => 'on_delete_file',
			'deleted_transient'  => 'on_transient',
			$on_set              => 'on_transient',
		);
	}
}
