<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools;

use RespiraTui\Journal\Sql\Statement;
use RespiraTui\Storage\Db;
use RespiraTui\Support\RequestState;

/**
 * A plugin may delete a dozen transients with every save, and WordPress asks the database about each, though few are there.
 * This asks once about all that earlier saves deleted. An answer holds only until the next write, after which a visitor may have cached old data.
 */
final class AbsentTransients {
	private const LOOKUP = "/^SELECT autoload FROM \\w+ WHERE option_name = '(_transient_[\\w-]+)'$/D";
	private const ID     = '{id}';
	private const MOST   = 100;

	/** @var array<string, true> The options that saves have looked for, with ID for the id of what was saved. */
	private array $usual = array();
	/** @var array<string, true>|null */
	private ?array $absent = null;

	/** @return mixed What $save returns. */
	public static function during( int $id, callable $save ) {
		$transients         = RequestState::of( self::class );
		$transients->absent = null;
		$filter             = static fn( $sql ) => Db::busy() ? $sql : $transients->filter( (string) $sql, (string) $id );
		// After the journal's, which notes the name for a restore.
		add_filter( 'query', $filter, PHP_INT_MAX );
		try {
			return $save();
		} finally {
			remove_filter( 'query', $filter, PHP_INT_MAX );
		}
	}

	/** Empty where there is nothing to find. */
	private function filter( string $sql, string $id ): string {
		global $wpdb;
		if ( ! preg_match( self::LOOKUP, $sql, $found ) || false === strpos( $sql, " $wpdb->options " ) ) {
			$this->absent = in_array( Statement::verb( $sql ), array( 'SELECT', 'SHOW' ), true ) ? $this->absent : null;
			return $sql;
		}
		$this->absent ??= $this->look( str_replace( self::ID, $id, array_keys( $this->usual ) ) );
		$pattern        = preg_replace( "/(?<=\\D)$id$/D", self::ID, $found[1] );
		if ( count( $this->usual ) < self::MOST && ! ctype_digit( substr( $pattern, -1 ) ) ) {
			$this->usual[ $pattern ] = true;
		}
		if ( ! isset( $this->absent[ $found[1] ] ) ) {
			return $sql;
		}
		// With no statement, wpdb would answer with the rows of the last one.
		$wpdb->flush();
		return '';
	}

	/**
	 * @param string[] $names
	 * @return array<string, true>
	 */
	private function look( array $names ): array {
		$there = $names ? Db::column( "SELECT option_name FROM {$GLOBALS['wpdb']->options} WHERE option_name IN " . Db::list( $names ) ) : array();
		return array_fill_keys( array_udiff( $names, $there, 'strcasecmp' ), true );
	}
}
