<?php
declare( strict_types=1 );

namespace RespiraTui\Tests;

use PHPUnit\Framework\TestCase;
use RespiraTui\Journal\Sql\Tokens;

final class SqlTokensTest extends TestCase {
	public function test_a_token_has_a_kind_a_spelling_and_byte_offsets(): void {
		$expected = array(
			array( Tokens::WORD, 'SET', 1, 4 ),
			array( Tokens::NAME, '', 5, 10 ),
			array( Tokens::SYMBOL, '=', 10, 11 ),
			array( Tokens::TEXT, '', 11, 15 ),
		);
		self::assertSame( $expected, Tokens::split( " set `a b`='é'\n" ) );
	}

	/**
	 * @dataProvider statements
	 * @param string[] $values
	 */
	public function test_values( string $sql, array $values ): void {
		self::assertSame( $values, array_map( static fn( array $token ): string => Tokens::value( $sql, $token ), Tokens::split( $sql ) ) );
	}

	public static function statements(): array {
		return array(
			'nothing'                          => array( " \n", array() ),
			'doubled quotes'                   => array( "'it''s' \"a\"\"b\" `c``d`", array( "it's", 'a"b', 'c`d' ) ),
			'an empty string'                  => array( "'',''", array( '', ',', '' ) ),
			'escapes'                          => array( "'\\'\\n\\0\\Z\\q'", array( "'\n\0\x1aq" ) ),
			'a last backslash'                 => array( "'a\\\\' b", array( 'a\\', 'b' ) ),
			'wildcards keep their backslash'   => array( "'\\%\\_'", array( '\%\_' ) ),
			'a name has no escapes'            => array( '`a\\` b', array( 'a\\', 'b' ) ),
			'a name beyond ASCII'              => array( 'größe=1', array( 'größe', '=', '1' ) ),
			'comments'                         => array( "a /* ' */ b # '\nc -- '\nd /* open", array( 'a', 'b', 'c', 'd' ) ),
			'a comment inside a string'        => array( "'/* a */ -- b'", array( '/* a */ -- b' ) ),
			'two minus signs are no comment'   => array( '1--2', array( '1', '-', '-', '2' ) ),
			'a comment that the database runs' => array( '/*! a */', array( '/', '*', '!', 'a', '*', '/' ) ),
		);
	}

	public function test_it_stops_after_as_many_tokens_as_asked(): void {
		self::assertSame( array( 'DELETE', 'FROM' ), array_column( Tokens::split( 'delete from t', 2 ), Tokens::SPELLING ) );
	}

	public function test_a_value_of_megabytes_is_one_token(): void {
		$value  = str_repeat( "it's \\ ", 500000 );
		$sql    = "'" . addslashes( $value ) . "' x";
		$tokens = Tokens::split( $sql );
		self::assertCount( 2, $tokens );
		self::assertSame( md5( $value ), md5( Tokens::value( $sql, $tokens[0] ) ) );
	}
}
