<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Journal;

/** An INSERT, REPLACE, UPDATE or DELETE, read far enough to find its rows. A value is a string, null, or false where only the database can tell. */
final class Statement {
	private const READS        = array( 'SELECT', '(', 'SHOW', 'DESCRIBE', 'DESC', 'EXPLAIN', 'USE', 'DO', 'SET', 'CHECK', 'ANALYZE', 'OPTIMIZE', 'UNLOCK' );
	private const TRANSACTIONS = array( 'START', 'BEGIN', 'COMMIT', 'ROLLBACK', 'SAVEPOINT', 'RELEASE', 'LOCK' );
	private const MODIFIERS    = array( 'LOW_PRIORITY', 'HIGH_PRIORITY', 'DELAYED', 'QUICK', 'IGNORE', 'INTO' );
	private const JOINS        = array( ',', 'JOIN', 'STRAIGHT_JOIN' );
	private const NOT_ALIASES  = array( 'ON', 'USING', 'INNER', 'LEFT', 'RIGHT', 'CROSS', 'NATURAL', 'USE', 'FORCE', 'IGNORE' );
	private const TAILS        = array( 'WHERE', 'ORDER', 'LIMIT' );

	public string $verb;
	/** @var array<string, string> The tables that may be written, by alias. */
	public array $targets = array();
	/** What follows FROM in a SELECT of the rows that an UPDATE or DELETE reaches. */
	public string $source = '';
	public bool $joined   = false;
	/** @var array<array{?string, string, string|null|false}> An UPDATE's alias, column and value. */
	public array $assignments = array();
	/** @var string[]|null An INSERT's columns; null for all. */
	public ?array $columns = null;
	/** @var array<array<string|null|false>> */
	public array $tuples = array();
	/** The SELECT that gives an INSERT its rows. */
	public ?string $select = null;
	public bool $overwrites = false;

	private string $sql;
	private array $tokens;
	private int $at = 1;

	public static function verb( string $sql ): string {
		return 0 === strncmp( $sql, 'SELECT ', 7 ) ? 'SELECT' : ( Tokens::split( $sql, 1 )[0][1] ?? '' );
	}

	public static function is_transaction_control( string $verb ): bool {
		return in_array( $verb, self::TRANSACTIONS, true );
	}

	public static function writes( string $verb, string $sql ): bool {
		if ( 'WITH' === $verb ) {
			return (bool) array_intersect( array_column( Tokens::split( $sql ), 1 ), array( 'UPDATE', 'DELETE', 'INSERT' ) );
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
		$this->verb   = $this->tokens[0][1];
		if ( ';' === end( $this->tokens )[1] ) {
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
			$this->columns = array();
			for ( ++$this->at; ! $this->accept( ')' ); $this->accept( ',' ) ) {
				$this->columns[] = $this->column()[1];
			}
		}
		if ( $this->accept( 'VALUES' ) || $this->accept( 'VALUE' ) ) {
			while ( $this->accept( '(' ) ) {
				for ( $tuple = array(); ! $this->accept( ')' ); $this->accept( ',' ) ) {
					$tuple[] = $this->value( array( ',', ')' ) );
				}
				$this->tuples[] = $tuple;
				$this->accept( ',' );
			}
		} elseif ( $this->accept( 'SET' ) ) {
			$assignments   = $this->read_assignments( array( 'ON' ) );
			$this->columns = array_column( $assignments, 1 );
			$this->tuples  = array( array_column( $assignments, 2 ) );
		} else {
			$from = $this->at;
			do {
				$this->skip_to( array( 'ON' ) );
			} while ( 'DUPLICATE' !== $this->peek( 1 ) && $this->accept( 'ON' ) );
			$this->select = $this->text( $from, $this->at );
		}
		$this->overwrites = 'REPLACE' === $this->verb || in_array( 'DUPLICATE', array_column( array_slice( $this->tokens, $this->at ), 1 ), true );
	}

	private function read_update(): void {
		$tables = $this->read_tables( array( 'SET' ) );
		$this->accept( 'SET' );
		$this->assignments = $this->read_assignments( self::TAILS );
		$this->source      = $tables . ' ' . $this->text( $this->at, count( $this->tokens ) );
	}

	private function read_delete(): void {
		$listed = $this->accept( 'FROM' );
		$from   = $this->at;
		$this->skip_to( array_merge( self::TAILS, array( 'FROM', 'USING' ) ) );
		$named = array();
		if ( ! $listed || 'USING' === $this->peek() ) {
			for ( $this->at = $from; ! $this->accept( 'FROM' ) && ! $this->accept( 'USING' ); $this->accept( ',' ) ) {
				$named[ $this->name() ] = true;
				if ( $this->accept( '.' ) ) {
					$this->accept( '*' );
				}
			}
		} else {
			$this->at = $from;
		}
		$this->source = $this->read_tables( self::TAILS ) . ' ' . $this->text( $this->at, count( $this->tokens ) );
		if ( array_diff_key( $named, $this->targets ) ) {
			throw new Unfollowable( 'its tables are not understood' );
		}
		$this->targets = $named ? array_intersect_key( $this->targets, $named ) : $this->targets;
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
			$column = $this->column();
			if ( ! $this->accept( '=' ) ) {
				throw new Unfollowable( 'its SET is not understood' );
			}
			$assignments[] = array( $column[0], $column[1], $this->value( $ends ) );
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
		if ( 1 === $this->at - $from && ( Tokens::TEXT === $token[0] || 'NULL' === $token[1] ) ) {
			return 'NULL' === $token[1] ? null : Tokens::value( $this->sql, $token );
		}
		$text = $this->at - $from < 5 ? $this->text( $from, $this->at ) : '';
		return is_numeric( $text ) ? $text : false;
	}

	/** @return array{?string, string} The alias, if any, and the name. */
	private function column(): array {
		$name = $this->name();
		return $this->accept( '.' ) ? array( $name, $this->name() ) : array( null, $name );
	}

	private function table_name(): string {
		list( $database, $table ) = $this->column();
		if ( null !== $database && DB_NAME !== $database ) {
			throw new Unfollowable( 'its table is in another database' );
		}
		return $table;
	}

	private function name(): string {
		$token = $this->tokens[ $this->at++ ] ?? null;
		if ( ! $token || ( Tokens::WORD !== $token[0] && Tokens::NAME !== $token[0] ) ) {
			throw new Unfollowable( 'its form is not understood' );
		}
		return Tokens::value( $this->sql, $token );
	}

	/** @param string[] $ends Stops at the first of these outside parentheses. */
	private function skip_to( array $ends ): void {
		for ( $depth = 0; isset( $this->tokens[ $this->at ] ); ++$this->at ) {
			$text = $this->tokens[ $this->at ][1];
			if ( 0 === $depth && in_array( $text, $ends, true ) && '.' !== $this->peek( -1 ) ) {
				return;
			}
			$depth += (int) ( '(' === $text ) - (int) ( ')' === $text );
		}
	}

	private function peek( int $ahead = 0 ): ?string {
		return $this->tokens[ $this->at + $ahead ][1] ?? null;
	}

	private function accept( string $text ): bool {
		$present   = $this->peek() === $text;
		$this->at += (int) $present;
		return $present;
	}

	private function text( int $from, int $to ): string {
		return $from < $to ? substr( $this->sql, $this->tokens[ $from ][2], $this->tokens[ $to - 1 ][3] - $this->tokens[ $from ][2] ) : '';
	}
}
