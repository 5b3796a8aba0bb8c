<?php
declare( strict_types=1 );

namespace RespiraTui\Tests;

use PHPUnit\Framework\TestCase;
use RespiraTui\Journal\Sql\Statement;
use RespiraTui\Journal\Sql\Unfollowable;

final class SqlStatementTest extends TestCase {
	/** @dataProvider verbs */
	public function test_which_statements_write( string $sql, string $verb, bool $writes ): void {
		self::assertSame( array( $verb, $writes ), array( Statement::verb( $sql ), Statement::writes( $verb, $sql ) ) );
	}

	public static function verbs(): array {
		return array(
			array( '', '', false ),
			array( 'SELECT 1', 'SELECT', false ),
			array( '(SELECT 1) UNION (SELECT 2)', '(', false ),
			array( 'commit', 'COMMIT', false ),
			array( '/* SELECT */ update t set a = 1', 'UPDATE', true ),
			array( 'TRUNCATE t', 'TRUNCATE', true ),
			array( "WITH x AS (SELECT 'DELETE') SELECT * FROM x", 'WITH', false ),
			array( 'WITH x AS (SELECT 1) DELETE FROM t', 'WITH', true ),
		);
	}

	/**
	 * @dataProvider statements
	 * @param array<string, mixed> $expected By property.
	 */
	public function test_what_is_read( string $sql, array $expected ): void {
		$statement = new Statement( $sql );
		foreach ( $expected as $property => $value ) {
			self::assertSame( $value, $statement->$property, $property );
		}
	}

	public static function statements(): array {
		return array(
			'several rows'             => array(
				"INSERT IGNORE INTO `t` (`a`, t.b) VALUES ('x, (y)', NULL), ('NULL', CONCAT('a', 'b'));",
				array(
					'targets'    => array( 't' => 't' ),
					'columns'    => array( 'a', 'b' ),
					'tuples'     => array( array( 'x, (y)', null ), array( 'NULL', false ) ),
					'overwrites' => false,
				),
			),
			'numbers and binary keys'  => array(
				"INSERT t VALUES (007, '007', -1.5, UNHEX('4142'), 1 + 1)",
				array( 'columns' => null, 'tuples' => array( array( '7', '007', '-1.5', 'AB', false ) ) ),
			),
			'INSERT with SET'          => array(
				"INSERT INTO site.t SET a = 1, b = 'x' ON DUPLICATE KEY UPDATE b = 'y'",
				array( 'targets' => array( 't' => 't' ), 'columns' => array( 'a', 'b' ), 'tuples' => array( array( '1', 'x' ) ), 'overwrites' => true ),
			),
			'REPLACE'                  => array( 'REPLACE INTO t VALUES (1)', array( 'overwrites' => true ) ),
			'INSERT from a join'       => array(
				'INSERT INTO t (a) SELECT u.a FROM u JOIN v ON u.a = v.a ON DUPLICATE KEY UPDATE a = 1',
				array( 'select' => 'SELECT u.a FROM u JOIN v ON u.a = v.a', 'tuples' => array(), 'overwrites' => true ),
			),
			'UPDATE'                   => array(
				"UPDATE t SET a = 'WHERE', n = (SELECT 1 FROM u WHERE b) WHERE id = 3 LIMIT 1",
				array(
					'source'      => 't WHERE id = 3 LIMIT 1',
					'joined'      => false,
					'assignments' => array(
						array( 'alias' => null, 'column' => 'a', 'value' => 'WHERE' ),
						array( 'alias' => null, 'column' => 'n', 'value' => false ),
					),
				),
			),
			'UPDATE of a join'         => array(
				'UPDATE posts AS p LEFT JOIN meta m ON m.id = p.id SET m.order = 2 WHERE p.id = 1',
				array(
					'targets'     => array( 'p' => 'posts', 'm' => 'meta' ),
					'source'      => 'posts AS p LEFT JOIN meta m ON m.id = p.id WHERE p.id = 1',
					'joined'      => true,
					'assignments' => array( array( 'alias' => 'm', 'column' => 'order', 'value' => '2' ) ),
				),
			),
			'DELETE'                   => array( 'DELETE FROM t WHERE a = 1', array( 'targets' => array( 't' => 't' ), 'source' => 't WHERE a = 1' ) ),
			'DELETE from one of two'   => array(
				'DELETE m.* FROM posts p, meta m WHERE m.id = p.id',
				array( 'targets' => array( 'm' => 'meta' ), 'source' => 'posts p, meta m WHERE m.id = p.id' ),
			),
			'DELETE with a USING list' => array( 'DELETE FROM p USING posts p JOIN meta m USING (id)', array( 'targets' => array( 'p' => 'posts' ) ) ),
		);
	}

	/** @dataProvider unfollowable */
	public function test_what_cannot_be_followed_says_why( string $sql, string $reason ): void {
		$this->expectException( Unfollowable::class );
		$this->expectExceptionMessage( $reason );
		new Statement( $sql );
	}

	public static function unfollowable(): array {
		return array(
			array( 'ALTER TABLE t ADD a INT', 'not a change of rows' ),
			array( 'DELETE FROM other.t', 'another database' ),
			array( 'DELETE x FROM t', 'its tables' ),
			array( 'UPDATE (a JOIN b) SET c = 1', 'joins are nested' ),
			array( 'UPDATE t SET a', 'its SET' ),
			array( 'INSERT INTO t VALUES (1,', 'a value is missing' ),
			array( 'INSERT INTO t (a', 'its form' ),
		);
	}
}
