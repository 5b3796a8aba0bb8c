<?php
declare( strict_types=1 );

namespace RespiraTui\Journal;

use RespiraTui\Storage\TableNames;

/** Takes the table prefix out of a record on its way into the log, and puts this site's in on its way out. */
final class StoredRecord {
	public static function pack( string $kind, array $data ): array {
		return self::renamed( $kind, $data, array( TableNames::class, 'portable' ) );
	}

	/** An entry of schema 1 that names another site's table is marked, and such an intent is left out. */
	public static function unpack( string $kind, array $data ): array {
		if ( 'intent' === $kind ) {
			$data = array_filter( $data, static fn( array $intent ): bool => ! self::is_foreign( $intent['table'], true ) );
		} elseif ( 'entry' === $kind && self::is_foreign( $data['table'], 0 !== strpos( $data['object'], 'row:' ) ) ) {
			return array( 'is_foreign' => true ) + $data;
		}
		return self::renamed( $kind, $data, array( TableNames::class, 'actual' ) );
	}

	private static function is_foreign( string $table, bool $as_core ): bool {
		return Entry::FILES !== $table && ! TableNames::is_portable( $table ) && TableNames::is_foreign( $table, $as_core );
	}

	/** @param callable(string): string $rename */
	private static function renamed( string $kind, array $data, callable $rename ): array {
		if ( 'intent' === $kind ) {
			return array_map( static fn( array $intent ): array => self::renamed_intent( $intent, $rename( $intent['table'] ) ), $data );
		}
		if ( ( 'entry' === $kind || 'spare' === $kind ) && Entry::FILES !== $data['table'] ) {
			$name          = $rename( $data['table'] );
			$data['place'] = $name . substr( $data['place'], strlen( $data['table'] ) );
			$data['table'] = $name;
		}
		return $data;
	}

	private static function renamed_intent( array $intent, string $name ): array {
		$rows = array();
		foreach ( $intent['state']['before'] as $place => $row ) {
			$rows[ $name . substr( $place, strlen( $intent['table'] ) ) ] = $row;
		}
		$intent['state']['before'] = $rows;
		$intent['table']           = $name;
		return $intent;
	}
}
