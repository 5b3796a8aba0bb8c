<?php
/**
 * A db.php that splits reads from writes in the way of HyperDB and LudicrousDB. Reads go to the database `<DB_NAME>_replica` over a
 * second connection, until this request has written to their table or has asked for the primary.
 */

class Splitting_DB extends wpdb {
	protected bool $pinned = false;

	private ?mysqli $primary = null;
	private ?mysqli $replica = null;
	/** @var array<string, true> Statements that name no table count as one table. */
	private array $written = array();

	public function query( $query ) {
		$this->primary ??= $this->dbh;
		$this->replica ??= new mysqli( 'localhost', DB_USER, DB_PASSWORD, DB_NAME . '_replica', 0, explode( ':', DB_HOST )[1] );

		$table = (string) $this->get_table_from_query( $query );
		if ( ! preg_match( '/^\s*(SELECT|SHOW)\s/i', $query ) ) {
			$this->written[ $table ] = true;
		}
		// LudicrousDB forgets the last statement's outcome before the query filter can see it.
		if ( method_exists( $this, 'send_reads_to_primaries' ) ) {
			$this->flush();
		}
		// The query filter may send statements of its own.
		$outer     = $this->dbh;
		$this->dbh = $this->pinned || isset( $this->written[ $table ] ) ? $this->primary : $this->replica;
		try {
			return parent::query( $query );
		} finally {
			$this->dbh = $outer;
			if ( method_exists( $this, 'send_reads_to_primaries' ) ) {
				do_action( 'queried', $query );
			}
		}
	}
}

$wpdb = new class( DB_USER, DB_PASSWORD, DB_NAME, DB_HOST ) extends Splitting_DB {
	public function send_reads_to_masters(): void {
		$this->pinned = true;
	}
};
