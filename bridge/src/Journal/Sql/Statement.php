<?php
declare( strict_types=1 );

namespace RespiraTui\Journal\Sql;

/** An INSERT, REPLACE, UPDATE or DELETE, read far enough to find its rows. A value is a string, null, or false where only the database can tell. */
final class Statement {
	private const READS        = array( 'SELECT', '(', 'SHOW', 'DESCRIBE', 'DESC', 'EXPLAIN', 'USE', 'DO', 'SET', 'CHECK', 'ANALYZE', 'OPTIMIZE', 'UNLOCK' );
	private const TRANSACTIONS = array( 'START', 'BEGIN', 'COMMIT', 'ROLLBACK', 'SAVEPOINT', 'RELEASE', 'LOCK' );
	private const MODIFIERS    = array( 'LOW_PRIORITY', 'HIGH_PRIORITY', 'DELAYED', 'QUICK', 'IGNORE', 'INTO' );
	private const JOINS        = array( ',', 'JOIN', 'STRAIGHT_JOIN' );
	private const NOT_ALIASES  = array( 'ON', 'USING', 'INNER', 'LEFT', 'RIGHT', 'CROSS', 'NATURAL', 'USE', 'FORCE', 'IGNORE' );
	private const TAILS        = array( 'WHERE', 'ORDER', 'LIMIT' );

	public string $sql;
	public string $verb;
	/** @var array<string, string> The tables that may be written, by alias. */
	public array $targets = array();
	/** What follows FROM in a SELECT of the rows that an UPDATE or DELETE reaches. */
	public string $source = '';
	public bool $joined   = false;
	/** @var array<array{alias: ?string, column: string, value: string|null|false}> What an UPDATE sets. */
	public array $assignments = array();
	/** @var string[]|null An INSERT's columns; null for all. */
	public ?array $columns = null;
	/** @var array<array<string|null|false>> */
	public array $tuples = array();
	/** The SELECT that gives an INSERT its rows. */
	public ?string $select = null;
	public bool $overwrites = false;

	private array $tokens;
	private int $at = 1;

	public static function verb( string $sql ): string {
		return 0 === strncmp( $sql, 'SELECT ', 7 ) ? 'SELECT' : ( Tokens::split( $sql, 1 )[0][ Tokens::SPELLING ] ?? '' );
	}

	public static function is_transaction_control( string $verb ): bool {
		return in_array( $verb, self::TRANSACTIONS, true );
	}

	public static function writes( string $verb, string $sql ): bool {
		if ( 'WITH' === $verb ) {
			return (bool) array_intersect( array_column( Tokens::split( $sql ), Tokens::SPELLING ), array( 'UPDATE', 'DELETE', 'INSERT' ) );
		}
		return '' !== $verb && ! in_array( $verb, self::READS, true ) && ! self::is_transaction_control( $verb );
	}

	/** The first of the site's tables that a statement names ahead of any value; empty for none. */
	public static function table_mentioned( string $sql ): string {
		$head = substr( $sql, 0, min( 200, strcspn( $sql, '\'"' ) ) );
		return preg_match( '/\b' . preg_quote( $GLOBALS['wpdb']->base_prefix, '/' ) . '\w+/', $head, $found ) ? $found[0] : '';
	}

	/** @throws Unfollowable Where the statement is none of the forms above. */
	public function __construct( string $sql ) {
		$this->sql    = $sql;
		$this->tokens = Tokens::split( $sql );
		$this->verb   = $this->tokens[0][ Tokens::SPELLING ];
		if ( ';' === end( $this->tokens )[ Tokens::SPELLING ] ) {
			array_pop( $this->tokens );
		}
		while ( in_array( $this->peek(), self::MODIFIERS, true ) ) {
			++$this->at;
		}
		if ( 'INSERT' === $this->verb || 'REPLACE' === $this->verb ) {
			$this->read_insert();
		} elseif ( 'UPDATE' === $this->verb ) {
			$this->read_update();
		} elseif ( 'DELETE' === $this->verb ) {
			$this->read_delete();
		} else {
			throw new Unfollowable( 'it is not a change of rows' );
		}
	}

	private function read_insert(): void {
		$table         = $this->table_name();
		$this->targets = array( $table => $table );
		if ( '(' === $this->peek() && 'SELECT' !== $this->peek( 1 ) ) {
			$this->read_columns();
		}
		if ( $this->accept( 'VALUES' ) || $this->accept( 'VALUE' ) ) {
			$this->read_tuples();
		} elseif ( $this->accept( 'SET' ) ) {
			$assignments   = $this->read_assignments( array( 'ON', 'AS', 'RETURNING' ) );
			$this->columns = array_column( $assignments, 'column' );
			$this->tuples  = array( array_column( $assignments, 'value' ) );
		} else {
			$this->read_select();
		}
		$rest             = array_column( array_slice( $this->tokens, $this->at ), Tokens::SPELLING );
		$this->overwrites = 'REPLACE' === $this->verb || in_array( 'DUPLICATE', $rest, true );
	}

	private function read_columns(): void {
		$this->columns = array();
		$this->accept( '(' );
		while ( ! $this->accept( ')' ) ) {
			$this->columns[] = $this->dotted_name()['name'];
			$this->accept( ',' );
		}
	}

	private function read_tuples(): void {
		do {
			$this->accept( 'ROW' );
			if ( ! $this->accept( '(' ) ) {
				throw new Unfollowable( 'its values are not understood' );
			}
			$tuple = array();
			while ( ! $this->accept( ')' ) ) {
				$tuple[] = $this->value( array( ',', ')' ) );
				$this->accept( ',' );
			}
			$this->tuples[] = $tuple;
		} while ( $this->accept( ',' ) );
	}

	/** Up to ON DUPLICATE KEY, past the ONs of its joins. */
	private function read_select(): void {
		$from = $this->at;
		do {
			$this->skip_to( array( 'ON' ) );
		} while ( 'DUPLICATE' !== $this->peek( 1 ) && $this->accept( 'ON' ) );
		$this->select = $this->text( $from, $this->at );
	}

	private function read_update(): void {
		$tables = $this->read_tables( array( 'SET' ) );
		$this->accept( 'SET' );
		$this->assignments = $this->read_assignments( self::TAILS );
		$this->source      = $tables . ' ' . $this->text( $this->at, count( $this->tokens ) );
	}

	private function read_delete(): void {
		$named        = $this->read_deleted_aliases();
		$this->source = $this->read_tables( self::TAILS ) . ' ' . $this->text( $this->at, count( $this->tokens ) );
		if ( array_diff_key( $named, $this->targets ) ) {
			throw new Unfollowable( 'its tables are not understood' );
		}
		if ( $named ) {
			$this->targets = array_intersect_key( $this->targets, $named );
		}
	}

	/** @return array<string, true> The a and b of `DELETE a, b FROM …` or `DELETE FROM a, b USING …`; empty for a plain DELETE. */
	private function read_deleted_aliases(): array {
		if ( $this->accept( 'FROM' ) ) {
			$from = $this->at;
			$this->skip_to( array_merge( self::TAILS, array( 'USING' ) ) );
			$is_plain = 'USING' !== $this->peek();
			$this->at = $from;
			if ( $is_plain ) {
				return array();
			}
		}
		$named = array();
		while ( ! $this->accept( 'FROM' ) && ! $this->accept( 'USING' ) ) {
			$named[ $this->name() ] = true;
			if ( $this->accept( '.' ) ) {
				$this->accept( '*' );
			}
			$this->accept( ',' );
		}
		return $named;
	}

	/** @param string[] $ends */
	private function read_tables( array $ends ): string {
		$from  = $this->at;
		$stops = array_merge( $ends, self::JOINS );
		do {
			if ( '(' === $this->peek() && 'SELECT' !== $this->peek( 1 ) ) {
				throw new Unfollowable( 'its joins are nested' );
			}
			if ( '(' !== $this->peek() ) {
				$table = $this->table_name();
				$this->accept( 'AS' );
				$bare = null === $this->peek() || in_array( $this->peek(), array_merge( $stops, self::NOT_ALIASES ), true );

				$this->targets[ $bare ? $table : $this->name() ] = $table;
			}
			$this->skip_to( $stops );
			$more         = in_array( $this->peek(), self::JOINS, true ) && $this->accept( $this->peek() );
			$this->joined = $this->joined || $more;
		} while ( $more );
		return $this->text( $from, $this->at );
	}

	/** @param string[] $ends */
	private function read_assignments( array $ends ): array {
		$assignments = array();
		$ends[]      = ',';
		do {
			$column = $this->dotted_name();
			if ( ! $this->accept( '=' ) ) {
				throw new Unfollowable( 'its SET is not understood' );
			}
			$assignments[] = array( 'alias' => $column['owner'], 'column' => $column['name'], 'value' => $this->value( $ends ) );
		} while ( $this->accept( ',' ) );
		return $assignments;
	}

	/**
	 * @param string[] $ends
	 * @return string|null|false
	 */
	private function value( array $ends ) {
		$from = $this->at;
		$this->skip_to( $ends );
		if ( $from === $this->at ) {
			throw new Unfollowable( 'a value is missing' );
		}
		$token = $this->tokens[ $from ];
		if ( 1 === $this->at - $from && ( Tokens::TEXT === $token[ Tokens::KIND ] || 'NULL' === $token[ Tokens::SPELLING ] ) ) {
			return 'NULL' === $token[ Tokens::SPELLING ] ? null : Tokens::value( $this->sql, $token );
		}
		$text = $this->at - $from < 5 ? $this->text( $from, $this->at ) : '';
		// The usual way to give a binary key.
		if ( 'UNHEX' === $token[ Tokens::SPELLING ] && preg_match( "/^\w+\(\s*'((?:[0-9a-f]{2}){1,255})'\s*\)$/iD", $text, $hex ) ) {
			return hex2bin( $hex[1] );
		}
		// Even a column of text stores 007 as 7.
		return is_numeric( $text ) ? preg_replace( '/^0+(?=\d)/', '', $text ) : false;
	}

	/** @return array{owner: ?string, name: string} A column with its table, or a table with its database. */
	private function dotted_name(): array {
		$first = $this->name();
		return $this->accept( '.' ) ? array( 'owner' => $first, 'name' => $this->name() ) : array( 'owner' => null, 'name' => $first );
	}

	private function table_name(): string {
		$table = $this->dotted_name();
		if ( null !== $table['owner'] && DB_NAME !== $table['owner'] ) {
			throw new Unfollowable( 'its table is in another database' );
		}
		return $table['name'];
	}

	private function name(): string {
		$token = $this->tokens[ $this->at++ ] ?? null;
		if ( ! $token || ( Tokens::WORD !== $token[ Tokens::KIND ] && Tokens::NAME !== $token[ Tokens::KIND ] ) ) {
			throw new Unfollowable( 'its form is not understood' );
		}
		return Tokens::value( $this->sql, $token );
	}

	/** @param string[] $ends Stops at the first of these outside parentheses. */
	private function skip_to( array $ends ): void {
		for ( $depth = 0; isset( $this->tokens[ $this->at ] ); ++$this->at ) {
			$text = $this->tokens[ $this->at ][ Tokens::SPELLING ];
			if ( 0 === $depth && in_array( $text, $ends, true ) && '.' !== $this->peek( -1 ) ) {
				return;
			}
			$depth += (int) ( '(' === $text ) - (int) ( ')' === $text );
		}
	}

	private function peek( int $ahead = 0 ): ?string {
		return $this->tokens[ $this->at + $ahead ][ Tokens::SPELLING ] ?? null;
	}

	private function accept( string $text ): bool {
		$present   = $this->peek() === $text;
		$this->at += (int) $present;
		return $present;
	}

	private function text( int $from, int $to ): string {
		if ( $from >= $to ) {
			return '';
		}
		$start = $this->tokens[ $from ][ Tokens::START ];
		return substr( $this->sql, $start, $this->tokens[ $to - 1 ][ Tokens::END ] - $start );
	}
}
