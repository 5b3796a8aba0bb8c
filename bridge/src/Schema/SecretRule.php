<?php
declare( strict_types=1 );

namespace RespiraTui\Schema;

use RespiraTui\Support\Json;
use RespiraTui\Support\Package;
use stdClass;

/** What counts as secret: a value that its schema marks, or that has a secret's name or a credential's form. The client reads the same file. */
final class SecretRule {
	private static ?stdClass $file = null;
	private static ?string $credentials = null;

	public static function marks( stdClass $schema ): bool {
		if ( ! empty( $schema->writeOnly ) || 'password' === ( $schema->format ?? null ) ) {
			return true;
		}
		foreach ( array( 'anyOf', 'oneOf', 'allOf' ) as $keyword ) {
			if ( isset( $schema->$keyword ) && array_filter( $schema->$keyword, array( self::class, 'marks' ) ) ) {
				return true;
			}
		}
		return false;
	}

	public static function is_secret_name( string $name ): bool {
		return (bool) preg_match( '/' . self::file()->names . '/i', $name );
	}

	/**
	 * Whether an entry has a secret's name: its key, or the name beside it, as in {"option": "smtp_pass", "value": …}.
	 *
	 * @param array|stdClass $container
	 * @param string|int     $key
	 */
	public static function is_secret_key( $container, $key ): bool {
		if ( ! is_string( $key ) ) {
			return false;
		}
		foreach ( in_array( $key, self::file()->value_keys, true ) ? self::file()->name_keys : array() as $beside ) {
			if ( is_string( $container->$beside ?? null ) && self::is_secret_name( $container->$beside ) ) {
				return true;
			}
		}
		return self::is_secret_name( $key );
	}

	/**
	 * Whether a value only turns something on or off. It is then no secret, even under a name such as `smtp_auth`.
	 *
	 * @param mixed $value
	 */
	public static function is_switch( $value ): bool {
		return is_bool( $value ) || ( is_scalar( $value ) && in_array( (string) $value, self::file()->switches, true ) );
	}

	/**
	 * The pattern of what is a secret under any name: a password's hash, a private key, a known kind of token, a login in an address.
	 * Each form begins at a punctuation mark, and looks back for its prefix, so that a search skips the letters of a long text.
	 */
	public static function credentials(): string {
		return self::$credentials ??= '~' . implode( '|', self::file()->credentials ) . '~';
	}

	private static function file(): stdClass {
		return self::$file ??= Json::decode( Package::read( 'schema/secret-names.json' ) );
	}
}
