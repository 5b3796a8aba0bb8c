<?php
declare( strict_types=1 );

namespace RespiraTui\Tests;

use PHPUnit\Framework\TestCase;
use __PHP_Incomplete_Class;
use RespiraTui\CoreTools\Replace\Phrase;
use RespiraTui\CoreTools\Replace\Replacer;
use RespiraTui\CoreTools\Replace\SerializedText;
use RespiraTui\Support\Serialized;

final class SerializedTest extends TestCase {
	private const CUSTOM_OBJECT = 'C:3:"Box":11:{s:4:"Acme";}';

	public function test_reading(): void {
		self::assertSame( array( 'a' => 1 ), Serialized::read( 'a:1:{s:1:"a";i:1;}' ) );
		self::assertFalse( Serialized::read( 'b:0;' ) );
		self::assertSame( 'plain', Serialized::read( 'plain' ) );
		self::assertSame( 's:9:"cut";', Serialized::read( 's:9:"cut";' ) );
		self::assertSame( array( 7 ), Serialized::read_array( 'a:1:{i:0;i:7;}' ) );
		self::assertNull( Serialized::read_array( 'i:7;' ) );
		self::assertNull( Serialized::read_array( null ) );
	}

	public function test_reading_makes_no_object(): void {
		self::assertInstanceOf( __PHP_Incomplete_Class::class, Serialized::read( 'O:8:"stdClass":0:{}' ) );
	}

	/** @dataProvider values */
	public function test_mapping_strings_keeps_their_lengths_right( string $before, string $after ): void {
		self::assertSame( $after, Serialized::map_strings( $before, static fn( string $text ): string => str_replace( 'Acme', 'Bölt AG', $text ) ) );
	}

	/** @dataProvider values */
	public function test_replacing_keeps_lengths_right( string $before, string $after ): void {
		self::assertSame( $after, self::replace( $before )[0] );
	}

	public static function values(): array {
		$pair = static fn( callable $value ): array => array( serialize( $value( 'Acme' ) ), serialize( $value( 'Bölt AG' ) ) );
		return array(
			'a string'                 => $pair( static fn( string $name ): string => "$name and $name" ),
			'among other types'        => $pair( static fn( string $name ): array => array( 1.5e30, null, true, -1, array( 'a' => $name ), $name ) ),
			'in an object'             => $pair( static fn( string $name ): object => (object) array( 'a' => $name ) ),
			'serialized twice'         => $pair( static fn( string $name ): array => array( serialize( array( $name ) ) ) ),
			'text that looks like one' => $pair( static fn( string $name ): array => array( "x\";s:4:\"$name\";}" ) ),
			'an object\'s own format'  => array_map(
				static fn( string $name ): string => 'a:2:{i:0;' . self::CUSTOM_OBJECT . 'i:1;' . serialize( $name ) . '}',
				array( 'Acme', 'Bölt AG' )
			),
			'a length past the end'    => array( 'a:1:{i:0;s:99:"Acme";}', 'a:1:{i:0;s:99:"Acme";}' ),
		);
	}

	/** @dataProvider kept */
	public function test_what_replacing_leaves_and_why( string $text, string $reason ): void {
		self::assertSame( array( $text, $reason ), self::replace( $text ) );
	}

	public static function kept(): array {
		return array(
			'a key'           => array( 'a:1:{s:4:"Acme";i:1;}', '' ),
			'a class name'    => array( 'O:4:"Acme":0:{}', '' ),
			'a secret'        => array( 'a:1:{s:7:"api_key";s:4:"Acme";}', 'it may be a password or a key' ),
			'a custom format' => array( self::CUSTOM_OBJECT, 'an object stores it in a custom format' ),
			'a wrong length'  => array( 'a:1:{i:0;s:3:"Acme";}', 'its serialized data is broken' ),
			'a missing entry' => array( 'a:2:{i:0;s:4:"Acme";}', 'its serialized data is broken' ),
			'endless nesting' => array( str_repeat( 'a:1:{i:0;', 300 ) . 's:4:"Acme";' . str_repeat( '}', 300 ), 'its serialized data is broken' ),
		);
	}

	/** @return array{string, string} The new text, and why a match was left. */
	private static function replace( string $text ): array {
		$replacer = new Replacer( new Phrase( array( 'find' => 'Acme', 'replace' => 'Bölt AG' ) ) );
		foreach ( array_reverse( ( new SerializedText( $text, $replacer ) )->edits( array() ) ) as list( $offset, $length, $new ) ) {
			$text = substr_replace( $text, $new, $offset, $length );
		}
		return array( $text, implode( '', $replacer->skip_reasons ) );
	}
}
