<?php
declare( strict_types=1 );

namespace RespiraTui\Journal\Files;

use RespiraTui\Journal\Entry;
use RespiraTui\Journal\Journal;
use RespiraTui\Journal\Sql\Statement;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;

/** Keeps the files that a step deletes. A hook's ROLLBACK wipes their bytes from the log, so a temporary file holds them too until the step ends. */
final class DeletedFiles {
	private Journal $journal;
	/** @var resource|null */
	private $copies = null;
	/** @var array<array{position: int, before: array}> */
	private array $kept = array();
	private bool $rolled_back = false;

	public function __construct( Journal $journal ) {
		$this->journal = $journal;
	}

	/** Call just before the file is deleted. */
	public function keep( string $path ): void {
		if ( ! is_file( Files::absolute( $path ) ) ) {
			return;
		}
		// Settles the last statement, whose outcome the queries below would wipe from $wpdb.
		$this->journal->save_ahead( 'intent', array() );
		$before = Files::keep( $path, $this->journal->log() );
		if ( $before ) {
			$this->copy( $path, $before );
			$this->journal->record( array( Entry::of_file( $path, Files::owner( array( $path ), $path ), $before, null ) ) );
			$this->journal->save_ahead( 'intent', array() );
		}
	}

	/**
	 * @param mixed $sql
	 * @return mixed
	 */
	public function on_query( $sql ) {
		if ( ! Db::busy() ) {
			$this->save_again();
			$this->rolled_back = 'ROLLBACK' === Statement::verb( (string) $sql );
		}
		return $sql;
	}

	public function finish_step(): void {
		if ( $this->copies ) {
			remove_filter( 'query', array( $this, 'on_query' ), PHP_INT_MAX );
			$this->save_again();
			$this->copies = null;
			$this->kept   = array();
		}
	}

	private function copy( string $path, array $before ): void {
		if ( ! $this->copies ) {
			$this->copies = fopen( 'php://temp', 'w+b' );
			add_filter( 'query', array( $this, 'on_query' ), PHP_INT_MAX );
		}
		fseek( $this->copies, 0, SEEK_END );
		$position = ftell( $this->copies );
		if ( stream_copy_to_stream( fopen( Files::absolute( $path ), 'rb' ), $this->copies ) !== $before['size'] ) {
			throw new Refusal( 'respira_write_failed', "The server could not copy $path to its temporary folder.", 500, 'Its disk may be full.' );
		}
		$this->kept[] = compact( 'position', 'before' );
	}

	private function save_again(): void {
		if ( ! $this->rolled_back ) {
			return;
		}
		$this->rolled_back = false;
		foreach ( $this->kept as $file ) {
			fseek( $this->copies, $file['position'] );
			( new KeptBytes( $file['before'] ) )->save( $this->copies, $this->journal->log() );
		}
	}
}
